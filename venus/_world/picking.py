"""What a point on the screen is over: the UI, or else the world behind it."""

from functools import partial

from venus._features.input.pointers import Point
from venus._features.physics.layers import EVERY_LAYER
from venus._features.physics.system import PhysicsSystem
from venus._features.rendering import cameras
from venus._features.ui.layout import Layout
from venus._scene import space
from venus._scene.graph import Graph
from venus._scene.node import Node


class ScenePicker:
    def __init__(self, graph: Graph, layout: Layout, physics: PhysicsSystem) -> None:
        self._graph, self._layout, self._physics = graph, layout, physics

    @property
    def zoom(self) -> float:
        return self._layout.zoom

    def target_at(self, point: Point) -> Node | None:
        (x, y), (width, height) = point, self._layout.screen
        if not (0 <= x < width and 0 <= y < height):
            return None
        if (found := self._layout.hit(x, y)) or self._layout.modal():
            return found
        camera = cameras.primary(self._graph) if self._physics.simulation else None
        if camera is None:
            return None
        origin, direction = cameras.ray(self._graph.store, camera, point, self._layout.screen)
        reach = cameras.reach(self._graph.store, camera, direction)
        cast = partial(self._physics.raycast, space.xyz(origin), space.xyz(direction), reach)
        hit = cast((EVERY_LAYER, 0, False))
        if hit and not hit[1]:  # A first-person camera is inside its player, and sees out.
            hit = cast((EVERY_LAYER, hit[0], False))
        return self._graph.nodes[hit[0]] if hit else None

    def receiver_for(self, target: Node | None) -> Node | None:
        """The target or its nearest ancestor that has a running behavior with a pointer callback, up to a modal."""
        pointable, modal = self._graph.store.pointable, self._layout.modal()
        for node in target.lineage() if target else ():
            if pointable.item(node.slot):
                return node
            if node is modal:
                break
        return None
