"""UI objects that sit on 3D ones."""

from collections.abc import Callable, Iterable, Sequence

from pyglm import glm

from venus._features.ui.boxes import AT, LOST, SEEN, Point
from venus._scene.columns import Component
from venus._scene.graph import Graph
from venus._scene.node import Node

Projector = Callable[[Sequence[Node], Sequence[glm.dvec3], bool], Sequence[Point | None]]
"""Takes 3D objects, offsets from them and whether to interpolate. Gives where the camera sees each, if it does."""

_FOLLOWS, _CELL = AT["follows"], AT["cell"]


class Followers:
    """Where one is comes from the scene as it is now, so there is nothing to save."""

    project: Projector
    """The world supplies it."""

    def __init__(self, graph: Graph, moved: Callable[[Node], None]) -> None:
        self.components: dict[Node, Component] = {}
        self._graph, self._moved = graph, moved

    def aim(self, nodes: Iterable[Node], interpolate: bool = False) -> None:
        """Those of them that follow something."""
        found, targets, offsets = [], [], []
        for node in nodes:
            if component := self.components.get(node):
                target = (link := component["target"]) and link.target
                if target and not target.ui and self._graph.is_live(target):
                    found.append(node)
                    targets.append(target)
                    offsets.append(component["offset"])
                else:
                    self._put(node, None)
        for node, point in zip(found, self.project(targets, offsets, interpolate) if found else (), strict=True):
            self._put(node, point)

    def _put(self, node: Node, point: Point | None) -> None:
        cells, start = node.keys.cells, node.keys.start
        now = (SEEN, *point) if point else (LOST, 0.0, 0.0)
        if now != (cells[start + _FOLLOWS], cells[start + _CELL], cells[start + _CELL + 1]):
            cells[start + _FOLLOWS], cells[start + _CELL], cells[start + _CELL + 1] = now
            self._moved(node)
