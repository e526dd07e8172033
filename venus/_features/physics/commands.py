"""What scripts have asked of bodies for the next step. `api.lua` writes it into their components' rows."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any

import numpy as np
from pyglm import glm

from venus._base.errors import Refusal
from venus._features.physics.components import CAPSULES, RIGID_BODY
from venus._scene import space
from venus._scene.bulk import Rows, tuples
from venus._scene.columns import Columns, Component
from venus._scene.graph import Graph

if TYPE_CHECKING:
    from venus._features.physics.state import PhysicsState

_FORCE, _IS_PUSHED = RIGID_BODY.offsets["force"], RIGID_BODY.offsets["is_pushed"]
_WILL_JUMP, _JUMP, _HAS_LANDED, _IS_GROUNDED = range(3, 7)
_NONE = np.empty((0, 3))


class Commands:
    """For a character. They outlast its body, which is remade when its object is reactivated."""

    def __init__(self, component: Component) -> None:
        self._cells, self._at = component.cells, component.start + component.kind.offsets["move"]

    @property
    def move(self) -> tuple[float, float, float]:
        """A controller's displacement in the next step, or a dynamic character's velocity until further notice."""
        cells, at = self._cells, self._at
        return cells[at], cells[at + 1], cells[at + 2]

    def take_move(self) -> tuple[float, float, float]:
        cells, at = self._cells, self._at
        move = cells[at], cells[at + 1], cells[at + 2]
        cells[at] = cells[at + 1] = cells[at + 2] = 0.0
        return move

    @property
    def jump(self) -> float | None:
        return self._cells[self._at + _JUMP] if self._cells[self._at + _WILL_JUMP] else None

    def end_jump(self) -> None:
        self._cells[self._at + _WILL_JUMP] = False

    @property
    def landed(self) -> bool:
        """Whether `OnLanded` came more recently than `OnLeftGround`."""
        return bool(self._cells[self._at + _HAS_LANDED])

    def stand(self, grounded: bool) -> None:
        self._cells[self._at + _HAS_LANDED] = self._cells[self._at + _IS_GROUNDED] = grounded

    def show_grounded(self, grounded: bool) -> None:
        """To `IsGrounded` alone, for a character that leaves the simulation or is restored to it."""
        self._cells[self._at + _IS_GROUNDED] = grounded

    def put(self, *numbers: float) -> None:
        self._cells[self._at : self._at + len(numbers)] = array("d", numbers)


def pushes(bodies: Columns, take: bool) -> tuple[list[Any], Rows, Rows]:
    """The rigid body components that have been pushed, their forces and their torques."""
    if not bodies.cells[_IS_PUSHED]:
        return [], _NONE, _NONE
    table = bodies.table()
    rows = table[1:, _IS_PUSHED].nonzero()[0] + 1
    numbers = table[rows, _FORCE:_IS_PUSHED]
    if take:
        table[rows, _FORCE:] = table[0, _IS_PUSHED] = 0
    return list(map(bodies.components.__getitem__, rows.tolist())), numbers[:, :3], numbers[:, 3:]


def capture(graph: Graph, gravity: glm.dvec3) -> PhysicsState:
    """The state of a world with no simulation."""
    from venus._features.physics.state import ForceState, OrdersState, PhysicsState

    orders = [
        OrdersState(node.slot, each.move, each.jump, each.landed)
        for kind in CAPSULES.values()
        for node in graph.with_component(kind)
        if not node.doomed and (each := Commands(node[kind]))
    ]
    bodies, linear, angular = pushes(graph.columns(RIGID_BODY), take=False)
    forces = [
        ForceState(body.node.slot, force, torque)
        for body, force, torque in zip(bodies, tuples(linear), tuples(angular), strict=True)
        if body and not body.node.doomed
    ]
    return PhysicsState(space.xyz(gravity), orders, sorted(forces, key=lambda each: each.slot), None)


def restore(graph: Graph, saved: PhysicsState) -> None:
    if missing := {each.slot for rows in (saved.orders, saved.forces) for each in rows} - graph.nodes.keys():
        raise Refusal(f"its physics has an order for object {min(missing)}, which is not in the scene")
    for each in saved.orders:
        for component in filter(None, map(graph.nodes[each.slot].component, CAPSULES.values())):
            Commands(component).put(*each.move, each.jump is not None, each.jump or 0, each.landed)
    for push in saved.forces:
        if body := graph.nodes[push.slot].component(RIGID_BODY):
            body.cells[body.start + _FORCE : body.start + _IS_PUSHED + 1] = array(
                "d", (*push.force, *push.torque, True)
            )
            body.cells[_IS_PUSHED] = True
