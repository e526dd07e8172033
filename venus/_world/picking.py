"""What a point on the screen is over: the UI, or else the world behind it."""

from venus._features.input.pointers import Point
from venus._features.physics.query_types import Filter
from venus._features.physics.system import PhysicsSystem
from venus._features.rendering import cameras
from venus._features.ui.layout import Layout
from venus._scene.graph import Graph
from venus._scene.node import Node

_SOLIDS = Filter(None, None, triggers=False)


class ScenePicker:
    def __init__(self, graph: Graph, layout: Layout, physics: PhysicsSystem) -> None:
        self._graph, self._layout, self._physics = graph, layout, physics

    def target_at(self, point: Point) -> Node | None:
        (x, y), (width, height) = point, self._layout.screen
        if not (0 <= x < width and 0 <= y < height):
            return None
        if found := self._layout.hit(x, y):
            return found
        camera = cameras.primary(self._graph) if self._physics.simulation else None
        if camera is None:
            return None
        origin, direction = cameras.ray(self._graph.store, camera, point, self._layout.screen)
        reach = cameras.reach(self._graph.store, camera, direction)
        hit = self._physics.raycast(origin, direction, reach, _SOLIDS)
        if hit and not hit.distance:  # A first-person camera is inside its player, and sees out.
            hit = self._physics.raycast(origin, direction, reach, _SOLIDS._replace(ignore=hit.node))
        return hit.node if hit else None

    def receiver_for(self, target: Node | None) -> Node | None:
        """The target or its nearest ancestor that has a running behavior with a pointer callback."""
        pointable = self._graph.store.pointable
        return next((node for node in target.lineage() if pointable.item(node.slot)), None) if target else None
