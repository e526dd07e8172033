"""A world's physics. It loads Rapier with the first physics component, and until then costs nothing."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, TypeVar

from pyglm import glm

from venus._features.physics.commands import OrderBook
from venus._features.physics.components import CAPSULES, FARTHEST, RIGID_BODY
from venus._features.physics.faults import is_fault
from venus._features.physics.questions import Filter, Hit
from venus._features.physics.trail import Trail
from venus._scene.graph import Graph
from venus._scene.node import Node

if TYPE_CHECKING:
    from rapier3d import PhysicsWorld

    from venus._features.physics.simulation import Simulation
    from venus._features.physics.state import PhysicsState

_Result = TypeVar("_Result")

_GRAVITY = (0, -9.81, 0)


class Physics:
    def __init__(self, graph: Graph, warn: Callable[[Node, str], None]) -> None:
        self.simulation: Simulation | None = None
        self.orders = OrderBook()
        self.trail = Trail(graph.store)
        self.gravity = glm.dvec3(*_GRAVITY)
        self.loading: Callable[[], AbstractContextManager[object]] = nullcontext
        """Wraps the one-time import, which is no script's doing."""
        self._graph, self._warn = graph, warn
        self._suspended = False
        self._inherited = False
        """Whether the simulation came from a file, and so may hold damage that has yet to show."""
        graph.physics = self

    def step(self) -> bytes | None:
        """The step's events, or None if scripts have nothing to hear."""
        if self.simulation is None:
            return None
        self._run(lambda simulation: simulation.step(self.orders))
        events = self.simulation.events.take()
        return events if events or self.simulation.contacts.begun else None

    def set_gravity(self, gravity: glm.dvec3) -> None:
        before, self.gravity = self.gravity, gravity
        self._graph.store.revise()
        if self.simulation and gravity != before:
            self._run(lambda simulation: simulation.set_gravity(gravity))

    def raycast(self, origin: glm.dvec3, direction: glm.dvec3, reach: float, among: Filter) -> Hit | None:
        if self.simulation is None or not math.hypot(*origin) <= 10 * FARTHEST:
            return None
        return self._run(lambda simulation: simulation.raycast(origin, direction, min(reach, 20 * FARTHEST), among))

    def overlap_sphere(self, centre: glm.dvec3, radius: float, among: Filter) -> list[Node]:
        if self.simulation is None:
            return []
        return self._run(lambda simulation: simulation.overlap_sphere(centre, radius, among))

    def ground_of(self, node: Node) -> Node | None:
        """What a character stood on in the last step."""
        character = self.simulation.characters.get(node) if self.simulation else None
        if self.simulation and character and character.ground and self.simulation.is_current(character):
            return character.ground.part.owner
        return None

    def changed(self, node: Node) -> None:
        if self._suspended:
            return
        if self.simulation is None:
            self.simulation = self._start(None)
        if not any(map(node.component, CAPSULES)):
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
            self._run(lambda simulation: simulation.mirror.remove(node))

    def fetch(self, node: Node) -> None:
        if self.simulation:
            self.simulation.mirror.fetch_velocity(node)

    def capture(self) -> PhysicsState:
        """All that it takes to go on bit for bit, with the changes that no step has seen yet."""
        saved = self.orders.capture(self.gravity)
        if self.simulation:
            from venus._features.physics import capture

            saved.simulation = capture.whole(self.simulation)
        return saved

    def digest(self) -> bytes:
        import msgspec

        parts: list[object] = [self.orders.capture(self.gravity)]
        if self.simulation:
            from venus._features.physics import capture

            parts += capture.essence(self.simulation)
        return hashlib.sha256(msgspec.msgpack.encode(parts)).digest()

    def suspend(self) -> None:
        """Forget everything, and take no notice of the graph until `restore`."""
        self.simulation, self.orders = None, OrderBook()
        self.set_gravity(glm.dvec3(*_GRAVITY))
        self._suspended, self._inherited = True, False
        self.trail.clear()

    def restore(self, saved: PhysicsState) -> bool:
        """Go on from a decoded state, once the graph is as it was. After a `Refusal`, physics is still suspended.

        Returns False if the simulation had to be made anew from the components, which is close but not exact.
        """
        self.suspend()
        orders, simulation, exact = OrderBook.restored(saved, self._graph.nodes), None, True
        self.set_gravity(glm.dvec3(*saved.gravity))
        if saved.simulation:
            with self.loading():
                from venus._features.physics.restore import Restorer

            restorer = Restorer(self._graph, self._start)
            simulation = restorer.resumed(saved.simulation, orders)
            exact = simulation is not None
            simulation = simulation or restorer.rebuilt(saved.simulation.contacts, saved.simulation.characters, orders)
        self.simulation, self.orders, self._suspended, self._inherited = simulation, orders, False, bool(simulation)
        return exact

    def _start(self, world: PhysicsWorld | None) -> Simulation:
        with self.loading():
            from venus._features.physics.simulation import Simulation

        return Simulation(self._graph, self.gravity, self.trail, self._warn, world)

    def _run(self, work: Callable[[Simulation], _Result]) -> _Result:
        assert self.simulation
        try:
            return work(self.simulation)
        except BaseException as error:
            if not (self._inherited and is_fault(error)):
                raise
        with self.loading():
            self.simulation = self._replacement(self.simulation)
        return work(self.simulation)

    def _replacement(self, broken: Simulation) -> Simulation:
        from venus._features.physics import capture
        from venus._features.physics.restore import Restorer

        self._inherited = False
        for node in self._graph.with_component(RIGID_BODY.name):
            broken.mirror.fetch_velocity(node)
        simulation = Restorer(self._graph, self._start).rebuilt(capture.contacts(broken.contacts), [], self.orders)
        simulation.events.resume(broken.events)
        self._warn(self._graph.trees[0].top, "the saved game's physics was damaged, so it was made anew from the scene")
        return simulation
