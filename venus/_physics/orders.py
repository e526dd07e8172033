"""What scripts have asked of bodies for the next step. An order may come before its body is in the simulation."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pyglm import glm

from venus._scene.node import Node


@dataclass
class Orders:
    """For a character. They outlast its body, which is remade when its object is reactivated."""

    move: glm.dvec3 = field(default_factory=glm.dvec3)
    """A controller's displacement in the next step, or a dynamic character's velocity until further notice."""
    jump: float | None = None
    landed: bool = False
    """Whether `OnLanded` came more recently than `OnLeftGround`."""


class OrderBook:
    def __init__(self) -> None:
        self._characters: dict[Node, Orders] = {}
        self._forces: dict[Node, list[glm.dvec3]] = {}

    def of(self, node: Node) -> Orders:
        return self._characters.get(node) or self._characters.setdefault(node, Orders())

    def forces_on(self, node: Node) -> list[glm.dvec3]:
        """The force and the torque so far."""
        return self._forces.setdefault(node, [glm.dvec3(), glm.dvec3()])

    def take_forces(self) -> Iterable[tuple[Node, list[glm.dvec3]]]:
        forces, self._forces = self._forces, {}
        return forces.items()

    def forget(self, node: Node) -> None:
        self._characters.pop(node, None)
