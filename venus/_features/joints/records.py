"""What is kept for each joint, and the geometry that needs no simulation."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from pyglm import glm

from venus._base.limits import FARTHEST
from venus._features.joints.surroundings import Body
from venus._scene import space
from venus._scene.columns import Component
from venus._scene.fields import shortened
from venus._scene.node import Node
from venus._scene.store import Store

if TYPE_CHECKING:
    import rapier3d as rapier

X = glm.dvec3(1, 0, 0)
TETHERS = ("spring", "rope")
QUARTER = math.tau / 4
"""A copy on another machine is told a hinge's angle to the nearest of these, which settles its whole turns."""


class Frame(NamedTuple):
    """An end of a joint. Its X is the joint's axis."""

    place: glm.dvec3
    turn: glm.dquat

    def of_child(self, local: Frame) -> Frame:
        return Frame(self.place + self.turn * local.place, self.turn * local.turn)

    def seen_from(self, outer: Frame) -> Frame:
        back = glm.conjugate(outer.turn)
        return Frame(back * (self.place - outer.place), back * self.turn)


class Making(NamedTuple):
    """How its objects stood when a joint was made. It outlasts their bodies."""

    turn: glm.dquat
    """Of its own end, in its object's space."""
    far_end: Frame
    """In the other object's space, and so to be scaled with it."""
    distance: float


class Tie(Struct, eq=False):
    """A joint as Rapier has it, while both its bodies are in the simulation."""

    handle: rapier.ImpulseJointHandle
    own: Body
    other: Body | None
    own_end: Frame
    far_end: Frame
    """Each on its body."""
    lever: rapier.ImpulseJointHandle | None = None
    line: Frame | None = None
    """The lever's, as seen from its own end, once that has been read."""

    @property
    def moving(self) -> list[Body]:
        return [body for body in (self.own, self.other) if body and body.simulated]


class Joint(Struct, eq=False):
    values: Component
    target: Node | None = None
    """The other object, once it is followed."""
    had_body: bool = False
    """Whether that has had a body of its own."""
    is_orphan: bool = False
    """Whether that had been destroyed when the game was saved."""
    making: Making | None = None
    angle: float = 0
    """A hinge's as of the last step, in radians, with its whole turns."""
    tie: Tie | None = None
    kind: str = ""
    limits: tuple[float, float] | None = None
    speed: float = 0
    """Its motor's. These three are copies for each step, as of when it was last tied."""
    is_watched: bool = False
    """Whether it has work after a step in which it moved."""

    @property
    def order(self) -> tuple[int, int]:
        node = self.values.node
        return node.id, node.components.index(self.values)


def pose(store: Store, node: Node | None) -> tuple[Frame, glm.dvec3]:
    """With the scale. None is the world."""
    if node is None:
        return Frame(glm.dvec3(), glm.dquat()), glm.dvec3(1)
    place, turn, scale = space.pose(store, node.slot)
    is_sound = math.isfinite(glm.length(turn))
    return Frame(bounded(place), turn if is_sound else glm.dquat()), bounded(scale)


def bounded(vector: glm.dvec3) -> glm.dvec3:
    return shortened(vector, FARTHEST) if all(map(math.isfinite, vector)) else glm.dvec3()


def turn_to(direction: glm.dvec3) -> glm.dquat:
    """One that takes X there."""
    x = glm.normalize(direction / max(map(abs, direction)))
    y = glm.normalize(glm.cross(glm.dvec3(0, 0, 1) if abs(x.z) < 0.9 else X, x))
    return glm.quat_cast(glm.dmat3x3(x, y, glm.cross(x, y)))  # type: ignore[call-overload, return-value]


def make(store: Store, joint: Joint) -> Making:
    values = joint.values
    (own, scale), (other, stretch) = pose(store, values.node), pose(store, joint.target)
    turn = turn_to(values["axis"] * glm.dvec3(*(math.copysign(1, each) for each in scale)))
    end = own.of_child(Frame(_anchor(values, scale), turn)).seen_from(other)
    if values["kind"] in TETHERS and joint.target:
        return Making(turn, Frame(glm.dvec3(), end.turn), glm.length(end.place))
    place = glm.dvec3(*(metres / by if abs(by) > 1e-6 else 0 for metres, by in zip(end.place, stretch, strict=True)))
    return Making(turn, Frame(place, end.turn), 0)


def ends(store: Store, joint: Joint, making: Making) -> tuple[Frame, Frame]:
    """Its own and the far one, in the world."""
    (own, scale), (other, stretch) = pose(store, joint.values.node), pose(store, joint.target)
    place, turn = making.far_end
    return (
        own.of_child(Frame(_anchor(joint.values, scale), making.turn)),
        other.of_child(Frame(bounded(place * stretch), turn)),
    )


def angle_near(last: float, own: glm.dquat, far: glm.dquat) -> float:
    """From one end's rotation to the other's. Of those that are whole turns apart, it is the nearest to `last`."""
    turn = glm.conjugate(far) * own
    return last + math.remainder(2 * math.atan2(turn.x, turn.w) - last, math.tau)


def value_of(store: Store, joint: Joint) -> float:
    kind, making = joint.values["kind"], joint.making
    if not making or (joint.target and joint.target.doomed):
        return 0
    own, far = ends(store, joint, making)
    if kind == "hinge":
        return math.degrees(angle_near(joint.angle, own.turn, far.turn))
    if kind == "slider":
        return glm.dot(own.place - far.place, far.turn * X)
    return glm.distance(own.place, far.place) - making.distance if kind in TETHERS else 0


def _anchor(values: Component, scale: glm.dvec3) -> glm.dvec3:
    # It makes no difference to how these two move, and Rapier solves them best at the body's middle.
    return glm.dvec3() if values["kind"] in ("fixed", "slider") else bounded(values["anchor"] * scale)
