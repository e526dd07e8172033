"""A world's physics. It loads Rapier with the first physics component, and until then costs nothing."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from pyglm import glm

from venus._physics.orders import OrderBook
from venus._physics.questions import Filter, Hit
from venus._physics.trail import Trail
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.physics_components import CHARACTER, CONTROLLER, FARTHEST

if TYPE_CHECKING:
    from venus._physics.simulation import Simulation


class Physics:
    def __init__(self, graph: Graph, warn: Callable[[Node, str], None]) -> None:
        self.simulation: Simulation | None = None
        self.orders = OrderBook()
        self.trail = Trail(graph.store)
        self.gravity = glm.dvec3(0, -9.81, 0)
        self.loading: Callable[[], AbstractContextManager[object]] = nullcontext
        """Wraps the one-time import, which is no script's doing."""
        self._graph, self._warn = graph, warn
        graph.physics = self

    def step(self) -> bytes | None:
        """The step's events, or None if scripts have nothing to hear."""
        if self.simulation is None:
            return None
        self.simulation.step(self.orders)
        events = self.simulation.events.take()
        return events if events or self.simulation.contacts.begun else None

    def set_gravity(self, gravity: glm.dvec3) -> None:
        before, self.gravity = self.gravity, gravity
        if self.simulation and gravity != before:
            self.simulation.set_gravity(gravity)

    def raycast(self, origin: glm.dvec3, direction: glm.dvec3, reach: float, among: Filter) -> Hit | None:
        if self.simulation is None or not math.hypot(*origin) <= 10 * FARTHEST:
            return None
        return self.simulation.raycast(origin, direction, min(reach, 20 * FARTHEST), among)

    def overlap_sphere(self, centre: glm.dvec3, radius: float, among: Filter) -> list[Node]:
        return self.simulation.overlap_sphere(centre, radius, among) if self.simulation else []

    def ground_of(self, node: Node) -> Node | None:
        """What a character stood on in the last step."""
        character = self.simulation.characters.get(node) if self.simulation else None
        if character and character.ground and character.body.values is node.component(character.body.kind):
            return character.ground.part.owner
        return None

    def changed(self, node: Node) -> None:
        if self.simulation is None:
            with self.loading():
                from venus._physics.simulation import Simulation

            self.simulation = Simulation(self._graph, self.gravity, self.trail, self._warn)
        if not (node.component(CONTROLLER.name) or node.component(CHARACTER.name)):
            self.orders.forget(node)
        self.simulation.mirror.mark(node)

    def field_changed(self, node: Node, name: str) -> None:
        if self.simulation and name in ("velocity", "angular_velocity"):
            self.simulation.mirror.push_velocity(node)
        else:
            self.changed(node)

    def doomed(self, node: Node) -> None:
        self.orders.forget(node)
        if self.simulation:
            self.simulation.mirror.remove(node)

    def fetch(self, node: Node) -> None:
        if self.simulation:
            self.simulation.mirror.fetch_velocity(node)
