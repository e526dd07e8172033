"""The kinematic controller: Rapier slides it, and this adds riding and being pushed."""

import math
from collections.abc import Callable

import rapier3d as rapier
from msgspec.structs import replace
from pyglm import glm

from venus._base.limits import FARTHEST
from venus._features.physics import shapes
from venus._features.physics.character import THINNER, Character, Ground, Touch
from venus._features.physics.events import Events
from venus._features.physics.hits import Xyz
from venus._features.physics.records import UP, UPRIGHT, Body, Part, Standing, vec, xyz

_SKIN = 0.01
"""The gap that it keeps from everything."""
_HOVER = 0.015
_NEAR = 0.04
_LEAST_CORRECTION = 1e-3
_WHOLE_WAY = rapier.ShapeCastOptions(1, _SKIN, False)
# A kinematic body that comes from further away than this within a step has jumped, and does not push.
_PUSH_REACH = 2.0
_MOST_PUSHERS = 64
_Obstacle = tuple[Touch | None, float]
"""What is close by on one side and too steep to walk on and, if it is a step, its height."""


class Controller(Character):
    """It moves before the step, while what it rides on is still where it was."""

    stride: float
    """About how far it goes in this step."""
    bends: list[glm.dvec3]
    """Where it turns on the way."""

    def fit(self, capsule: Part, scale: tuple[float, ...]) -> None:
        super().fit(capsule, scale)
        self._off_floor = capsule.handle, self.filter, self.filter
        """The last floor, the filter of that step, and the same less the floor."""
        self._thin = shapes.capsule(self.half_height, THINNER * self.radius)
        length, self._step = rapier.CharacterLength.absolute, self.body.values["step_height"]
        self._slider = rapier.KinematicCharacterController(
            offset=length(_SKIN),
            autostep=None,  # It gives up at low speeds.
            max_slope_climb_angle=self.slope,
            min_slope_slide_angle=self.slope,
            snap_to_ground=None,
        )

    def before_step(self) -> None:
        dx, dy, dz = self.commands.take_move()
        self.bends = []
        if dy <= 0.0 and not self.surfaces and self._glide(dx, dz):
            return
        move, start = glm.dvec3(dx, dy, dz), vec(self.body.rigid.translation)
        struck: list[glm.dvec3] = []
        self._felt: dict[tuple[glm.dvec3, glm.dvec3], _Obstacle] = {}
        at, ground = self._walk(start, move, struck) if self.ground and move.y <= 0 else self._fly(start, move, struck)
        near = [found for normal in self.surfaces if (found := self._surface_towards(at, normal))]
        self.stand_on(ground)
        self.touch([found for normal in struck if (found := self._surface_towards(at, normal))], near)

        at = self._ride(at)
        target = glm.clamp(at, -FARTHEST, FARTHEST)
        self.moved = target != start
        self.stride = max(glm.length(move), glm.distance(start, target))
        if self.moved:
            self.body.rigid.set_next_kinematic_translation(xyz(target))

    def after_step(self) -> None:
        pass

    def put_back(self, surfaces: list[glm.dvec3]) -> None:
        """Takes up the contacts of an earlier step, whose place and `landed` it has been given."""
        self.commands.take_move()
        self.surfaces = surfaces
        self.ground = self.feel_ground(vec(self.body.rigid.translation), _NEAR) if self.commands.landed else None

    def step_alone(self, events: Events) -> glm.dvec3 | None:
        """A step in which all else stands still. Gives where it leads, unless that is nowhere else."""
        around = self.around
        self.around = replace(around, sweeps={}, swept_boxes=[], dt=0, events=events)
        try:
            self.before_step()
        finally:
            self.around = around
        return vec(self.body.rigid.next_position.translation) if self.moved else None

    def _glide(self, dx: float, dz: float) -> bool:
        """The usual step, in one ray and at most one cast: along a plane that is at rest, with nothing in the way."""
        ground, rigid = self.ground, self.body.rigid
        if ground is None or ground.gap is None:
            return False
        x, y, z = start = rigid.translation.to_tuple()
        up = ground.normal
        nx, ny, nz = normal = up.x, up.y, up.z
        dy = -(dx * nx + dz * nz) / ny
        found = self.same_ground(x + dx, y + dy, z + dz, normal, _NEAR)
        if found is None or not -_LEAST_CORRECTION <= found[1] - _HOVER <= _LEAST_CORRECTION:
            return False
        part = found[0]
        if part.body and (part.body.simulated or part.body in self.around.sweeps):
            return False
        if self.around.sweeps and self._movers_near(x, y, z):
            return False
        stride = math.hypot(dx, dy, dz)
        if stride and self._is_blocked(start, (dx, dy, dz), stride, part):
            return False
        if part is not ground.part:
            self.ground = ground._replace(part=part)
        self.moved, self.stride = stride > 0.0, stride
        if stride:
            rigid.set_next_kinematic_translation((x + dx, y + dy, z + dz))
        return True

    def _is_blocked(self, start: Xyz, way: Xyz, stride: float, floor: Part) -> bool:
        """On a way along a face of `floor`. A convex one cannot block that, and without it there is seldom a cast."""
        among = self.filter
        if not (floor.terrain or floor.mesh):
            handle, source, among = self._off_floor
            if handle is not floor.handle or source is not self.filter:
                among = self.filter.exclude_collider(floor.handle)
                self._off_floor = floor.handle, self.filter, among
            x, y, z = start
            wide = self.radius + _NEAR + stride
            tall = self.half_height + wide
            box = rapier.Aabb((x - wide, y - tall, z - wide), (x + wide, y + tall, z + wide))
            if not self._tree.test_aabb(box, among):
                return False
        return self._tree.cast_shape((start, UPRIGHT), way, self.shape, _WHOLE_WAY, among) is not None

    def _walk(self, at: glm.dvec3, move: glm.dvec3, struck: list[glm.dvec3]) -> tuple[glm.dvec3, Ground | None]:
        """It follows the ground from just above, because Rapier's slide along it stalls now and then."""
        assert self.ground
        normal = self.ground.normal
        rise = max(-(move.x * normal.x + move.z * normal.z) / normal.y, 0)
        start, at = at, self._slide(at, glm.dvec3(move.x, rise, move.z), self.filter, struck)
        if lift := max([self._step_towards(at, normal) for normal in struck], default=0):
            left = start + move - at
            at = self._slide(at, UP * (lift + _HOVER), self.filter, [])
            at = self._slide(at, glm.dvec3(left.x, 0, left.z), self.filter, struck)
        # It keeps to the ground down slopes and steps.
        drop = min(math.hypot(move.x, move.z) * math.tan(self.slope), 1) + self._step
        ground = self.feel_ground(at, _NEAR + rise + drop)
        return (self._hover(at, ground), ground) if ground else self._fly(at, UP * move.y, struck)

    def _fly(self, at: glm.dvec3, move: glm.dvec3, struck: list[glm.dvec3]) -> tuple[glm.dvec3, Ground | None]:
        at = self._slide(at, move, self.filter, struck)
        ground = self.feel_ground(at, _NEAR)
        if ground is None or (move.y > 0 and glm.dot(move, ground.normal) > _SKIN * (self.ground is not None)):
            return at, None
        return (at if move.y > 0 or not any(move) else self._hover(at, ground)), ground

    def _hover(self, at: glm.dvec3, ground: Ground) -> glm.dvec3:
        change = 0 if ground.gap is None else _HOVER / ground.normal.y - ground.gap
        if abs(change) < _LEAST_CORRECTION:
            return at
        if change < -_SKIN and (hit := self._cast(at, UP * change, self.filter)):  # An edge may be in the way.
            change *= hit.time_of_impact
        return at + UP * change

    def _slide(self, at: glm.dvec3, move: glm.dvec3, among: rapier.QueryFilter, struck: list[glm.dvec3]) -> glm.dvec3:
        if not any(move):
            return at

        def note(collision: rapier.CharacterCollision) -> None:
            struck.append(vec(collision.hit.normal1))
            self.bends.append(at + vec(collision.translation_applied))

        # With no time step Rapier leaves riding alone. It does that only in steps when the rider hits something.
        queries, pose = self._tree, rapier.Isometry3(xyz(at))
        moved = vec(
            self._slider.move_shape(0, None, None, queries, self.shape, pose, xyz(move), among, note).translation
        )
        return at + moved if math.isfinite(sum(moved)) else at

    def _cast(self, at: glm.dvec3, way: glm.dvec3, among: rapier.QueryFilter) -> rapier.ShapeCastHit | None:
        found = self._tree.cast_shape((xyz(at), UPRIGHT), xyz(way), self.shape, _WHOLE_WAY, among)
        return found[1] if found else None

    def _obstacle_towards(self, at: glm.dvec3, normal: glm.dvec3) -> _Obstacle:
        """A step asks about one obstacle up to three times: to climb it, as newly struck, and as still near."""
        if self.is_walkable(normal):
            return None, 0
        if (found := self._felt.get((at, normal))) is None:
            found = self._felt[at, normal] = self._feel_obstacle(at, normal)
        return found

    def _feel_obstacle(self, at: glm.dvec3, normal: glm.dvec3) -> _Obstacle:
        touch = self.feel(self._thin, at, -normal, (1 - THINNER) * self.radius + _NEAR)
        if touch is None or self.is_walkable(touch.normal):
            return None, 0
        # A step may be higher than the capsule's round end, so its top is sought from above.
        feet, inward = at.y - self.half_height - self.radius - _HOVER, glm.dvec3(-touch.normal.x, 0, -touch.normal.z)
        if touch.normal.y < -0.05 or not self._step:
            return touch, 0
        above = touch.point + glm.normalize(inward) * (0.04 * self.radius)
        above.y = feet + self._step + _SKIN
        top = self.ray_down(above, self._step)
        return touch, above.y - top.gap - feet if top and top.gap else 0

    def _step_towards(self, at: glm.dvec3, normal: glm.dvec3) -> float:
        return self._obstacle_towards(at, normal)[1]

    def _surface_towards(self, at: glm.dvec3, normal: glm.dvec3) -> glm.dvec3 | None:
        """The normal of a wall or ceiling. A step that it can climb is neither."""
        touch, step = self._obstacle_towards(at, normal)
        return touch.normal if touch and not step else None

    def _ride(self, at: glm.dvec3) -> glm.dvec3:
        """Where the bodies that move in this step leave it."""
        floor = self.ground.part.body if self.ground else None
        if not (floor or self.around.sweeps):
            return at
        shoves = {floor: self.around.carried(floor, at)} if floor else {}
        for body in self._movers_near(*xyz(at)):
            if body is not floor and any(way := self.around.carried(body, at)):
                hit = self._cast(at, -way, self._only(lambda other, body=body: other is body))  # type: ignore[misc]
                if hit:
                    normal = vec(hit.normal1)
                    shoves[body] = normal * max(glm.dot(way, normal), 0) * (1 - hit.time_of_impact)
        return self._slide(at, sum(shoves.values(), glm.dvec3()), self._only(lambda other: other not in shoves), [])

    def _movers_near(self, x: float, y: float, z: float) -> dict[Body, None]:
        found: dict[Body, None] = {}

        def note(handle: rapier.ColliderHandle) -> bool:
            if (body := self.around.parts[handle].body) and body in self.around.sweeps:
                found[body] = None
            return len(found) < _MOST_PUSHERS

        if self.around.may_sweep_near(x, y, z, self.half_height + self.radius + _PUSH_REACH):
            at = glm.dvec3(x, y, z)
            reach = glm.dvec3(self.radius, self.half_height + self.radius, self.radius) + _PUSH_REACH
            box = rapier.Aabb(xyz(at - reach), xyz(at + reach))
            self._tree.intersect_aabb_conservative(box, note, self.filter)
        return found

    def _only(self, wanted: Callable[[Body | None], bool]) -> rapier.QueryFilter:
        def accepts(handle: rapier.ColliderHandle, _: object) -> bool:
            part = self.around.parts[handle]
            if part.body and part.body.is_held_by(self.body):
                return False
            return wanted(part.body) and not (is_ghost and part.standing is Standing.GHOST)

        is_ghost = self.capsule is not None and self.capsule.standing is Standing.GHOST
        return self.filter.predicate(accepts)
