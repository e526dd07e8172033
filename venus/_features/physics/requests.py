"""What trusted Lua may ask of physics. Vectors come as three finite numbers; each setter returns a warning or None."""

from functools import lru_cache
from typing import Any

from pyglm import glm

from venus._base.clock import FIXED_RATE
from venus._features.physics import voxels
from venus._features.physics.components import FARTHEST, FASTEST, RIGID_BODY, SMALLEST, TERRAIN
from venus._features.physics.layers import Layers
from venus._features.physics.query_types import Filter
from venus._features.physics.system import PhysicsSystem
from venus._scene.fields import shortened
from venus._scene.graph import Graph
from venus._vm.wire import Form, Tag, Wire, pack_slots, to_bytes

_STRONGEST_GRAVITY = 10_000
_STRONGEST_TORQUE = 1e12
_HIT = Form(gameObject=Tag.GameObject, point=Tag.Vector3, normal=Tag.Vector3, distance=Tag.NUMBER)
# In bytes. Only a mask that repeats its layers is longer.
_LONGEST_REMEMBERED_MASK = 512


def _limited(vector: glm.dvec3, longest: float, what: str) -> tuple[glm.dvec3, bytes | None]:
    short = shortened(vector, longest)
    return short, None if short == vector else to_bytes(f"{what} is clamped to {longest:g}")


def _sum(a: glm.dvec3, b: glm.dvec3) -> glm.dvec3:
    """One that cannot overflow."""
    return a + shortened(b, 1e100)


class PhysicsRequests:
    def __init__(self, graph: Graph, physics: PhysicsSystem, wire: Wire) -> None:
        self._graph, self._nodes, self._physics, self._wire = graph, graph.nodes, physics, wire
        self._nil = wire.encode(None)
        self._remembered_layers = lru_cache(64)(self._layers)

    def add_impulse(self, slot: int, x: float, y: float, z: float) -> bytes | None:
        body = self._nodes[slot][RIGID_BODY]
        if body["kind"] != "dynamic":
            return None
        gain = shortened(glm.dvec3(x, y, z), 1e100) / body["mass"]
        velocity, warning = _limited(self._graph.get_field(body, "velocity") + gain, FASTEST, "the speed")
        self._graph.set_field(body, "velocity", velocity)
        return warning

    def add_force(self, slot: int, x: float, y: float, z: float) -> bytes | None:
        node = self._nodes[slot]
        total, most = (
            self._physics.commands.forces_on(node),
            node[RIGID_BODY]["mass"] * FASTEST * FIXED_RATE,
        )
        total[0], warning = _limited(_sum(total[0], glm.dvec3(x, y, z)), most, "the force")
        return warning

    def add_torque(self, slot: int, x: float, y: float, z: float) -> bytes | None:
        total = self._physics.commands.forces_on(self._nodes[slot])
        total[1], warning = _limited(_sum(total[1], glm.dvec3(x, y, z)), _STRONGEST_TORQUE, "the torque")
        return warning

    def move(self, slot: int, x: float, y: float, z: float) -> bytes | None:
        if not self._graph.is_live(self._nodes[slot]):
            return None
        commands = self._physics.commands.of(self._nodes[slot])
        commands.move, warning = _limited(_sum(commands.move, glm.dvec3(x, y, z)), FASTEST, "the move in one step")
        return warning

    def walk(self, slot: int, x: float, _y: float, z: float) -> bytes | None:
        velocity, warning = _limited(glm.dvec3(x, 0, z), FASTEST, "the speed")
        if not self._nodes[slot].doomed:
            self._physics.commands.of(self._nodes[slot]).move = velocity
        return warning

    def jump(self, slot: int, speed: float) -> bytes | None:
        velocity, warning = _limited(glm.dvec3(0, speed, 0), FASTEST, "the speed")
        if self._graph.is_live(self._nodes[slot]):
            self._physics.commands.of(self._nodes[slot]).jump = velocity.y
        return warning

    def ground(self, slot: int) -> int | None:
        """The slot of what a character stands on, 0 if that has since been destroyed, or None in the air."""
        ground = self._physics.ground_of(self._nodes[slot]) if self._graph.is_live(self._nodes[slot]) else None
        return ground.slot if ground else None

    def get_voxel(self, slot: int, x: int, y: int, z: int) -> bool:
        solid: bool = self._nodes[slot][TERRAIN]["boxes"][int(x), int(y), int(z)]
        return solid

    def set_voxel(self, slot: int, x: int, y: int, z: int, solid: bool) -> None:
        terrain, at = self._nodes[slot][TERRAIN], voxels.within_reach((int(x), int(y), int(z)), "the voxel")
        grid: voxels.Voxels = terrain["boxes"]
        if grid[at] != solid:
            self._graph.budget.spend(grid.growth(at, solid))
            grid[at] = solid
            self._graph.touch_field(terrain, "boxes")

    def get_gravity(self) -> bytes:
        return self._wire.encode(self._physics.gravity)

    def set_gravity(self, x: float, y: float, z: float) -> bytes | None:
        gravity, warning = _limited(glm.dvec3(x, y, z), _STRONGEST_GRAVITY, "gravity")
        self._physics.set_gravity(gravity)
        return warning

    def raycast(
        self, x: float, y: float, z: float, dx: float, dy: float, dz: float, reach: float, *options: Any
    ) -> bytes:
        hit = self._physics.raycast(glm.dvec3(x, y, z), glm.dvec3(dx, dy, dz), reach, self._filter(*options))
        if hit is None:
            return self._nil
        return _HIT.encode(hit.node.slot, 0, *hit.point, *hit.normal, hit.distance)

    def overlap_sphere(self, x: float, y: float, z: float, radius: float, *options: Any) -> bytes:
        centre, radius = shortened(glm.dvec3(x, y, z), 100 * FARTHEST), min(max(radius, SMALLEST / 10), 10 * FARTHEST)
        return pack_slots([node.slot for node in self._physics.overlap_sphere(centre, radius, self._filter(*options))])

    def _filter(self, mask: bytes | None, ignore: int, triggers: bool) -> Filter:
        read = self._layers if mask and len(mask) > _LONGEST_REMEMBERED_MASK else self._remembered_layers
        return Filter(read(mask) if mask else None, self._nodes.get(ignore), triggers)

    def _layers(self, mask: bytes) -> tuple[int, ...]:
        return Layers().check(self._wire.decode(mask), "mask")
