"""What trusted Lua may ask about pointers, the screen and cameras."""

from pyglm import glm

from venus._features.input.pointers import Pointer
from venus._features.rendering import cameras
from venus._vm.wire import Wire, to_text
from venus._world.systems import Systems


class PointerRequests:
    def __init__(self, systems: Systems, wire: Wire) -> None:
        self._graph, self._layout, self._pointers = systems.graph, systems.layout, systems.pointers
        self._wire = wire
        self._unknown = Pointer()

    def pointer_position(self, source: bytes) -> bytes:
        return self._wire.encode(glm.dvec2(*self._pointer(source).at or (0, 0)))

    def pointer_delta(self, source: bytes) -> bytes:
        pointer = self._pointer(source)
        return self._wire.encode(glm.dvec2(*(pointer.step_delta if self._pointers.stepping else pointer.delta)))

    def pointer_target(self, source: bytes) -> int:
        target = self._pointer(source).target
        return target.slot if target and not target.doomed else 0

    def screen_size(self) -> bytes:
        return self._wire.encode(glm.dvec2(*self._layout.screen))

    def main_camera(self) -> int:
        camera = cameras.primary(self._graph)
        return camera.slot if camera else 0

    def screen_ray(self, slot: int, x: float, y: float) -> bytes:
        return self._wire.encode(cameras.ray(self._graph.store, self._graph.nodes[slot], (x, y), self._layout.screen))

    def project(self, slot: int, x: float, y: float, z: float) -> bytes:
        camera, point = self._graph.nodes[slot], glm.dvec3(x, y, z)
        return self._wire.encode(cameras.project(self._graph.store, camera, point, self._layout.screen))

    def _pointer(self, source: bytes) -> Pointer:
        """One that has never been heard of is at rest in the corner."""
        return self._pointers.by_source.get(to_text(source)) or self._unknown
