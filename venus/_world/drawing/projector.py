"""Where the camera sees the 3D objects that UI objects follow."""

from collections.abc import Sequence

import numpy as np
from pyglm import glm

from venus._base.clock import Clock
from venus._features.physics.trail import NO_POSES, Trail
from venus._features.rendering import cameras
from venus._features.ui.boxes import Point
from venus._features.ui.layout import Layout
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.ui_keys import LARGEST
from venus._world.drawing.camera import pose_of
from venus._world.drawing.matrices import world_matrices


class Projector:
    def __init__(self, graph: Graph, clock: Clock, layout: Layout, trail: Trail) -> None:
        self._graph, self._clock, self._layout, self._trail = graph, clock, layout, trail

    def __call__(self, targets: Sequence[Node], offsets: Sequence[glm.dvec3], interpolate: bool) -> list[Point | None]:
        store, screen = self._graph.store, self._layout.screen
        if not (camera := cameras.primary(self._graph)):
            return [None] * len(targets)
        poses = self._trail.blend(self._clock.step_share) if interpolate else NO_POSES
        eye, rotation = pose_of(store, camera, poses)
        back, lens = glm.conjugate(rotation), cameras.lens(camera, screen)
        places = world_matrices(store, np.array([each.slot for each in targets]), poses)[:, :3, 3].tolist()
        points: list[Point | None] = []
        for place, offset in zip(places, offsets, strict=True):
            x, y, z = back * (offset + glm.dvec3(*place) - eye)
            x, y = (x * (scale := lens.scale_at(-z)), y * scale) if z < 0 else (LARGEST, LARGEST)
            points.append((screen[0] / 2 + x, screen[1] / 2 - y) if abs(x) < LARGEST and abs(y) < LARGEST else None)
        return points
