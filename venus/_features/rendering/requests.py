"""What trusted Lua may ask about cameras."""

from collections.abc import Callable

from pyglm import glm

from venus._features.rendering import cameras
from venus._scene.graph import Graph
from venus._vm.wire import Wire


class CameraRequests:
    def __init__(self, graph: Graph, screen: Callable[[], cameras.Pixels], wire: Wire) -> None:
        self._graph, self._screen, self._wire = graph, screen, wire

    def main_camera(self) -> int:
        camera = cameras.primary(self._graph)
        return camera.slot if camera else 0

    def screen_ray(self, slot: int, x: float, y: float) -> bytes:
        return self._wire.encode(cameras.ray(self._graph.store, self._graph.nodes[slot], (x, y), self._screen()))

    def project(self, slot: int, x: float, y: float, z: float) -> bytes:
        camera, point = self._graph.nodes[slot], glm.dvec3(x, y, z)
        return self._wire.encode(cameras.project(self._graph.store, camera, point, self._screen()))
