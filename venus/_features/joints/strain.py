"""The force on a joint, as a mean over a step.

Rapier tells only that of a step's last part, by when a blow has been absorbed. So where a body's joints are all that
can explain its change of momentum, that is used too.
"""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import rapier3d as rapier
from pyglm import glm

from venus._base.clock import FIXED_RATE
from venus._features.joints.constraints import SUBSTEPS_A_SECOND, Axis, frame_of_body, length_of, vec
from venus._features.joints.records import TETHERS, Joint, Tie
from venus._features.joints.surroundings import Body
from venus._scene import space

_TAUT = 0.99


class Strain(NamedTuple):
    force: float
    impulse: glm.dvec3
    """What it gave to its own body, if that is known; else zero."""


class Gauge:
    def __init__(self, ties: Mapping[Body, Collection[Joint]]) -> None:
        self._ties = ties
        self._momenta: dict[Body, glm.dvec3] = {}
        """What the velocity and the scripts' forces of each would come to in this step, if they are not zero."""

    def before_step(self, joints: Collection[Joint]) -> None:
        self._momenta = {
            body: vec(body.rigid.linvel) * body.values["mass"] + vec(body.rigid.user_force) / FIXED_RATE
            for joint in joints
            if joint.tie
            for body in joint.tie.moving
            if not body.rigid.is_sleeping
        }

    def measure(self, world: rapier.PhysicsWorld, joint: Joint, tie: Tie) -> Strain:
        told = _told(world.impulse_joints[tie.handle])
        if joint.kind in TETHERS and not _is_taut_rope(joint, tie):
            return Strain(told, glm.dvec3())
        for body in tie.moving:
            joints = self._ties[body]
            if body.kind == "dynamic" and (len(joints) == 1 or all(map(_holds_one, joints))):
                impulse, doubt = self._unexplained(world, body)
                size = glm.length(impulse)
                least = max(size - doubt, 0) / len(joints)
                if least * FIXED_RATE > told or not (doubt or len(joints) > 1):
                    share = least / size if size else 0
                    return Strain(least * FIXED_RATE, impulse * (share if body is tie.own else -share))
        return Strain(told, glm.dvec3())

    def _unexplained(self, world: rapier.PhysicsWorld, body: Body) -> tuple[glm.dvec3, float]:
        """The impulse that it got from its joints and from friction, and the most that friction can have given."""
        values, doubt = body.values, 0.0
        velocity = vec(body.rigid.linvel) * (1 + values["linear_damping"] / FIXED_RATE)
        fall = vec(world.gravity) * (values["gravity_scale"] / FIXED_RATE)
        impulse = (velocity - fall) * values["mass"] - self._momenta.get(body, glm.dvec3())
        for part in body.parts:
            for pair in world.narrow_phase.contact_pairs_with(part.handle):
                if size := pair.total_impulse_magnitude():
                    impulse += vec(pair.total_impulse()) * (1 if pair.collider1 == part.handle else -1)
                    grips = world.colliders[pair.collider1].friction * world.colliders[pair.collider2].friction
                    doubt += size * math.sqrt(grips)
        return impulse, doubt


def give_back(tie: Tie, strain: Strain, strength: float) -> None:
    """What a joint took from its bodies beyond its strength, so that a blow carries on through it."""
    excess = strain.impulse * (1 - strength / strain.force)
    for body in tie.moving:
        body.rigid.apply_impulse(space.xyz(-excess if body is tie.own else excess))


def _told(joint: rapier.ImpulseJoint) -> float:
    x, y, z, *_ = joint.impulses
    data = joint.data
    along = [each.impulse for each in (data.limits(Axis.LIN_X), data.motor(Axis.LIN_X)) if each]
    return math.hypot(x + sum(along), y, z) * SUBSTEPS_A_SECOND


def _holds_one(joint: Joint) -> bool:
    """Whether it holds one body firmly to something that does not give."""
    return bool(joint.tie and len(joint.tie.moving) == 1 and joint.kind in ("fixed", "hinge", "ball"))


def _is_taut_rope(joint: Joint, tie: Tie) -> bool:
    own, far = frame_of_body(tie.own).of_child(tie.own_end), frame_of_body(tie.other).of_child(tie.far_end)
    return joint.kind == "rope" and glm.distance(own.place, far.place) >= _TAUT * length_of(joint)
