"""Where each UI object is on the screen."""

from venus._scene.graph import Graph
from venus._scene.node import Node


class Layout:
    def __init__(self, graph: Graph, screen: tuple[float, float]) -> None:
        self.screen = screen

    def update(self) -> None: ...

    def hit(self, x: float, y: float) -> Node | None:
        return None
