"""Steps one kinematic controller by itself, with all else standing still, so that its past steps can be run again."""

from collections.abc import Sequence

import numpy as np
from pyglm import glm

from venus._features.physics.commands import Commands
from venus._features.physics.components import CONTROLLER
from venus._features.physics.events import Events
from venus._features.physics.system import PhysicsSystem
from venus._scene import space
from venus._scene.graph import Graph
from venus._scene.node import Node


class Rerun:
    def __init__(self, graph: Graph, system: PhysicsSystem) -> None:
        self._store, self._system = graph.store, system

    def footing(self, node: Node) -> tuple[bool, Sequence[glm.dvec3], Node | None]:
        """Whether it has landed, the normals of the walls that it touches, and the moving body that it stands on."""
        simulation, component = self._system.simulation, node.component(CONTROLLER)
        if not (simulation and component and (character := simulation.characters.get(node))):
            return bool(component and Commands(component).landed), (), None
        body = character.ground.part.body if character.ground else None
        return character.commands.landed, character.surfaces, body.node if body and body.kind != "static" else None

    def pose(self, node: Node) -> tuple[glm.dvec3, glm.dquat]:
        """Where the last step left a body. Its riders have yet to follow any move since."""
        simulation = self._system.simulation
        if simulation and (body := simulation.mirror.body_of(node)) and body.kind == "kinematic":
            return simulation.mirror.sweeps.get(body, body.pose)
        return space.pose(self._store, node.slot)[:2]

    def put_footing(self, node: Node, grounded: bool, surfaces: Sequence[glm.dvec3]) -> None:
        """Once it is in its place, and before any `step`. A move that it has been given is dropped."""
        if (simulation := self._system.simulation) and (controller := simulation.controller_between_steps(node, True)):
            controller.commands.stand(grounded)
            controller.put_back(list(surfaces))

    def ease(self, node: Node, jump: glm.dvec3) -> None:
        """Once its steps have been run again, and have left it that far from where it was."""
        if (simulation := self._system.simulation) and node in simulation.characters:
            self._system.trail.ease(node.slot, np.array(tuple(jump)))

    def step(self, node: Node) -> list[tuple[str, tuple[float, ...]]]:
        """Gives the character callbacks that are due, with their arguments. Triggers hear nothing."""
        simulation, store, events = self._system.simulation, self._store, Events()
        # It does not meet itself, so Rapier's tree need not follow it.
        controller = simulation.controller_between_steps(node, False) if simulation else None
        if controller and (target := controller.step_alone(events)) is not None:
            store.position[node.slot] = tuple(space.to_local(store, store.parent.item(node.slot), target))
            store.touch(node.slot)
        return events.callbacks()
