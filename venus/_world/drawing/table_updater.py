"""Keeps a component's table in line with the graph, visiting only the objects that have changed."""

from collections.abc import Callable

import numpy as np

from venus._scene.columns import Component
from venus._scene.component_type import MOST_REPEATS, ComponentType
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._world.drawing.table import Fields, Patch, Table
from venus._world.handles import HandleMaker


class TableUpdater:
    """A row's id is its object's, times `MOST_REPEATS`, plus the component's place among that object's own."""

    def __init__(
        self, kind: ComponentType, graph: Graph, handles: HandleMaker, next_version: Callable[[], int]
    ) -> None:
        self._kind, self._graph, self._handles = kind, graph, handles
        self._next_version = next_version
        self._table = Table(kind)
        self._members: dict[int, dict[int, Fields]] = {}
        """By slot, the fields of each row by its id."""
        self._touched = graph.watchers[kind] = {node.slot for node in graph.with_component(kind)}
        self._columns, self._seen = graph.columns(kind), graph.store.advance()

    def table(self) -> Table:
        if stamped := self._columns.stamped_since(self._seen):
            self._seen = self._graph.store.advance()
            self._touched.update(stamped)
        if self._touched:
            self._catch_up()
        return self._table

    def _catch_up(self) -> None:
        graph, members, kind = self._graph, self._members, self._kind
        gone: list[int] = []
        edited: dict[int, Fields] = {}
        added: dict[int, Fields] = {}
        owners: list[Node] = []
        names: set[str] = set()
        for slot in self._touched:
            node, before = graph.nodes.get(slot), members.pop(slot, {})
            if node and graph.is_live(node) and (components := node.all_of(kind)):
                members[slot] = rows = {}
                for row_id, component in enumerate(components, node.id * MOST_REPEATS):
                    now = rows[row_id] = self._read(component)
                    if (old := before.pop(row_id, None)) is None:
                        added[row_id] = now
                        owners.append(node)
                    elif changed := [name for name, value in now._values.items() if value != old._values[name]]:
                        names.update(changed)
                        edited[row_id] = now
            gone += before
        self._touched.clear()
        if not (gone or edited or added):
            return
        table, ids, order = self._table, list(added), None
        if gone or added:
            every = np.concatenate((table.ids, np.array(ids, np.intp)))
            every[table.ids.searchsorted(gone)] = 0
            order = every.argsort(kind="stable")[len(gone) :]
        patch = Patch(table.ids.searchsorted(list(edited)), list(edited.values()), names, list(added.values()), order)
        slots, handles = [node.slot for node in owners], list(map(self._handles.of, owners))
        self._table = table.patched(patch, self._next_version(), ids, slots, handles)

    def _read(self, component: Component) -> Fields:
        kind, values = self._kind, self._graph.get_fields(component)
        for name in self._columns.edited_in_place:
            values[name] = kind.fields[name].type.copy(values[name])
        for field in kind.links:
            values[field.name] = field.type.map(
                values[field.name], lambda link: link.target and self._handles.of(link.target)
            )
        return Fields(kind, values)
