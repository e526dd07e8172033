"""What joints need of physics. `_world/wiring.py` hands it over."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, Protocol

from venus._scene.columns import Component
from venus._scene.node import Node

if TYPE_CHECKING:
    import rapier3d as rapier


class Body(Protocol):
    node: Node
    kind: str
    values: Component
    handle: rapier.RigidBodyHandle
    rigid: rapier.RigidBody
    simulated: bool

    @property
    def parts(self) -> Collection[Any]:
        """Each has Rapier's `handle` and `collider`."""


class Mounts(Protocol):
    """`physics/mounts.py` describes each member."""

    rider: Any
    followed: Counter[Node]
    pinned: Counter[Node]
    disturbed: dict[Node, None]
    is_resumed: bool
    mark: Callable[[Node], None]

    @property
    def world(self) -> rapier.PhysicsWorld: ...

    def update(self) -> None: ...

    def ground(self) -> rapier.RigidBodyHandle: ...

    def body_of(self, node: Node) -> Body | None: ...

    def body_at(self, handle: rapier.RigidBodyHandle) -> Body | None: ...

    def declares_body(self, node: Node) -> bool: ...
