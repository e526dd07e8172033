"""What both kinds of character share: feeling for the ground, and telling when ground, wall or ceiling is met."""

import math
from collections.abc import Iterable, Mapping
from functools import partial, reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

import rapier3d as rapier
from msgspec import Struct, field
from pyglm import glm

from venus._features.physics import shapes
from venus._features.physics.commands import Commands
from venus._features.physics.components import CONTROLLER
from venus._features.physics.events import Events, Kind
from venus._features.physics.hits import Xyz
from venus._features.physics.records import UP, UPRIGHT, Body, Part, Pose, Standing, vec, xyz
from venus._scene.node import Node

# It feels with shapes that are thinner than the capsule, so that what is beside it is not in the way.
THINNER = 0.9
_ON_A_FACE = 0.97
# A surface whose normal is within about 35 degrees of one that was touched in the last step is the same surface.
_SAME_SURFACE = 0.82
_CEILING = -0.5
_SAME_PLANE = 1e-5
_FEW_SWEEPS = 16
# No cast goes further than this past its capsule, its move and its step.
_LOOKOUT = 2.0
_GHOST = Standing.GHOST  # Looking it up takes longer than the rest of `fit_filter`.
_Flags = rapier.QueryFilterFlags
_EXCLUDE = {"static": _Flags.EXCLUDE_FIXED, "kinematic": _Flags.EXCLUDE_KINEMATIC, "dynamic": _Flags.EXCLUDE_DYNAMIC}


class Ground(NamedTuple):
    part: Part
    normal: glm.dvec3
    gap: float | None
    """How far the capsule could drop, if that is known."""


class Touch(NamedTuple):
    part: Part
    point: glm.dvec3
    normal: glm.dvec3


class Surroundings(Struct):
    world: rapier.PhysicsWorld
    parts: Mapping[rapier.ColliderHandle, Part]
    sweeps: Mapping[Body, Pose]
    events: Events
    dt: float
    swept_boxes: list[tuple[float, ...]] | None = None
    """The corners of each part that sweeps in this step, unless there are too many to go through."""
    has_joints: bool = False
    held: dict[Node, set[rapier.RigidBodyHandle]] = field(default_factory=dict)
    """The carried bodies below each object."""

    def look_at_held(self, nested: Iterable[Body]) -> None:
        self.held = {}
        for body in nested:
            for node in body.node.lineage() if body.is_carried else ():
                self.held.setdefault(node, set()).add(body.handle)

    def look_at_sweeps(self) -> None:
        parts = list(islice((part for body in self.sweeps for part in body.parts), _FEW_SWEEPS + 1))
        boxes = [part.collider.compute_aabb() for part in parts]
        self.swept_boxes = [(*box.mins.to_tuple(), *box.maxs.to_tuple()) for box in boxes]
        if len(parts) > _FEW_SWEEPS:
            self.swept_boxes = None

    def may_sweep_near(self, x: float, y: float, z: float, reach: float) -> bool:
        for left, low, back, right, high, front in self.swept_boxes or ():
            if left - reach < x < right + reach and low - reach < y < high + reach and back - reach < z < front + reach:
                return True
        return self.swept_boxes is None

    def carried(self, body: Body | None, point: glm.dvec3) -> glm.dvec3:
        """How far a body will take a point that rides on it in this step."""
        if body is None:
            return glm.dvec3()
        if body in self.sweeps:
            return body.pose.point(Pose(point, glm.dquat()).seen_from(self.sweeps[body]).position) - point
        return vec(body.rigid.velocity_at_point(xyz(point))) * self.dt if body.simulated else glm.dvec3()


class Character:
    def __init__(self, body: Body, commands: Commands, around: Surroundings) -> None:
        self.body, self.commands, self.around = body, commands, around
        self.ground: Ground | None = None
        self.surfaces: list[glm.dvec3] = []
        """The normals of the walls and ceilings that it touches."""
        self.capsule: Part | None = None
        self._tree = around.world.query_pipeline

    def fit(self, capsule: Part, scale: tuple[float, ...]) -> None:
        """Its capsule is remade whenever a field or its scale changes."""
        self.capsule, values = capsule, self.body.values
        self.half_height, self.radius = shapes.Sizer(scale).capsule(values)
        self.shape = shapes.capsule(self.half_height, self.radius)
        self.slope = math.radians(values["max_slope"] + 0.1)  # A ramp of just that angle is ground.
        self._least_rise = math.cos(self.slope)
        self.filter = self._solids = rapier.QueryFilter(
            rapier.QueryFilterFlags.EXCLUDE_SENSORS, shapes.groups(values), None, self.body.handle
        )
        self._ball = rapier.SharedShape.ball(THINNER * self.radius)

    def fit_filter(self) -> None:
        """Before each step. A ghost has Rapier pass over whole kinds of body if it can, since a predicate is slow."""
        assert self.capsule
        self.filter = self._solids
        if self.capsule.standing is not _GHOST:
            if self.around.has_joints or self.around.held:
                self._pass_joined()
            return
        rigid, handles = self.body.rigid, list[rapier.ColliderHandle]()
        way = math.hypot(*self.commands.move) + rigid.linvel.norm() * self.around.dt
        reach = self.half_height + self.radius + way + self.body.values.get("step_height", 0) + _LOOKOUT
        at = vec(rigid.translation)
        self._tree.intersect_aabb_conservative(
            rapier.Aabb(xyz(at - reach), xyz(at + reach)), handles.append, self._solids
        )
        ghosts, others = set[str](), set[str]()
        for part in map(self.around.parts.__getitem__, handles):
            kind = "static" if part.body is None else "dynamic" if part.body.simulated else part.body.kind
            if part.standing is Standing.GHOST:
                ghosts.add(kind)
            elif kind != CONTROLLER.name:  # One on the edge of the heap keeps clear by itself.
                others.add(kind)
        ghosts = {"kinematic" if kind == CONTROLLER.name else kind for kind in ghosts}
        flags = reduce(or_, [_EXCLUDE[kind] for kind in ghosts - others], _Flags.EXCLUDE_SENSORS)
        self.filter = rapier.QueryFilter(flags, self._solids.interaction_groups, None, self.body.handle)
        if ghosts & others:
            self.filter = self.filter.predicate(partial(_is_no_ghost, self.around.parts))

    def _pass_joined(self) -> None:
        """And what it holds."""
        joints = self.around.world.impulse_joints
        ends = map(joints.bodies_connected_by_joint, joints.attached_joints(self.body.handle))
        if joined := {body for pair in ends for body in pair}.union(self.around.held.get(self.body.node, ())):
            self.filter = self.filter.predicate(lambda _, collider: collider.parent not in joined)

    def before_step(self) -> None:
        raise NotImplementedError

    def after_step(self) -> None:
        raise NotImplementedError

    def is_walkable(self, normal: glm.dvec3) -> bool:
        return normal.y >= self._least_rise

    def feel(self, shape: rapier.SharedShape, at: glm.dvec3, way: glm.dvec3, reach: float) -> Touch | None:
        """What a shape would meet first. `way` has length 1."""
        queries, options = self._tree, rapier.ShapeCastOptions(reach, 0, False)
        found = queries.cast_shape((xyz(at), UPRIGHT), xyz(way), shape, options, self.filter)
        if found is None:
            return None
        handle, hit = found
        point, normal = vec(hit.witness1), vec(hit.normal1)
        if not glm.length(normal) > 0.5:
            return None
        # A cast's normal can be degrees off against a large shape, and a ray's is exact.
        origin = point + normal * (self.radius / 4)
        face = queries.cast_ray_and_get_normal(
            rapier.Ray(xyz(origin), xyz(-normal)), self.radius / 2, True, self.filter
        )
        if face and glm.dot(exact := vec(face[1].normal), normal) > _ON_A_FACE:
            point, normal = origin - normal * face[1].time_of_impact, exact
        return Touch(self.around.parts[handle], point, normal)

    def feel_ground(self, at: glm.dvec3, reach: float) -> Ground | None:
        """What it could stand on within `reach` below."""
        slack = (1 - THINNER) * self.radius / self._least_rise
        touch = self.feel(self._ball, at, -UP, self.half_height + slack + reach)
        if touch is None:
            return None
        normal = touch.normal
        gap = (glm.dot(at - UP * self.half_height - touch.point, normal) - self.radius) / max(normal.y, 0.05)
        if not self.is_walkable(normal):
            # On the edge of a step the normal points at the ball, whatever the step's top is like.
            top = self.top_of_edge(touch.point, normal)
            if top is None or gap > reach:
                return self._straight_down(at, reach)
            return Ground(touch.part, top, None)
        return Ground(touch.part, normal, gap) if gap <= reach else None

    def same_ground(self, x: float, y: float, z: float, normal: Xyz, reach: float) -> tuple[Part, float] | None:
        """What is within `reach` where it would touch the plane that it stands on, if that goes on; and how far off."""
        nx, ny, nz = normal
        ray = rapier.Ray((x, y - self.half_height, z), (-nx, -ny, -nz))
        found = self._tree.cast_ray_and_get_normal(ray, self.radius + reach, True, self.filter)
        if found is None:
            return None
        handle, hit = found
        if (face := hit.normal.to_tuple()) != normal and math.dist(face, normal) > _SAME_PLANE:
            return None
        return self.around.parts[handle], hit.time_of_impact - self.radius

    def top_of_edge(self, point: glm.dvec3, normal: glm.dvec3) -> glm.dvec3 | None:
        """The normal of the walkable face that ends at `point`, if there is one."""
        inward = glm.dvec3(-normal.x, 0, -normal.z)
        if normal.y < 0.05 or not any(inward):
            return None
        nudge = 0.04 * self.radius
        found = self.ray_down(point + glm.normalize(inward) * nudge + UP * (2 * nudge), 4 * nudge)
        return found.normal if found and found.gap else None

    def _straight_down(self, at: glm.dvec3, reach: float) -> Ground | None:
        """For when a steep slope beside it is what the ball meets first."""
        length = self.half_height + self.radius
        found = self.ray_down(at, length + reach)
        return found._replace(gap=None) if found else None

    def ray_down(self, origin: glm.dvec3, length: float) -> Ground | None:
        ray = rapier.Ray(xyz(origin), (0, -1, 0))
        found = self._tree.cast_ray_and_get_normal(ray, length, True, self.filter)
        if found is None or not self.is_walkable(normal := vec(found[1].normal)):
            return None
        return Ground(self.around.parts[found[0]], normal, found[1].time_of_impact)

    def stand_on(self, ground: Ground | None) -> None:
        landed = self.commands.landed
        if ground and not landed:
            self.around.events.add(Kind.OnLanded, self.body.node.slot, ground.normal + 0.0)
        elif landed and not ground:
            self.around.events.add(Kind.OnLeftGround, self.body.node.slot)
        self.ground = ground
        self.commands.stand(ground is not None)

    def touch(self, struck: list[glm.dvec3], near: list[glm.dvec3]) -> None:
        """A contact begins when a surface is struck, and lasts while it is near."""
        if not (struck or self.surfaces):
            return
        kept = [normal for normal in near + struck if _among(normal, self.surfaces)]
        for normal in struck:
            if not _among(normal, kept):
                kept.append(normal)
                kind = Kind.OnCeilingHit if normal.y < _CEILING else Kind.OnWallHit
                self.around.events.add(kind, self.body.node.slot, normal + 0.0)
        self.surfaces = [normal for index, normal in enumerate(kept) if not _among(normal, kept[:index])]


def _is_no_ghost(parts: Mapping[rapier.ColliderHandle, Part], handle: rapier.ColliderHandle, _: object) -> bool:
    return parts[handle].standing is not Standing.GHOST


def _among(normal: glm.dvec3, normals: list[glm.dvec3]) -> bool:
    return any(glm.dot(normal, other) > _SAME_SURFACE for other in normals)
