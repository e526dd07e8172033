"""What trusted Lua may ask of physics. Vectors come as three finite numbers; each setter returns a warning or None."""

from array import array
from collections.abc import Mapping
from itertools import chain
from typing import Any

from pyglm import glm

from venus._base.limits import FARTHEST
from venus._features.physics import voxels
from venus._features.physics.components import FASTEST, RIGID_BODY, SMALLEST, TERRAIN
from venus._features.physics.hits import SOLIDS, Hit, Touch
from venus._features.physics.layers import EVERY_LAYER, Layers, bits_of
from venus._features.physics.system import PhysicsSystem
from venus._scene.fields import shortened
from venus._scene.graph import Graph
from venus._vm.quick import quick
from venus._vm.wire import Wire, pack_slots, to_bytes

_STRONGEST_GRAVITY = 10_000
_EVERY_LAYER = float(EVERY_LAYER)  # Python compares two floats several times as fast as a float and an integer.


def _limited(vector: glm.dvec3, longest: float, what: str) -> tuple[glm.dvec3, bytes | None]:
    short = shortened(vector, longest)
    return short, None if short == vector else to_bytes(f"{what} is clamped to {longest:g}")


def _size(metres: float) -> float:
    return min(max(metres, SMALLEST / 10), 10 * FARTHEST)


class PhysicsRequests:
    def __init__(self, graph: Graph, physics: PhysicsSystem, wire: Wire, settings: Mapping[str, Any]) -> None:
        self._settings = settings
        self._graph, self._nodes, self._physics, self._wire = graph, graph.nodes, physics, wire

    @quick
    def add_impulse(self, slot: float, x: float, y: float, z: float) -> bytes | None:
        body = self._nodes[int(slot)][RIGID_BODY]
        if body["kind"] != "dynamic":
            return None
        gain = shortened(glm.dvec3(x, y, z), 1e100) / body["mass"]
        velocity, warning = _limited(self._graph.get_field(body, "velocity") + gain, FASTEST, "the speed")
        self._graph.set_field(body, "velocity", velocity)
        return warning

    @quick
    def ground(self, slot: float) -> tuple[int]:
        """The slot of what a character stands on, or 0 if that has since been destroyed."""
        ground = self._physics.ground_of(self._nodes[int(slot)])
        return (ground.slot if ground else 0,)

    @quick
    def get_voxel(self, slot: float, x: float, y: float, z: float) -> tuple[bool]:
        return (self._nodes[int(slot)][TERRAIN]["boxes"][int(x), int(y), int(z)],)

    def set_voxel(self, slot: int, x: int, y: int, z: int, solid: bool) -> None:
        terrain, at = self._nodes[slot][TERRAIN], voxels.within_reach((int(x), int(y), int(z)), "the voxel")
        grid: voxels.Voxels = terrain["boxes"]
        if grid[at] != solid:
            self._graph.budget.spend(grid.growth(at, solid), terrain.node.owner)
            grid[at] = solid
            self._graph.touch_field(terrain, "boxes")

    def get_gravity(self) -> bytes:
        return self._wire.encode(self._physics.gravity)

    def set_gravity(self, x: float, y: float, z: float) -> bytes | None:
        gravity, warning = _limited(glm.dvec3(x, y, z), _STRONGEST_GRAVITY, "gravity")
        self._physics.set_gravity(gravity)
        return warning

    @quick
    def raycast(
        self,
        x: float,
        y: float,
        z: float,
        dx: float,
        dy: float,
        dz: float,
        reach: float,
        mask: float,
        ignore: float,
        triggers: float,
        far: float,
    ) -> Hit | None:
        among = (int(mask), int(ignore), triggers > 0) if ignore or triggers or mask != _EVERY_LAYER else SOLIDS
        return self._physics.raycast((x, y, z), (dx, dy, dz), reach, among, far > 0.0)

    @quick
    def overlap_sphere(
        self, x: float, y: float, z: float, radius: float, mask: float, ignore: float, triggers: float, far: float
    ) -> bytes:
        centre, radius = shortened(glm.dvec3(x, y, z), 100 * FARTHEST), _size(radius)
        found = self._physics.overlap_sphere(centre, radius, (int(mask), int(ignore), triggers > 0), far > 0)
        return pack_slots([node.slot for node in found])

    @quick
    def raycast_all(
        self,
        x: float,
        y: float,
        z: float,
        dx: float,
        dy: float,
        dz: float,
        reach: float,
        mask: float,
        ignore: float,
        triggers: float,
    ) -> bytes:
        """The numbers of each hit, as doubles."""
        hits = self._physics.raycast_all((x, y, z), (dx, dy, dz), reach, (int(mask), int(ignore), triggers > 0))
        return array("d", chain.from_iterable(hits)).tobytes()

    @quick
    def sphere_cast(
        self,
        x: float,
        y: float,
        z: float,
        radius: float,
        dx: float,
        dy: float,
        dz: float,
        reach: float,
        mask: float,
        ignore: float,
        triggers: float,
    ) -> Touch | None:
        among = int(mask), int(ignore), triggers > 0
        return self._physics.sphere_cast((x, y, z), _size(radius), (dx, dy, dz), reach, among)

    def overlap_box(self, *numbers: float) -> bytes:
        """Takes the centre, the size, the rotation as w, x, y and z, the filter, and `far`."""
        centre, turn = shortened(glm.dvec3(*numbers[:3]), 100 * FARTHEST), glm.normalize(glm.dquat(*numbers[6:10]))
        x, y, z = (_size(abs(side) / 2) for side in numbers[3:6])
        mask, ignore, triggers, far = numbers[10:]
        found = self._physics.overlap_box(centre, (x, y, z), turn, (int(mask), int(ignore), triggers > 0), far > 0)
        return pack_slots([node.slot for node in found])

    def mask(self, layers: bytes) -> int:
        """For one that is long, or mistaken."""
        return bits_of(Layers().check(Layers().look_up(self._wire.decode(layers), self._settings), "mask"))
