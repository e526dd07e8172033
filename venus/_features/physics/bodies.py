"""Keeps Rapier's bodies in line with the components that they come from."""

import math

import rapier3d as rapier
from pyglm import glm

from venus._features.physics.components import CAPSULES, CHARACTER, CONTROLLER, RIGID_BODY
from venus._features.physics.records import Body, Pose, vec, xyz
from venus._scene.columns import Columns, Component
from venus._scene.component_type import ComponentType
from venus._scene.node import Node
from venus._scene.space import xyzw

_BUILDERS = {
    "dynamic": rapier.RigidBody.dynamic,
    "kinematic": rapier.RigidBody.kinematic_position_based,
    "static": rapier.RigidBody.fixed,
    CONTROLLER.name: rapier.RigidBody.kinematic_position_based,
    CHARACTER.name: rapier.RigidBody.dynamic,
}
SIMULATED = ("dynamic", CHARACTER.name)
RADIANS = math.pi / 180
_RESTING = rapier.RigidBodyActivation.active()
_USUAL_GRAVITY = 9.81


def declared(node: Node) -> tuple[str, Component | None]:
    """The kind of body that an object asks for, and the component that does."""
    for each in node.components:
        if each.kind.group == RIGID_BODY.group:
            return each["kind"] if each.kind is RIGID_BODY else each.kind.name, each
    return "", None


def stand_in(node: Node, body: Body | None) -> Component:
    """The fields of the static body that an object gets for a joint's sake."""
    if body and body.kind == "static" and not (is_attached(body) or body.reports):
        return body.values
    return Columns(RIGID_BODY).add(node, RIGID_BODY.pack({}))


def puppet(values: Component, body: Body | None) -> Component:
    """The fields of the kinematic body that takes the place of one that another machine simulates."""
    reports = values.get("collision_events", False)
    if body and body.kind == "kinematic" and not is_attached(body) and body.reports == reports:
        return body.values
    return Columns(RIGID_BODY).add(values.node, RIGID_BODY.pack({"kind": "kinematic", "collision_events": reports}))


def component_of(kind: str) -> ComponentType:
    return CAPSULES.get(kind, RIGID_BODY)


def is_attached(body: Body) -> bool:
    """Whether its object still has the component that it was made from."""
    return body.values is body.node.component(component_of(body.kind))


def create(world: rapier.PhysicsWorld, kind: str, values: Component, pose: Pose) -> Body:
    builder = _BUILDERS[kind]().position(pose.isometry)
    if kind == CHARACTER.name:
        builder = builder.can_sleep(False).locked_axes(rapier.LockedAxes.ROTATION_LOCKED)
    handle = world.add_body(builder)
    body = Body(values.node, kind, values, handle, world.rigid_bodies[handle], kind in SIMULATED, False, pose)
    configure(world, body)
    for field in RIGID_BODY.fetched:
        push(body, field)
    return body


def configure(world: rapier.PhysicsWorld, body: Body) -> None:
    if body.kind == "dynamic":
        rigid, values = body.rigid, body.values
        rigid.gravity_scale, rigid.ccd_enabled = values["gravity_scale"], values["ccd"]
        rigid.linear_damping, rigid.angular_damping = values["linear_damping"], values["angular_damping"]
        rigid.enabled_rotations = (not values["lock_rotation"],) * 3
        if values["lock_rotation"]:
            rigid.angvel = rapier.Vec3.zeros()
        fit_sleep(body, glm.length(vec(world.gravity)))
        rigid.wake_up()


def fit_sleep(body: Body, gravity: float) -> None:
    """Rapier's thresholds allow for the tremor of resting under weight, and would stop a slow drift in mid-air."""
    if body.kind == "dynamic":
        share = min(max(gravity * abs(body.values["gravity_scale"]) / _USUAL_GRAVITY, 0.01), 1)
        activation = body.rigid.activation
        activation.linear_threshold = _RESTING.linear_threshold * share
        activation.angular_threshold = _RESTING.angular_threshold * share
        body.rigid.activation = activation


def push(body: Body, field: str) -> None:
    """One of its two velocities."""
    if body.kind == "dynamic":
        body.values.cells[body.values.start + RIGID_BODY.offsets["is_fetched"]] = False  # Rapier rounds it.
        # Rapier takes a tuple five times as fast as a vector of its own, though its stubs do not say so.
        if field == "velocity":
            body.rigid.linvel = xyz(body.values[field])  # type: ignore[assignment]
        elif not body.values["lock_rotation"]:
            body.rigid.angvel = xyz(body.values[field] * RADIANS)  # type: ignore[assignment]
        body.rigid.wake_up()


def put(target: rapier.RigidBody | rapier.Collider, pose: Pose) -> None:
    """Rapier takes the two parts four times as fast as the whole."""
    place, turn = pose
    target.translation = place.x, place.y, place.z  # type: ignore[assignment]
    target.rotation = turn.x, turn.y, turn.z, turn.w  # type: ignore[assignment]


def teleport(body: Body, pose: Pose) -> None:
    """Only what differs is set, so a body that is put where it is sleeps on."""
    rigid, place, turn = body.rigid, xyz(glm.vec3(pose.position)), xyzw(pose.rotation)  # type: ignore[arg-type]
    if place != rigid.translation.to_tuple():
        rigid.translation = place  # type: ignore[assignment]
        rigid.wake_up()
    if math.dist(turn, rigid.rotation.quaternion) > 3e-7:
        rigid.rotation = turn  # type: ignore[assignment]
        rigid.wake_up()
