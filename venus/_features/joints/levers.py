"""Drives a hinge whose bodies' mass is off its axis.

Rapier's motor reckons with a body's inertia about its own centre, so at the end of an arm it has a hundredth of its
strength. A second joint pushes along a line instead, where that puts no load on the hinge: at the centre of percussion.
"""

import rapier3d as rapier
from pyglm import glm

from venus._base.clock import FIXED_RATE
from venus._features.joints.constraints import (
    Axis,
    drive,
    frame_of,
    frame_of_body,
    isometry,
    turn_of,
    turning_speed,
    vec,
)
from venus._features.joints.records import Frame, Joint, Tie, X, turn_to

# Of a motor's strength. One that would keep more needs no lever.
_ENOUGH = 0.9


def is_needed(tie: Tie) -> bool:
    pivot = frame_of_body(tie.own).of_child(tie.own_end)
    return _push(tie, pivot)[1] < _ENOUGH


def aim(data: rapier.GenericJoint, joint: Joint, tie: Tie) -> None:
    """For the next step."""
    values, own = joint.values, frame_of_body(tie.own)
    pivot = own.of_child(tie.own_end)
    push, axis = _push(tie, pivot)[0], pivot.turn * X
    if not 1e-6 < (strength := glm.length(push)) < 1e6:
        push, strength = pivot.turn * glm.dvec3(0, 1, 0), 1
    spin = vec(tie.own.rigid.angvel) - (vec(tie.other.rigid.angvel) if tie.other else glm.dvec3())
    midway = glm.angleAxis(glm.dot(spin, axis) / FIXED_RATE / 2, axis)
    line = Frame(pivot.place + glm.cross(push, axis) / strength**2, midway * turn_to(push))
    data.local_frame1 = isometry(line.seen_from(frame_of_body(tie.other)))
    data.local_frame2, tie.line = isometry(line.seen_from(own)), None
    drive(data, Axis.LIN_X, turning_speed(joint), values["motor_force"], arm=1 / strength)


def carry_on(data: rapier.GenericJoint, joint: Joint, tie: Tie, turned: float) -> None:
    """As `aim`, after a step in which it turned so far. If only its own body moves, the line just turns with that."""
    if tie.other and tie.other.simulated:
        aim(data, joint, tie)
        return
    line = tie.line = tie.line or frame_of(data.local_frame2).seen_from(tie.own_end)
    turn = tie.far_end.turn * glm.angleAxis(joint.angle + turned / 2, X)
    data.local_frame1 = isometry(Frame(tie.far_end.place + turn * line.place, turn * line.turn))
    if joint.limits:
        drive(data, Axis.LIN_X, turning_speed(joint), joint.values["motor_force"], max(glm.length(line.place), 1e-6))


def _push(tie: Tie, pivot: Frame) -> tuple[glm.dvec3, float]:
    """The force at the pivot with which a unit of torque does not strain it, and the share that it keeps without."""
    axis, yielding, pull, turning = pivot.turn * X, glm.dmat3x3(0), glm.dvec3(), 0.0
    for body in tie.moving:
        mass, frame = body.rigid.mass_properties, frame_of_body(body)
        principal = glm.conjugate(frame.turn * turn_of(mass.principal_inertia_local_frame)) * axis
        is_upright = body.values.get("lock_rotation", True)
        ease = 0 if is_upright else glm.length2(principal * vec(mass.inv_principal_inertia_sqrt))
        tangent = glm.cross(axis, pivot.place - frame.place - frame.turn * vec(mass.local_com))
        yielding += glm.dmat3x3(mass.inv_mass) + glm.dmat3x3(glm.outerProduct(tangent, tangent * ease))
        pull, turning = pull + tangent * ease, turning + ease
    if not (turning > 0 and glm.determinant(yielding) > 0):
        return glm.dvec3(), 1
    push = -(glm.inverse(yielding) * pull)
    return push, 1 + glm.dot(push, pull) / turning
