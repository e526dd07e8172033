"""What the simulation keeps for the objects that are in it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple

import rapier3d as rapier
from pyglm import glm

from venus._scene.columns import Component
from venus._scene.node import Node

if TYPE_CHECKING:
    from venus._features.physics.models import Form

UP = glm.dvec3(0, 1, 0)
UPRIGHT = (0, 0, 0, 1)
"""As Rapier takes a rotation."""
WATCHED, _SWEEPS_ASKED = rapier.ActiveHooks.MODIFY_SOLVER_CONTACTS, rapier.ActiveHooks.FILTER_CONTACT_PAIRS
_UNHOOKED = rapier.ActiveHooks.NONE


def vec(vector: Any) -> glm.dvec3:
    """One of Rapier's vectors or points."""
    return glm.dvec3(*vector.to_tuple())


def xyz(vector: glm.dvec3) -> tuple[float, float, float]:
    return vector.x, vector.y, vector.z


class Pace(IntEnum):
    """Of a dynamic box."""

    SLOW = 0
    SLIDING = 1
    """It could catch on the triangles below the rim of a terrain."""
    SKIDDING = 2
    """Rapier also sweeps it, which would stop it short at each seam."""


class Standing(IntEnum):
    """What the budget of pairs has made of a part."""

    IN = 0
    ESCORT = 1
    """It has Rapier pair it with a ghost that reports, which the ghost cannot ask for."""
    GHOST = 2
    """It passes through other ghosts, and meets all else."""
    OUT = 3


class Pose(NamedTuple):
    position: glm.dvec3
    rotation: glm.dquat

    @staticmethod
    def of(rigid: rapier.RigidBody | rapier.Isometry3) -> Pose:
        x, y, z, w = rigid.rotation.quaternion
        return Pose(vec(rigid.translation), glm.normalize(glm.dquat(w, x, y, z)))

    @property
    def isometry(self) -> rapier.Isometry3:
        place, turn = self
        return rapier.Isometry3((place.x, place.y, place.z), (turn.x, turn.y, turn.z, turn.w))

    def point(self, local: glm.dvec3) -> glm.dvec3:
        return self.position + self.rotation * local

    def of_child(self, local: Pose) -> Pose:
        return Pose(self.point(local.position), self.rotation * local.rotation)

    def seen_from(self, frame: Pose) -> Pose:
        back = glm.conjugate(frame.rotation)
        return Pose(back * (self.position - frame.position), back * self.rotation)

    def is_near(self, other: Pose, metres: float) -> bool:
        near = glm.distance(self.position, other.position) <= metres
        return near and abs(glm.dot(self.rotation, other.rotation)) > 1 - 1e-13


IDENTITY = Pose(glm.dvec3(), glm.dquat())


@dataclass(eq=False, slots=True)
class Body:
    node: Node
    kind: str
    """A rigid body's kind, or the type of a character."""
    values: Component
    handle: rapier.RigidBodyHandle
    rigid: rapier.RigidBody
    """A live view."""
    simulated: bool
    """Whether the simulation moves it, so that its pose is to be copied to its object."""
    reports: bool
    """Whether its colliders were made to report collisions."""
    pose: Pose
    """Its object's, when that was last looked at."""
    parts: dict[Part, None] = field(default_factory=dict)
    rank: int = 0
    """How many bodies are above it in the hierarchy."""
    span: tuple[float, float] | None = None
    """As `spans.span` last found it, unless its parts have changed since."""

    @property
    def is_carried(self) -> bool:
        """Whether it goes wherever a body above it does, as a sword in a hand."""
        return self.rank > 0 and self.kind == "kinematic"

    def is_held_by(self, other: Body) -> bool:
        """Then they do not meet, or it would push that one along for ever."""
        return self.is_carried and other.kind not in ("kinematic", "static") and other.node in self.node.lineage()


@dataclass(eq=False, slots=True)
class Part:
    """One of Rapier's colliders: a collider component, a character's capsule or a chunk of terrain."""

    node: Node
    body: Body | None
    handle: rapier.ColliderHandle
    collider: rapier.Collider
    """A live view."""
    offset: glm.dvec3
    """From the object, with its scale applied."""
    layer: int
    trigger: bool
    reports: bool
    terrain: bool
    hollow: bool = False
    piece: bool = False
    """Whether it is a solid box or a terrain's skin, and so may form one surface with others."""
    alone: bool = True
    """False while it is, or may be, flush with another piece, so that `Seams` sees its contacts."""
    pace: Pace = Pace.SLOW
    standing: Standing = Standing.IN
    faceted: bool = False
    """Whether it is a piece, or a solid cylinder or hull. Their flat faces and edges could catch on a seam."""
    mesh: bool = False
    form: Form | None = None
    """If it is made from a model."""

    def set_hooks(self) -> None:
        hooks = _UNHOOKED if self.alone and not self.pace else WATCHED
        is_asked = self.pace is Pace.SKIDDING or (self.terrain and self.standing is Standing.GHOST)
        is_asked |= self.body is not None and self.body.is_carried and not self.trigger
        self.collider.active_hooks = hooks | _SWEEPS_ASKED if is_asked else hooks

    @property
    def owner(self) -> Node:
        """The object that callbacks and queries name."""
        return self.body.node if self.body else self.node


@dataclass(eq=False, slots=True)
class Entity:
    """An active object that has a physics component."""

    node: Node
    body: Body | None = None
    """Its own."""
    anchor: Body | None = None
    """The body that its parts hang on."""
    scale: tuple[float, ...] = ()
    frame: Pose = IDENTITY
    """Its pose as seen from its anchor, or from the world."""
    parts: dict[Hashable, Part] = field(default_factory=dict)
    """By component type or, for terrain, by chunk and shape."""
    extent: float = 0
    """As `Extents` has it, for its own parts."""
    built_from: dict[str, dict[str, Any]] = field(default_factory=dict)
    """A copy of each component's fields, as they were when its parts were made."""
