"""What trusted Lua may ask about cameras."""

from collections.abc import Callable

from venus._features.rendering import cameras
from venus._scene.graph import Graph


class CameraRequests:
    def __init__(self, graph: Graph, screen: Callable[[], cameras.Pixels]) -> None:
        self._graph, self._screen = graph, screen

    def main_camera(self) -> int:
        camera = cameras.primary(self._graph)
        return camera.slot if camera else 0

    def screen_width(self) -> float:
        return self._screen()[0]

    def screen_height(self) -> float:
        return self._screen()[1]
