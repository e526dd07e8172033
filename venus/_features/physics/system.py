"""A world's physics. It loads Rapier with the first physics component, and until then costs nothing."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, TypeVar

from pyglm import glm

from venus._base.accounts import Accounts
from venus._base.limits import FARTHEST
from venus._base.project import Project
from venus._features.physics import commands
from venus._features.physics.components import PHYSICAL_MARK, RIGID_BODY
from venus._features.physics.extents import Extents
from venus._features.physics.faults import is_fault
from venus._features.physics.hits import Filter, Hit, Touch, Xyz
from venus._features.physics.modelled import Modelled
from venus._features.physics.mounts import Mounts
from venus._features.physics.trail import Trail
from venus._scene.columns import Component
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.observers import TreeObserver

if TYPE_CHECKING:
    from rapier3d import PhysicsWorld

    from venus._features.physics.simulation import Simulation
    from venus._features.physics.state import PhysicsState

_Result = TypeVar("_Result")

_GRAVITY = (0, -9.81, 0)
# How far out a query may start, and how far it may go.
_OUTERMOST, _LONGEST = 10.0 * FARTHEST, 20.0 * FARTHEST


class PhysicsSystem(TreeObserver):
    def __init__(
        self,
        graph: Graph,
        warn: Callable[[Node, str], None],
        loading: Callable[[], AbstractContextManager[object]],
        pairs: int,
        accounts: Accounts,
        project: Project,
    ) -> None:
        self.simulation: Simulation | None = None
        self.extents = Extents()
        self.trail = Trail(graph.store)
        self.gravity = glm.dvec3(*_GRAVITY)
        self.loading = loading
        """Wraps the one-time import, which is no script's doing."""
        self._graph, self._warn, self._pairs, self._accounts = graph, warn, pairs, accounts
        self.modelled = Modelled(graph, project, accounts, loading, self.reshaped)
        self.mounts = Mounts(lambda: self.simulation, self.reshaped)
        self._inherited = False
        """Whether the simulation came from a file, and so may hold damage that has yet to show."""

    def step(self) -> bytes | None:
        """The step's events, or None if scripts have nothing to hear."""
        assert self.simulation
        # Rapier steps on a thread of its own, which only the clock of the whole process covers.
        start = time.process_time() if len(self._accounts.mods) > 1 else None
        self._run(lambda simulation: simulation.step())
        if start is not None:
            self.simulation.budget.charge(time.process_time() - start)
        events = self.simulation.events.take()
        return events if events or self.simulation.contacts.begun else None

    def set_gravity(self, gravity: glm.dvec3) -> None:
        before, self.gravity = self.gravity, gravity
        self._graph.store.revise()
        if self.simulation and gravity != before:
            self._run(lambda simulation: simulation.set_gravity(gravity))

    def raycast(self, origin: Xyz, direction: Xyz, reach: float, among: Filter, far: bool = False) -> Hit | None:
        """`direction` has length 1. With `far`, no object has moved into the way since physics last looked."""
        x, y, z = origin
        if self.simulation is None or not x * x + y * y + z * z <= _OUTERMOST * _OUTERMOST:
            return None
        try:
            reach = reach if reach < _LONGEST else _LONGEST
            return self.simulation.queries.raycast(origin, direction, reach, among, far)
        except BaseException as error:
            self._recover(error)
            return self.raycast(origin, direction, reach, among, far)

    def overlap_sphere(self, centre: glm.dvec3, radius: float, among: Filter, far: bool = False) -> list[Node]:
        if self.simulation is None:
            return []
        return self._run(lambda simulation: simulation.queries.overlap_sphere(centre, radius, among, far))

    def raycast_all(self, origin: Xyz, direction: Xyz, reach: float, among: Filter) -> list[Hit]:
        if self.simulation is None or not math.hypot(*origin) <= _OUTERMOST:
            return []
        return self._run(lambda each: each.queries.raycast_all(origin, direction, min(reach, _LONGEST), among))

    def sphere_cast(self, origin: Xyz, radius: float, direction: Xyz, reach: float, among: Filter) -> Touch | None:
        if self.simulation is None or not math.hypot(*origin) <= _OUTERMOST:
            return None
        reach = min(reach, _LONGEST)
        return self._run(lambda simulation: simulation.queries.sphere_cast(origin, radius, direction, reach, among))

    def overlap_box(self, centre: glm.dvec3, half: Xyz, turn: glm.dquat, among: Filter, far: bool) -> list[Node]:
        if self.simulation is None:
            return []
        return self._run(lambda simulation: simulation.queries.overlap_box(centre, half, turn, among, far))

    def ground_of(self, node: Node) -> Node | None:
        """What a character stood on in the last step."""
        character = self.simulation.characters.get(node) if self.simulation else None
        if self.simulation and character and character.ground and self.simulation.is_current(character):
            return character.ground.part.owner
        return None

    def reshaped(self, node: Node) -> None:
        """Its physics components changed."""
        self._graph.store.marks[PHYSICAL_MARK][node.slot] = True
        self.linked(node)

    def field_changed(self, component: Component, name: str) -> None:
        if self.simulation and component.kind.fields[name].fetched:
            self.simulation.mirror.push(component, name)
        else:
            self._mark(component.node)

    def linked(self, node: Node) -> None:
        physical = self._graph.store.marks[PHYSICAL_MARK]
        if physical.item(node.slot):
            self._mark(node)
            each: Node | None = node
            while each and each.slot:
                physical[each.slot] = True
                self._graph.store.watch(each.slot)
                self.extents[each.slot] = 0
                each = each.parent

    def switched(self, node: Node) -> None:
        self.linked(node)

    def doomed(self, nodes: list[Node]) -> None:
        physical = self._graph.store.marks[PHYSICAL_MARK]
        for node in nodes:
            if self.simulation and physical.item(node.slot):
                try:
                    self.simulation.mirror.remove(node)
                except BaseException as error:
                    self._recover(error)

    def capture(self) -> PhysicsState:
        """All that it takes to go on bit for bit, with the changes that no step has seen yet."""
        saved = commands.capture(self._graph, self.gravity)
        if self.simulation:
            from venus._features.physics import capture

            saved.simulation = capture.whole(self.simulation)
        return saved

    def essence(self) -> tuple[object, ...]:
        """What any difference between two captures soon shows in, without the cost of Rapier's snapshot."""
        parts: tuple[object, ...] = (commands.capture(self._graph, self.gravity),)
        if self.simulation:
            from venus._features.physics import capture

            parts += capture.essence(self.simulation)
        return parts

    def restore(self, saved: PhysicsState) -> bool:
        """Go on from a decoded state, once the graph is as it was.

        Returns False if the simulation had to be made anew from the components, which is close but not exact.
        """
        self.simulation = None
        self.trail.clear()
        store, simulation, exact = self._graph.store, None, True
        commands.restore(self._graph, saved)
        for slot in store.marks[PHYSICAL_MARK].nonzero()[0].tolist():
            store.watch(slot)
        self.set_gravity(glm.dvec3(*saved.gravity))
        if saved.simulation:
            with self.loading():
                from venus._features.physics.restore import Restorer

            restorer = Restorer(self._graph, self._start, self.modelled)
            simulation = restorer.resumed(saved.simulation)
            exact = self.mounts.is_resumed = simulation is not None
            simulation = simulation or restorer.rebuilt(saved.simulation.contacts, saved.simulation.characters)
            simulation.mirror.free_puppets()
        self.simulation, self._inherited = simulation, bool(simulation)
        return exact

    def _mark(self, node: Node) -> None:
        if self.simulation is None:
            self.simulation = self._start(None)
        self.simulation.mirror.mark(node)

    def _start(self, world: PhysicsWorld | None) -> Simulation:
        with self.loading():
            from venus._features.physics.simulation import Simulation

        observers = self._graph.trees[False].observers
        if self not in observers:  # Until now, the hierarchy was no concern of physics.
            observers.append(self)
        return Simulation(
            self._graph,
            self.gravity,
            self.trail,
            self.extents,
            self._warn,
            self._pairs,
            self._accounts,
            self.modelled,
            self.mounts,
            world,
        )

    def _run(self, work: Callable[[Simulation], _Result]) -> _Result:
        assert self.simulation
        try:
            return work(self.simulation)
        except BaseException as error:
            self._recover(error)
        return work(self.simulation)

    def _recover(self, error: BaseException) -> None:
        """From damage that came with a save. Any other error is raised again."""
        if not (self.simulation and self._inherited and is_fault(error)):
            raise error
        with self.loading():
            from venus._features.physics import capture
            from venus._features.physics.restore import Restorer

            broken, self._inherited = self.simulation, False
            for node in self._graph.with_component(RIGID_BODY):
                self._graph.get_fields(node[RIGID_BODY])
            self.simulation = Restorer(self._graph, self._start, self.modelled).rebuilt(
                capture.contacts(broken.contacts), []
            )
            self.simulation.events.resume(broken.events)
        self._warn(self._graph.trees[0].top, "the saved game's physics was damaged, so it was made anew from the scene")
