"""What trusted Lua may ask of the scene graph. Objects are slots, and slot 0 is no object."""

from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._vm.quick import quick
from venus._vm.wire import pack_slots, to_bytes, to_text, unpack_slots


class ObjectRequests:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._nodes = graph.nodes

    def create(self, ui: bool, name: bytes, parent: int) -> int:
        return self._graph.create(to_text(name), self._parent(parent, ui)).slot

    @quick
    def doom(self, slot: float) -> bytes:
        return pack_slots(self._graph.destroy(self._nodes[int(slot)]))

    def doomed(self) -> bytes:
        return pack_slots(self._graph.doomed())

    def release(self, slots: bytes) -> None:
        self._graph.release(unpack_slots(slots))

    def name(self, slot: int) -> bytes:
        return to_bytes(self._nodes[slot].name)

    def rename(self, slot: int, name: bytes) -> None:
        self._graph.rename(self._nodes[slot], to_text(name))

    def path(self, slot: int) -> bytes:
        return to_bytes(self._nodes[slot].path)

    def set_active(self, slot: int, active: bool) -> bytes:
        return pack_slots(self._graph.set_active(self._nodes[slot], active))

    def set_parent(self, slot: int, parent: int, keep_world: bool) -> bytes:
        node = self._nodes[slot]
        return pack_slots(self._graph.set_parent(node, self._parent(parent, node.ui), keep_world))

    def children(self, slot: int) -> bytes:
        node = self._nodes[slot]
        return pack_slots([child.slot for child in node.children or () if node.doomed or not child.doomed])

    def set_sibling_index(self, slot: int, index: int) -> None:
        self._graph.set_sibling_index(self._nodes[slot], int(index))

    def find(self, ui: bool, query: bytes) -> int:
        found = self._graph.trees[ui].find(to_text(query))
        return found.slot if found else 0

    def find_below(self, slot: int, path: bytes, with_doomed: bool = False) -> int:
        node = self._nodes[slot]
        found = self._graph.trees[node.ui].find_below(node, to_text(path), with_doomed)
        return found.slot if found else 0

    def tagged(self, ui: bool, tag: bytes) -> bytes:
        return pack_slots([node.slot for node in self._graph.trees[ui].tags[to_text(tag)]])

    def has_tag(self, slot: int, tag: bytes) -> bool:
        return to_text(tag) in self._nodes[slot].tags

    def add_tag(self, slot: int, tag: bytes) -> None:
        self._graph.add_tag(self._nodes[slot], to_text(tag))

    def remove_tag(self, slot: int, tag: bytes) -> None:
        self._graph.remove_tag(self._nodes[slot], to_text(tag))

    def _parent(self, slot: int, ui: bool) -> Node:
        return self._nodes[slot] if slot else self._graph.trees[ui].top
