"""What trusted Lua may ask about UI geometry."""

from venus._features.ui.components import UI_KEYS
from venus._features.ui.layout import Layout
from venus._scene.graph import Graph
from venus._vm.wire import Wire


class UIRequests:
    def __init__(self, graph: Graph, layout: Layout, wire: Wire) -> None:
        self._nodes, self._layout, self._wire = graph.nodes, layout, wire

    def ui_keys(self) -> bytes:
        return self._wire.encode([key.for_lua() for key in UI_KEYS.values()])

    def get_ui_key(self, slot: int, key: bytes) -> bytes:
        return self._wire.encode(self._layout.get(self._nodes[slot], key.decode()))

    def set_ui_key(self, slot: int, key: bytes, value: bytes) -> None:
        declared = UI_KEYS[key.decode()]
        # As with a color, an animation may overshoot without a warning.
        accepted, _ = declared.accept(self._wire.decode(value), "argument 1")
        self._layout.set(self._nodes[slot], declared.name, accepted)

    def ui_rect(self, slot: int) -> bytes:
        return self._wire.encode(self._layout.rect(self._nodes[slot]))
