"""Keeps Rapier's joints in line with their components, and sees to them in each step."""

import math
from collections.abc import Iterator, Sequence
from operator import attrgetter

import rapier3d as rapier

from venus._features.joints import levers
from venus._features.joints.constraints import (
    Axis,
    Mask,
    describe,
    drive,
    frame_of,
    has_motor,
    notch,
    turn_of,
    turning_speed,
    unjoined,
    window,
)
from venus._features.joints.records import QUARTER, Joint, Tie, angle_near, ends, pose, value_of
from venus._features.joints.strain import Gauge, Strain, give_back
from venus._features.joints.surroundings import Body, Mounts
from venus._scene.store import Store

# In degrees or metres. A motor that is this near to the limit that it drives at lets its bodies sleep.
_ARRIVED = 1e-3
# Radians a step, and metres a second.
_STILL, _CREEP = 1e-6, 0.002
_INDEX = attrgetter("tie.handle.index")


class Ties:
    """For one of Rapier's worlds."""

    def __init__(self, mounts: Mounts, store: Store) -> None:
        self.world, self._mounts, self._store = mounts.world, mounts, store
        self._set = self.world.impulse_joints
        self._by_body: dict[Body, dict[Joint, None]] = {}
        self._breakable: dict[Joint, None] = {}
        self._gauge = Gauge(self._by_body)

    def tie(self, joint: Joint, own: Body, other: Body | None) -> None:
        """Makes it, or brings it up to date."""
        assert joint.making
        tie, store = joint.tie, self._store
        if tie and not (tie.own is own and tie.other is other and tie.handle in self._set):
            self.untie(joint)
            tie = None
        own_end, far_end = ends(store, joint, joint.making)
        joint.angle = angle_near(joint.angle, own_end.turn, far_end.turn) if joint.values["kind"] == "hinge" else 0
        own_end = own_end.seen_from(pose(store, own.node)[0])
        far_end = far_end.seen_from(pose(store, other.node if other else None)[0])
        first = other.handle if other else self._mounts.ground()
        if tie:
            tie.own_end, tie.far_end = own_end, far_end
        else:
            tie = Tie(self._set.insert(first, own.handle, unjoined(Mask.empty()), True), own, other, own_end, far_end)
        needs_lever = joint.values["kind"] == "hinge" and has_motor(joint.values)
        for body in tie.moving if needs_lever else ():  # Only a step would take in a change of its colliders.
            body.rigid.recompute_mass_properties_from_colliders(self.world.colliders)
        if needs_lever and levers.is_needed(tie):
            tie.lever = tie.lever or self._set.insert(first, own.handle, unjoined(Mask.empty()), True)
            levers.aim(self._set[tie.lever].data, joint, tie)
        elif tie.lever:
            self._set.remove(tie.lever, True)
            tie.lever = None
        self._set[tie.handle].data = data = describe(joint, tie)
        # Rounded as Rapier has them, which is how a restore finds them.
        tie.own_end, tie.far_end = frame_of(data.local_frame2), frame_of(data.local_frame1)
        self._enrol(joint, tie)
        for body in tie.moving:
            body.rigid.wake_up()

    def adopt(self, joint: Joint, handle: rapier.ImpulseJointHandle, lever: rapier.ImpulseJointHandle | None) -> None:
        """One that came with a snapshot, unless its body has gone and taken it along."""
        found = self._set.get(handle)
        if found and (own := self._mounts.body_at(found.body2)) and joint.making:
            own_end, far_end = frame_of(found.data.local_frame2), frame_of(found.data.local_frame1)
            lever = lever if lever and lever in self._set else None
            self._enrol(joint, Tie(handle, own, self._mounts.body_at(found.body1), own_end, far_end, lever))

    def drop_strays(self) -> None:
        """Those of a snapshot that no joint has adopted."""
        ties = [joint.tie for joints in self._by_body.values() for joint in joints if joint.tie]
        known = {handle for tie in ties for handle in (tie.handle, tie.lever)}
        for handle in [handle for handle, _ in self._set if handle not in known]:
            self._set.remove(handle, True)

    def untie(self, joint: Joint) -> None:
        if not (tie := joint.tie):
            return
        for handle in (tie.handle, tie.lever):
            if handle and handle in self._set:
                self._set.remove(handle, True)
        for body in tie.moving:
            del self._by_body[body][joint]
            if not self._by_body[body]:
                del self._by_body[body]
        self._breakable.pop(joint, None)
        joint.tie = None

    def before_step(self) -> None:
        if self._breakable:
            self._gauge.before_step(self._breakable)

    def after_step(self, awake: Sequence[Body]) -> list[Joint]:
        """Gives those that have broken."""
        moved = {joint: None for joints in map(self._by_body.get, awake) if joints for joint in joints}
        # Rapier's state holds the order in which it was changed, and a restore does not keep that of `_by_body`.
        broken = list(self._watch(sorted([joint for joint in moved if joint.is_watched], key=_INDEX)))
        for joint, tie, strain in broken:
            give_back(tie, strain, joint.values["break_force"])
            self.untie(joint)
        return [joint for joint, _, _ in broken]

    def _enrol(self, joint: Joint, tie: Tie) -> None:
        values, joint.tie = joint.values, tie
        for body in tie.moving:
            self._by_body.setdefault(body, {})[joint] = None
        if values["break_force"]:
            self._breakable[joint] = None
        else:
            self._breakable.pop(joint, None)
        joint.kind, joint.limits, is_driven = values["kind"], values["limits"], has_motor(values)
        joint.speed = values["motor_speed"] if is_driven else 0
        joint.is_watched = joint.kind in ("hinge", "spring") or is_driven or joint in self._breakable

    def _watch(self, joints: list[Joint]) -> Iterator[tuple[Joint, Tie, Strain]]:
        for joint in joints:
            tie = joint.tie
            assert tie
            if joint in self._breakable:
                strain = self._gauge.measure(self.world, joint, tie)
                if joint.values["break_force"] < strain.force < math.inf:
                    yield joint, tie, strain
            if joint.kind == "hinge":
                self._follow_angle(joint, tie)
            if _is_settling(tie) if joint.kind == "spring" else joint.speed and self._is_driving(joint):
                for body in tie.moving:  # So slow a move would count as rest.
                    body.rigid.wake_up()

    def _follow_angle(self, joint: Joint, tie: Tie) -> None:
        far = turn_of(tie.other.rigid.rotation) * tie.far_end.turn if tie.other else tie.far_end.turn
        before, limits = joint.angle, joint.limits
        joint.angle = angle_near(before, turn_of(tie.own.rigid.rotation) * tie.own_end.turn, far)
        if round(joint.angle / QUARTER) != round(before / QUARTER):
            joint.values.columns.stamp(joint.values, self._store.epoch)
        if limits and notch(joint.angle) != notch(before):
            self._set[tie.handle].data.set_limits(Axis.ANG_X, *window(limits, joint.angle))
        if not (tie.lever or (limits and joint.speed)):
            return
        if abs(joint.angle - before) < _STILL and not (joint.speed and self._is_driving(joint)):
            return  # Any change to a joint wakes its bodies.
        if tie.lever:
            levers.carry_on(self._set[tie.lever].data, joint, tie, joint.angle - before)
        else:
            drive(self._set[tie.handle].data, Axis.ANG_X, turning_speed(joint), joint.values["motor_force"])

    def _is_driving(self, joint: Joint) -> bool:
        """For one whose motor has a speed."""
        if not (limits := joint.limits):
            return True
        value = math.degrees(joint.angle) if joint.kind == "hinge" else value_of(self._store, joint)
        return value < limits[1] - _ARRIVED if joint.speed > 0 else value > limits[0] + _ARRIVED


def _is_settling(tie: Tie) -> bool:
    return any(body.rigid.linvel.norm() > _CREEP for body in tie.moving)
