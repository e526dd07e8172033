"""The life of joints: when each is made, rests, comes back and breaks."""

from collections import Counter
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, cast

import rapier3d as rapier
from pyglm import glm

from venus._base.errors import Refusal
from venus._features.joints.components import JOINT, NEEDS_BODY, REMAKING, RIGID_BODY
from venus._features.joints.records import QUARTER, Frame, Joint, Making, make
from venus._features.joints.state import JointState, MakingState
from venus._features.joints.surroundings import Body, Mounts
from venus._features.joints.ties import Ties
from venus._scene import space
from venus._scene.columns import Component
from venus._scene.graph import Graph
from venus._scene.node import Node

_ORDER = attrgetter("order")


class JointSystem:
    def __init__(
        self, graph: Graph, mounts: Mounts, broken: list[Component], warn: Callable[[Node, str], None]
    ) -> None:
        self.joints: dict[Component, Joint] = {}
        self._graph, self._mounts, self._broken, self._warn = graph, mounts, broken, warn
        self._due: dict[Joint, None] = {}
        self._by_node: dict[Node, Counter[Joint]] = {}
        self._ties: Ties | None = None

    def add(self, values: Component) -> None:
        joint = self.joints[values] = Joint(values)
        self._follow(joint, values.node, 1)
        self._due[joint], self._mounts.rider = None, self
        self._mounts.mark(values.node)

    def change(self, values: Component, field: str) -> None:
        joint = self.joints[values]
        self._due[joint] = None
        if field in REMAKING and not (joint.making and values.node in self._graph.remote):
            self._untie(joint)
            joint.making, joint.angle = None, 0
        if field == "to":
            self._aim(joint, None)
            joint.had_body = joint.is_orphan = False

    def remove(self, values: Component) -> None:
        joint = self.joints.pop(values)
        self._untie(joint)
        self._aim(joint, None)
        self._follow(joint, values.node, -1)
        self._due.pop(joint, None)
        if not self.joints:
            self._mounts.rider = None

    def origin_of(self, values: Component) -> list[float] | None:
        """What its value is measured from. A copy cannot tell that from where it finds its objects."""
        if not (making := (joint := self.joints[values]).making):
            return None
        saved = _saved(making)
        return [*saved.turn, *saved.far_place, *saved.far_turn, saved.distance, round(joint.angle / QUARTER)]

    def put_origin(self, values: Component, origin: list[Any]) -> None:
        if len(origin) != 13 or not all(type(each) in (int, float) and abs(each) <= 1e15 for each in origin):
            raise Refusal("a joint is damaged")
        turn, place, far = (cast(Any, tuple(origin[at:end])) for at, end in ((0, 4), (4, 7), (7, 11)))
        joint = self.joints[values]
        self._due[joint] = None
        joint.making, joint.angle = _loaded(MakingState(turn, place, far, abs(origin[11]))), origin[12] * QUARTER

    def settle(self) -> None:
        mounts = self._mounts
        if not self._ties or self._ties.world is not mounts.world:
            self._ties = Ties(mounts, self._graph.store)
            for joint in self.joints.values():
                joint.tie = self._due[joint] = None
            for node in [node for node in mounts.pinned if not node.doomed]:
                mounts.mark(node)
        for joint in sorted(self._due, key=_ORDER):
            link = joint.values["to"]
            if link and link.target and not joint.target:
                self._aim(joint, link.target)
                mounts.mark(link.target)
        mounts.update()
        if mounts.disturbed or self._due:
            due, self._due = self._pending(), {}
            mounts.disturbed.clear()
            for joint in sorted(due, key=_ORDER):
                self._settle(joint, self._ties)

    def before_step(self, any_switched: bool) -> None:
        assert self._ties
        for joint in sorted(self.joints.values(), key=_ORDER) if any_switched else ():
            if joint.making and not (joint.tie and _are_enabled(joint.tie.own, joint.tie.other)):
                self._settle(joint, self._ties)
        self._ties.before_step()

    def after_step(self, awake: Sequence[Body]) -> None:
        assert self._ties
        self._broken += [joint.values for joint in self._ties.after_step(awake)]

    def capture(self) -> list[JointState]:
        due, saved = self._pending(), []
        for joint in sorted(self.joints.values(), key=_ORDER):
            node, making = joint.values.node, joint.making
            tie = joint.tie if joint.tie and self._is_current(joint) else None
            saved.append(
                JointState(
                    node.slot,
                    node.all_of(JOINT).index(joint.values),
                    joint in due or tie is not joint.tie,
                    bool(joint.target and not joint.target.doomed),
                    joint.had_body,
                    _has_lost_object(joint),
                    making and _saved(making),
                    float(joint.angle),
                    [(each.index, each.generation) for each in (tie.handle, tie.lever) if each] if tie else [],
                )
            )
        return saved

    def restore(self, saved: list[JointState]) -> None:
        self._mounts.disturbed.clear()
        ties = self._ties = Ties(self._mounts, self._graph.store) if self._mounts.is_resumed else None
        for each in saved:
            found = self._graph.saved_nodes([each.slot])[0].all_of(JOINT)[each.index : each.index + 1]
            if not found or (joint := self.joints[found[0]]).making:
                raise Refusal("it is damaged: it has the state of a joint that it does not have")
            joint.had_body, joint.is_orphan, joint.angle = each.had_body, each.is_orphan, each.angle
            joint.making = _loaded(each.making) if each.making else None
            if each.is_following and (link := joint.values["to"]):
                self._aim(joint, link.target)
            if not each.is_due:
                self._due.pop(joint, None)
            if ties and each.handles:
                handle, *lever = (rapier.ImpulseJointHandle(*numbers) for numbers in each.handles)
                ties.adopt(joint, handle, lever[0] if lever else None)
        if ties:
            ties.drop_strays()

    def _pending(self) -> dict[Joint, None]:
        return self._due | {joint: None for node in self._mounts.disturbed for joint in self._by_node.get(node, ())}

    def _settle(self, joint: Joint, ties: Ties) -> None:
        mounts, node, target = self._mounts, joint.values.node, joint.target
        own, other = mounts.body_of(node), mounts.body_of(target) if target else None
        has_body = bool(target and mounts.declares_body(target))
        if _has_lost_object(joint) or (joint.had_body and not has_body):
            self._broken.append(joint.values)
        elif not self._graph.is_live(node) or (joint.values["to"] and not other):
            joint.had_body = has_body
        elif not own or own.node is not node or not node.component(self._graph.types[RIGID_BODY]):
            self._warn(node, f"{NEEDS_BODY}, so it does nothing")
        elif own is other:
            self._warn(node, "its joint is to a part of its own body, so it does nothing")
        else:
            joint.had_body = has_body
            if not joint.making:
                joint.making = make(self._graph.store, joint)
                joint.values.columns.stamp(joint.values, self._graph.store.epoch)
            if (own.simulated or (other and other.simulated)) and _are_enabled(own, other):
                ties.tie(joint, own, other)
                return
        ties.untie(joint)

    def _is_current(self, joint: Joint) -> bool:
        """Whether Rapier still has its tie."""
        ties, tie = self._ties, joint.tie
        return bool(ties and tie and ties.world is self._mounts.world and tie.handle in ties.world.impulse_joints)

    def _untie(self, joint: Joint) -> None:
        if self._ties:
            self._ties.untie(joint)

    def _aim(self, joint: Joint, target: Node | None) -> None:
        before, joint.target = joint.target, target
        for node, change in ((target, 1), (before, -1)):
            if node:
                self._follow(joint, node, change)
                _count(self._mounts.pinned, node, change)
        if before and not before.doomed and before not in self._mounts.pinned:
            self._mounts.mark(before)

    def _follow(self, joint: Joint, node: Node, change: int) -> None:
        _count(self._mounts.followed, node, change)
        _count(self._by_node.setdefault(node, Counter()), joint, change)
        if not self._by_node[node]:
            del self._by_node[node]
            self._mounts.disturbed.pop(node, None)


def _count(counter: Counter[Any], key: object, change: int) -> None:
    counter[key] += change
    if not counter[key]:
        del counter[key]


def _are_enabled(own: Body, other: Body | None) -> bool:
    """Rapier can panic over a joint to a body that is not."""
    return own.rigid.is_enabled and (other is None or other.rigid.is_enabled)


def _has_lost_object(joint: Joint) -> bool:
    link = joint.values["to"]
    return joint.is_orphan or bool(link and link.node and link.node.doomed)


def _saved(making: Making) -> MakingState:
    (place, far), turn = making.far_end, making.turn
    return MakingState(
        (turn.w, turn.x, turn.y, turn.z), space.xyz(place), (far.w, far.x, far.y, far.z), float(making.distance)
    )


def _loaded(saved: MakingState) -> Making:
    turn, far = glm.dquat(*saved.turn), glm.dquat(*saved.far_turn)
    if max(abs(glm.length(turn) - 1), abs(glm.length(far) - 1)) > 0.01:
        raise Refusal("it is damaged: a joint's rotation is none")
    return Making(turn, Frame(glm.dvec3(*saved.far_place), far), saved.distance)
