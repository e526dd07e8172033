"""What trusted Lua may ask about UI geometry."""

from pyglm import glm

from venus._features.ui.layout import Layout
from venus._scene.graph import Graph
from venus._scene.ui_keys import SIZE, UI_KEYS
from venus._vm.quick import quick
from venus._vm.wire import Wire, to_text


class UIRequests:
    def __init__(self, graph: Graph, layout: Layout, wire: Wire) -> None:
        self._graph, self._nodes, self._layout, self._wire = graph, graph.nodes, layout, wire

    def screen_size(self) -> bytes:
        return self._wire.encode(glm.dvec2(*self._layout.screen))

    def set_key(self, slot: int, key: bytes, value: bytes) -> None:
        declared = UI_KEYS[key.decode()]
        accepted, _ = declared.accept(self._wire.decode(value), "argument 1")
        self._graph.set_key(self._nodes[slot], declared.name, accepted)

    def set_sizing_key(self, slot: int, key: bytes, value: bytes, file: bytes, line: int) -> None:
        self.set_key(slot, key, value)
        self._nodes[slot].place = to_text(file), line, 0

    def set_length(self, slot: int, axis: int, value: bytes, file: bytes, line: int) -> None:
        node = self._nodes[slot]
        size = list(node.keys["size"])
        size[axis] = SIZE.check_one(self._wire.decode(value), "argument 1")
        self._graph.set_key(node, "size", SIZE.clamp(size))
        node.place = to_text(file), line, 0

    @quick
    def resized(self, slot: float) -> None:
        self._layout.resized(self._nodes[int(slot)])

    @quick
    def find_cells(self, slot: float) -> None:
        self._layout.find_cells(self._nodes[int(slot)])
