"""Keeps a component's table in line with the graph, visiting only the objects that have changed."""

from collections.abc import Callable

import numpy as np

from venus._features.physics.components import RIGID_BODY, TERRAIN
from venus._scene.component_type import ComponentType
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._world.drawing.table import Fields, Patch, Table
from venus._world.handles import HandleMaker


class Roster:
    def __init__(
        self, kind: ComponentType, graph: Graph, handles: HandleMaker, next_version: Callable[[], int]
    ) -> None:
        self._kind, self._graph, self._handles = kind, graph, handles
        self._next_version = next_version
        self._table = Table(kind)
        self._members: dict[int, tuple[int, Fields]] = {}
        """An id and fields for each slot in the table."""
        self._touched = graph.watchers[kind.name] = {node.slot for node in graph.with_component(kind.name)}

    def table(self) -> Table:
        if self._touched:
            self._catch_up()
        return self._table

    def _catch_up(self) -> None:
        graph, members = self._graph, self._members
        gone: list[int] = []
        edited: dict[int, Fields] = {}
        added: dict[Node, Fields] = {}
        names: set[str] = set()
        for slot in self._touched:
            node = graph.nodes.get(slot)
            now = self._read(node) if node else None
            old_id, old = members.pop(slot, (0, None))
            if old is not None and not (node and now is not None and node.id == old_id):
                gone.append(old_id)
                old = None
            if node is None or now is None:
                continue
            members[slot] = node.id, now
            if old is None:
                added[node] = now
            elif changed := [name for name, value in now._values.items() if value != old._values[name]]:
                names.update(changed)
                edited[node.id] = now
        self._touched.clear()
        if not (gone or edited or added):
            return
        table, ids, order = self._table, [node.id for node in added], None
        if gone or added:
            every = np.concatenate((table.ids, np.array(ids, np.intp)))
            every[table.ids.searchsorted(gone)] = 0
            order = every.argsort(kind="stable")[len(gone) :]
        patch = Patch(table.ids.searchsorted(list(edited)), list(edited.values()), names, list(added.values()), order)
        slots, handles = [node.slot for node in added], list(map(self._handles.of, added))
        self._table = table.patched(patch, self._next_version(), ids, slots, handles)

    def _read(self, node: Node) -> Fields | None:
        kind = self._kind
        if not (node.components and kind.name in node.components and self._graph.is_live(node)):
            return None
        if kind is RIGID_BODY:
            self._graph.physics.fetch(node)
        values = node.components[kind.name]
        # Voxels are the one value that is edited in place.
        return Fields(kind, values | {"boxes": values["boxes"].copy()} if kind is TERRAIN else values)
