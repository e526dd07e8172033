"""Keeps a component's table in line with the graph. Python visits only the objects that have come or gone."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from venus._scene.columns import Component
from venus._scene.component_type import MOST_REPEATS, ComponentType
from venus._scene.graph import Graph
from venus._world.drawing.table import ALL, Members, Rows, Table, are_equal, boxed, frozen
from venus._world.handles import HandleMaker

_NONE = np.empty(0, np.intp)
# A row in the columns, and the values that lie outside them.
_Entry = tuple[int, tuple[Any, ...]]


def _extended(array: Any, more: tuple[Any, ...]) -> Any:
    return np.concatenate((array, np.fromiter(more, array.dtype, len(more))))


class TableUpdater:
    """A row's id is its object's, times `MOST_REPEATS`, plus the component's place among that object's own."""

    def __init__(
        self, kind: ComponentType, graph: Graph, handles: HandleMaker, next_version: Callable[[], int]
    ) -> None:
        self._kind, self._graph, self._handles = kind, graph, handles
        self._next_version = next_version
        self._columns, self._seen = graph.columns(kind), graph.store.advance()
        self._width = sum(kind.widths.values()) - sum(width for _, width in kind.working)
        members = Members(_NONE, _NONE, boxed(()), _NONE, boxed(()))
        self._table = Table(kind, self._columns.places, 0, members, np.empty((0, self._width)))
        self._entries: dict[int, dict[int, _Entry]] = {}
        """By slot, then by id."""
        self._touched = graph.watchers[kind] = {node.slot for node in graph.with_component(kind)}

    def table(self) -> Table:
        if self._touched or self._columns.is_stamped_since(self._seen):
            old, suspects = self._table, ALL if self._touched else self._stamped()
            self._seen = self._graph.store.advance()
            members, order, rewritten = self._members() if self._touched else (old.members, None, _NONE)
            cells = self._columns.table().take(members.rows, 0)[:, : self._width]
            is_same = order is None and all(members.held[row] == old.members.held[row] for row in rewritten.tolist())
            if is_same and are_equal(cells[suspects], old.cells[suspects]):
                old.members = members
            else:
                self._table = Table(self._kind, old.places, self._next_version(), members, cells)
                self._table.inherit(old, order, rewritten, suspects)
        return self._table

    def _stamped(self) -> Rows:
        """The table's rows that have been written to. Picking out many takes longer than comparing all."""
        is_stamped = self._columns.are_stamped_since(self._seen)
        if np.count_nonzero(is_stamped) * 8 > len(is_stamped):
            return ALL
        return is_stamped.take(self._table.members.rows).nonzero()[0]

    def _members(self) -> tuple[Members, NDArray[np.intp] | None, NDArray[np.intp]]:
        """With what `Table.inherit` takes."""
        graph, entries, kind, members = self._graph, self._entries, self._kind, self._table.members
        gone: list[int] = []
        edited: dict[int, _Entry] = {}
        added: list[tuple[int, int, Any, int, tuple[Any, ...]]] = []
        for slot in self._touched:
            node, before = graph.nodes.get(slot), entries.pop(slot, {})
            if node and graph.is_live(node) and (components := node.all_of(kind)):
                entries[slot] = own = {}
                for row_id, component in enumerate(components, node.id * MOST_REPEATS):
                    now = own[row_id] = component.row, self._held(component)
                    if (old := before.pop(row_id, None)) is None:
                        added.append((row_id, slot, self._handles.of(node), *now))
                    elif now != old:
                        edited[row_id] = now
            gone += before
        self._touched.clear()

        order, changed = None, list(edited)
        if edited:
            places, rows, held = members.ids.searchsorted(changed), members.rows.copy(), members.held.copy()
            rows[places], held[places] = (
                [row for row, _ in edited.values()],
                boxed([each for _, each in edited.values()]),
            )
            members = members._replace(rows=rows, held=held)
        if gone or added:
            more = list(zip(*added, strict=True)) or [()] * len(members)
            joined = list(map(_extended, members, more))
            joined[0][members.ids.searchsorted(gone)] = 0
            picked = joined[0].argsort(kind="stable")[len(gone) :]
            order, changed = np.minimum(picked, len(members.ids) - 1), [*changed, *more[0]]
            members = Members(*(frozen(each.take(picked)) for each in joined))
        return members, order, members.ids.searchsorted(changed)

    def _held(self, component: Component) -> tuple[Any, ...]:
        kind, held, places = self._kind, component.held.copy(), self._columns.places
        for name in kind.fetched:
            self._graph.observers[kind].fetch(component, name)
        for name in self._columns.edited_in_place:
            held[places[name][0]] = kind.fields[name].type.copy(component[name])
        for field in kind.links:
            held[places[field.name][0]] = field.type.map(
                component[field.name], lambda link: link.target and self._handles.of(link.target)
            )
        return tuple(held)
