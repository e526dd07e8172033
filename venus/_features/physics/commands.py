"""What scripts have asked of bodies for the next step. A command may come before its body is in the simulation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pyglm import glm

from venus._base.errors import Refusal
from venus._scene.node import Node

if TYPE_CHECKING:
    from venus._features.physics.state import PhysicsState


@dataclass
class Commands:
    """For a character. They outlast its body, which is remade when its object is reactivated."""

    move: glm.dvec3 = field(default_factory=glm.dvec3)
    """A controller's displacement in the next step, or a dynamic character's velocity until further notice."""
    jump: float | None = None
    landed: bool = False
    """Whether `OnLanded` came more recently than `OnLeftGround`."""


class CommandQueue:
    def __init__(self) -> None:
        self._characters: dict[Node, Commands] = {}
        self._forces: dict[Node, list[glm.dvec3]] = {}

    def of(self, node: Node) -> Commands:
        return self._characters.get(node) or self._characters.setdefault(node, Commands())

    def forces_on(self, node: Node) -> list[glm.dvec3]:
        """The force and the torque so far."""
        return self._forces.get(node) or self._forces.setdefault(node, [glm.dvec3(), glm.dvec3()])

    def take_forces(self) -> Iterable[tuple[Node, list[glm.dvec3]]]:
        forces, self._forces = self._forces, {}
        return forces.items()

    def forget(self, node: Node) -> None:
        self._characters.pop(node, None)

    def capture(self, gravity: glm.dvec3) -> PhysicsState:
        """The state of a world with no simulation."""
        from venus._features.physics.state import ForceState, OrdersState, PhysicsState

        commands = [
            OrdersState(node.slot, each.move.to_tuple(), each.jump, each.landed)
            for node, each in self._characters.items()
            if not node.doomed
        ]
        forces = [
            ForceState(node.slot, force.to_tuple(), torque.to_tuple())
            for node, (force, torque) in self._forces.items()
            if not node.doomed
        ]
        return PhysicsState(gravity.to_tuple(), commands, forces, None)

    @staticmethod
    def restored(saved: PhysicsState, nodes: Mapping[int, Node]) -> CommandQueue:
        if missing := {each.slot for rows in (saved.orders, saved.forces) for each in rows} - nodes.keys():
            raise Refusal(f"its physics has an order for object {min(missing)}, which is not in the scene")
        queue = CommandQueue()
        for each in saved.orders:
            queue._characters[nodes[each.slot]] = Commands(glm.dvec3(*each.move), each.jump, each.landed)
        for push in saved.forces:
            queue._forces[nodes[push.slot]] = [glm.dvec3(*push.force), glm.dvec3(*push.torque)]
        return queue
