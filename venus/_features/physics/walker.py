"""The dynamic character: a body that the solver moves, whose velocity is steered before each step."""

from collections.abc import Iterator

from pyglm import glm

from venus._features.physics.character import THINNER, Character, Ground, Surroundings
from venus._features.physics.commands import Commands
from venus._features.physics.components import FASTEST
from venus._features.physics.contacts import TOUCHING
from venus._features.physics.records import UP, Body, vec, xyz
from venus._scene.fields import shortened

# How quickly it recovers from a push, in m/s². Times its mass, that is also how hard it can push.
_GRIP = 30.0
_NEAR = 0.03
# From this speed away from the ground, a push has thrown it.
_THROWN = 1.0


class Walker(Character):
    def __init__(self, body: Body, commands: Commands, around: Surroundings) -> None:
        super().__init__(body, commands, around)
        self.aim = glm.dvec3()
        """The level velocity that it was last steered towards."""
        self.steered = glm.dvec3()
        """The velocity that it went into the step with."""
        self.floor = glm.dvec3()
        """The velocity of the ground that it last stood on."""
        self.sticks = False

    def before_step(self) -> None:
        rigid, dt, ground, commands = self.body.rigid, self.around.dt, self.ground, self.commands
        velocity = vec(rigid.linvel)
        if ground:
            self.floor = shortened(self._velocity_of(ground), FASTEST)
        aim = _level(self._off_steep_slopes(glm.dvec3(*commands.move)) + self.floor)

        # A new order takes effect at once; only what a push or a wall has made of the old one takes time to fade.
        level = _level(velocity)
        drift = min(level - self.aim, level - aim, key=glm.length)
        if ground or not any(normal.y > 0.05 for normal in self.surfaces):  # It has no grip on a steep slope.
            drift -= shortened(drift, _GRIP * dt)
        self.aim, steered = aim, aim + drift
        jump = commands.jump
        self.sticks = ground is not None and jump is None
        if jump is not None:
            steered.y = jump + (max(self.floor.y, 0) if ground else 0)
            commands.end_jump()
        elif ground:
            steered.y = self.floor.y - glm.dot(_level(steered - self.floor), ground.normal) / ground.normal.y
            steered.y -= max((ground.gap or 0) - TOUCHING, 0) / dt
        else:
            steered.y = velocity.y

        # On the ground its weight acts along the normal, so that it does not slide down a slope.
        rigid.gravity_scale = 0 if self.sticks else 1
        if ground and self.sticks:
            steered += ground.normal * glm.dot(vec(self.around.world.gravity), ground.normal) * dt
        self.steered = shortened(steered, FASTEST)
        rigid.linvel = xyz(self.steered)  # type: ignore[assignment]

    def after_step(self) -> None:
        rigid = self.body.rigid
        velocity = vec(rigid.linvel)
        ground, at = self.ground, rigid.translation.to_tuple()
        if ground and self.sticks and (found := self.same_ground(*at, xyz(ground.normal), TOUCHING)):
            ground = Ground(found[0], ground.normal, found[1] / ground.normal.y)
        else:
            # It keeps to the ground over a crest and on the way down a slope.
            stride = glm.length(_level(velocity - self.floor)) * self.around.dt
            ground = self.feel_ground(vec(rigid.translation), _NEAR + min(2 * stride, self.radius) * self.sticks)
        if ground and self.sticks and (ground.gap or 0) > TOUCHING:
            ground = self._slope_touched() or ground
        if ground:
            floor = self._velocity_of(ground)
            leaving = glm.dot(velocity - floor, ground.normal)
            if self.sticks:
                leaves = leaving > _THROWN and glm.dot(velocity - self.steered, ground.normal) > _THROWN
                leaves = leaves and not self._ran_up_a_slope()
            else:
                leaves = leaving > 0.1 and velocity.y - floor.y > 0.1 and not self._is_held_up()
            ground = None if leaves else ground
        self.stand_on(ground)
        self._feel_walls()

    def _velocity_of(self, ground: Ground) -> glm.dvec3:
        body = ground.part.body
        return self.around.carried(body, vec(self.body.rigid.translation)) / self.around.dt if body else glm.dvec3()

    def _slope_touched(self) -> Ground | None:
        """At the foot of a slope the floor is felt first, and closing the gap to it would hold the walker back."""
        foot = vec(self.body.rigid.translation) - UP * self.half_height
        for normal, _, push in self._contacts():
            if push > 0 and self.is_walkable(normal):
                touch = self.feel(self._ball, foot, -normal, (1 - THINNER) * self.radius + TOUCHING)
                if touch and self.is_walkable(touch.normal):
                    return Ground(touch.part, touch.normal, 0)
        return None

    def _is_held_up(self) -> bool:
        return any(push > 0 and self.is_walkable(normal) for normal, _, push in self._contacts())

    def _ran_up_a_slope(self) -> bool:
        """Meeting one at speed turns its velocity upwards, which is not a throw."""
        return any(
            push > 0 and normal.y > 0.05 and glm.dot(normal, self.steered - self.floor) < -_THROWN
            for normal, _, push in self._contacts()
        )

    def _off_steep_slopes(self, move: glm.dvec3) -> glm.dvec3:
        """With no friction, pushing on one would climb it."""
        for normal in self.surfaces:
            if normal.y > 0.05:
                outward = glm.normalize(_level(normal))
                move = move - outward * min(glm.dot(move, outward), 0)
        return move

    def _feel_walls(self) -> None:
        walls = [
            (normal, push)
            for normal, point, push in self._contacts(steep=True)
            if not (self.ground and self.top_of_edge(point, normal))
        ]
        self.touch([normal for normal, push in walls if push > 0], [normal for normal, _ in walls])

    def _contacts(self, steep: bool = False) -> Iterator[tuple[glm.dvec3, glm.dvec3, float]]:
        """The normal, point and impulse of each in the last step, or of just those that are too steep to walk on."""
        assert self.capsule
        world, handle = self.around.world, self.capsule.handle
        for pair in world.narrow_phase.contact_pairs_with(handle):
            first = pair.collider1 == handle
            for manifold in pair.manifolds if pair.has_any_active_contact else ():
                data = manifold.data
                normal = -vec(data.normal) if first else vec(data.normal)
                for contact in () if steep and self.is_walkable(normal) else data.solver_contacts[:1]:
                    point = vec(data.solver_contact_world_points(contact, world.rigid_bodies)[first])
                    yield normal, point, sum([each.impulse for each in manifold.points])


def _level(vector: glm.dvec3) -> glm.dvec3:
    return glm.dvec3(vector.x, 0.0, vector.z)
