"""Rapier's joint for a component's fields. Its first body is the other one, so that its values grow as ours do."""

import math
from typing import Any

import rapier3d as rapier
from pyglm import glm

from venus._base.clock import FIXED_RATE
from venus._features.joints.components import STRONGEST
from venus._features.joints.records import Frame, Joint, Tie, bounded
from venus._features.joints.surroundings import Body
from venus._scene.columns import Component
from venus._scene.space import xyz, xyzw

Axis, Mask = rapier.JointAxis, rapier.JointAxesMask

SUBSTEPS_A_SECOND = FIXED_RATE * rapier.IntegrationParameters().num_solver_iterations
_LOCKED = {
    "fixed": Mask.LOCKED_FIXED_AXES,
    "hinge": Mask.LOCKED_REVOLUTE_AXES,
    "ball": Mask.LOCKED_SPHERICAL_AXES,
    "slider": Mask.LOCKED_PRISMATIC_AXES,
}
# So high a gain leaves a motor's force as all that limits it.
_GAIN = 1e7
_SHORTEST_ROPE = 0.001
_WINDOW, _NOTCH = math.radians(150), math.radians(30)


def vec(vector: Any) -> glm.dvec3:
    return glm.dvec3(*vector.to_tuple())


def turn_of(rotation: rapier.Rotation3) -> glm.dquat:
    x, y, z, w = rotation.quaternion
    return glm.dquat(w, x, y, z)


def frame_of(source: rapier.RigidBody | rapier.Isometry3) -> Frame:
    return Frame(vec(source.translation), turn_of(source.rotation))


def frame_of_body(body: Body | None) -> Frame:
    return frame_of(body.rigid) if body else Frame(glm.dvec3(), glm.dquat())


def isometry(frame: Frame) -> rapier.Isometry3:
    return rapier.Isometry3(xyz(bounded(frame.place)), xyzw(frame.turn))


def has_motor(values: Component) -> bool:
    force = values["motor_force"]
    return values["kind"] in ("hinge", "slider") and bool(values["motor_speed"] if force is None else force)


def drive(data: rapier.GenericJoint, axis: rapier.JointAxis, speed: float, force: float | None, arm: float = 1) -> None:
    data.set_motor_velocity(axis, speed * arm, _GAIN)
    data.set_motor_max_force(axis, (STRONGEST if force is None else force) / arm)


def turning_speed(joint: Joint) -> float:
    """A hinge's motor's in the next step. It stops at a limit, which Rapier would let it strain past."""
    speed = math.radians(joint.values["motor_speed"])
    if limits := joint.values["limits"]:
        low, high = ((math.radians(each) - joint.angle) * FIXED_RATE for each in limits)
        return min(max(speed, min(low, 0)), max(high, 0))
    return speed


def length_of(joint: Joint) -> float:
    assert joint.making
    length: float | None = joint.values["length"]
    return joint.making.distance if length is None else length


def unjoined(locked: rapier.JointAxesMask) -> rapier.GenericJoint:
    data = rapier.GenericJoint(locked)
    data.contacts_enabled = False
    return data


def describe(joint: Joint, tie: Tie) -> rapier.GenericJoint:
    values = joint.values
    kind, limits = values["kind"], values["limits"]
    data = unjoined(_LOCKED.get(kind, Mask.empty()))
    data.local_frame1, data.local_frame2 = isometry(tie.far_end), isometry(tie.own_end)
    if kind == "hinge":
        if limits:
            data.set_limits(Axis.ANG_X, *window(limits, joint.angle))
        if has_motor(values) and not tie.lever:
            drive(data, Axis.ANG_X, turning_speed(joint), values["motor_force"])
    elif kind == "slider":
        if limits:
            data.set_limits(Axis.LIN_X, *limits)
        if has_motor(values):
            drive(data, Axis.LIN_X, values["motor_speed"], values["motor_force"])
    elif kind == "rope":
        data.coupled_axes = Mask.LIN_AXES
        data.set_limits(Axis.LIN_X, 0, max(length_of(joint), _SHORTEST_ROPE))
    elif kind == "spring" and (values["stiffness"] or values["damping"]):
        # Rapier's way of solving a spring damps it by this much already.
        damping = max(values["damping"] - values["stiffness"] / SUBSTEPS_A_SECOND, 0)
        data.coupled_axes = Mask.LIN_AXES
        data.set_motor_model(Axis.LIN_X, rapier.MotorModel.FORCE_BASED)
        data.set_motor_position(Axis.LIN_X, length_of(joint), max(values["stiffness"], 1e-9), damping)
    return data


def window(limits: tuple[float, float], angle: float) -> tuple[float, float]:
    """Rapier knows an angle only within a turn, so it is given the part of the limits that is near."""
    middle = notch(angle) * _NOTCH
    low, high = (min(max(math.radians(each), middle - _WINDOW), middle + _WINDOW) for each in limits)
    turns = round((low + high) / 2 / math.tau) * math.tau
    return low - turns, high - turns


def notch(angle: float) -> int:
    """The window moves when this changes."""
    return round(angle / _NOTCH)
