"""Steps one kinematic controller by itself, with all else standing still, so that its past steps can be run again."""

from array import array
from collections.abc import Sequence

from pyglm import glm

from venus._features.physics.commands import Commands
from venus._features.physics.components import CONTROLLER
from venus._features.physics.events import Kind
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

    def put_footing(self, node: Node, grounded: bool, surfaces: Sequence[glm.dvec3]) -> None:
        """Once it is in its place. Any move that it has been given is dropped."""
        if component := node.component(CONTROLLER):
            Commands(component).stand(grounded)
        if self._system.simulation and (controller := self._system.simulation.controller_alone(node)):
            controller.put_back(grounded, list(surfaces))

    def step(self, node: Node) -> list[tuple[str, tuple[float, ...]]]:
        """Gives the character callbacks that are due, with their arguments. Triggers hear nothing."""
        simulation = self._system.simulation
        if not (simulation and (controller := simulation.controller_alone(node))):
            return []
        if target := controller.step_alone():
            store = self._store
            store.position[node.slot] = space.to_local(store, store.parent.item(node.slot), target).to_tuple()
            store.touch(node.slot)
        rows = array("d", controller.around.events.take())
        return []
