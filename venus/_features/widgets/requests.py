"""What trusted Lua may ask about widgets."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from venus._base.errors import Refusal
from venus._features.widgets.components import SCROLL
from venus._scene.graph import Graph

if TYPE_CHECKING:
    from venus._features.widgets.system import WidgetSystem


class WidgetRequests:
    def __init__(self, graph: Graph, system: Callable[[], "WidgetSystem"]) -> None:
        self._nodes, self._system = graph.nodes, system

    def select(self, slot: int) -> None:
        from venus._features.widgets.selection import SELECTABLE

        node, selection = self._nodes[slot] if slot else None, self._system().selection
        if node and not any(each.kind in SELECTABLE for each in node.components):
            raise Refusal(f"{node.path} has no widget that can be selected, such as a button")
        selection.sync()
        selection.select(node)

    def selected(self) -> int:
        selection = self._system().selection
        selection.sync()
        return selection.node.slot if selection.node else 0

    def settle_scroll(self, slot: int) -> None:
        self._system().scrolls.settle(self._nodes[slot][SCROLL])
