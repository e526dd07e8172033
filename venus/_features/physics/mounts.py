"""What joints get of physics: bodies to hold on to, word of changes to them, and a place in the step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from venus._features.physics.components import BODY
from venus._scene.node import Node

if TYPE_CHECKING:
    from rapier3d import PhysicsWorld, RigidBodyHandle

    from venus._features.physics.records import Body, Entity


class _Mirror(Protocol):
    entities: dict[Node, Entity]
    bodies: dict[int, Body]

    def update(self) -> None: ...

    def ground(self) -> RigidBodyHandle: ...


class _Simulation(Protocol):
    world: PhysicsWorld

    @property
    def mirror(self) -> _Mirror: ...


class Rider(Protocol):
    def settle(self) -> None:
        """First in a step, when nothing has moved."""

    def before_step(self, any_switched: bool) -> None:
        """Once the forces are on. It is told whether the budget has just stopped or started any body."""

    def after_step(self, awake: Sequence[Body]) -> None: ...


class Mounts:
    def __init__(self, simulation: Callable[[], _Simulation | None], mark: Callable[[Node], None]) -> None:
        self.rider: Rider | None = None
        self.followed: Counter[Node] = Counter()
        self.pinned: Counter[Node] = Counter()
        """Those that get a static body if there is none on them or above them."""
        self.disturbed: dict[Node, None] = {}
        """Those of `followed` that have been changed, removed, or moved by anything but the simulation."""
        self.is_resumed = False
        """Whether Rapier's world is the one that a save held."""
        self.mark, self._simulation = mark, simulation

    @property
    def world(self) -> PhysicsWorld:
        return self._running.world

    def update(self) -> None:
        self._running.mirror.update()

    def ground(self) -> RigidBodyHandle:
        """Of a body that stands for the world."""
        return self._running.mirror.ground()

    def body_of(self, node: Node) -> Body | None:
        """The nearest on an active object that is followed, or above it."""
        entity = self._running.mirror.entities.get(node)
        return entity.anchor if entity else None

    def body_at(self, handle: RigidBodyHandle) -> Body | None:
        return self._running.mirror.bodies.get(handle.index)

    @staticmethod
    def declares_body(node: Node) -> bool:
        return any(each.kind.group == BODY for each in node.components)

    @property
    def _running(self) -> _Simulation:
        simulation = self._simulation()
        assert simulation
        return simulation
