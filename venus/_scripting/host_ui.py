"""What trusted Lua may ask about UI geometry."""

from venus._scene.graph import Graph
from venus._scripting.wire import Wire
from venus._ui.layout import Layout


class UIRequests:
    def __init__(self, graph: Graph, layout: Layout, wire: Wire) -> None:
        self._graph, self._layout, self._wire = graph, layout, wire
