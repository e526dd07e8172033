"""The primary camera as matrices."""

import math
from typing import Any

import numpy as np
from pyglm import glm

from venus._features.physics.trail import NO_POSES, Poses
from venus._features.rendering.cameras import Pixels, height_seen
from venus._features.rendering.components import CAMERA
from venus._scene.node import Node
from venus._scene.space import seen_from_outside
from venus._scene.store import Store
from venus._world.drawing.data import CameraView
from venus._world.drawing.matrices import local_poses
from venus._world.handles import GameObject

# Metres. The product of two such lengths still fits a 32-bit float.
_FARTHEST = 1e18
_THINNEST = 1.001


def view_of(store: Store, node: Node, handle: GameObject, screen: Pixels, blended: Poses) -> CameraView:
    fields = node[CAMERA]
    fov, near = float(fields["fov"]), float(min(fields["near"], _FARTHEST))
    far = float(max(min(fields["far"], _FARTHEST), near * _THINNEST))
    aspect = max(screen[0], 1) / max(screen[1], 1)
    height = float(height_seen(node))
    if height:
        lens = glm.ortho(-height * aspect / 2, height * aspect / 2, -height / 2, height / 2, near, far)
    else:
        lens = glm.perspective(math.radians(fov), aspect, near, far)

    def view(poses: Poses, other: CameraView | None) -> CameraView:
        position, rotation = pose_of(store, node, poses)
        matrix = glm.mat4(glm.mat4_cast(glm.conjugate(rotation)) * glm.translate(-position))
        sky = glm.dvec4(fields["background"])
        return CameraView(handle, matrix, glm.mat4(lens), glm.vec3(position), fov, near, far, sky, height, other)

    return view(NO_POSES, view(blended, None) if len(blended.slots) else None)


def pose_of(store: Store, camera: Node, blended: Poses) -> tuple[glm.dvec3, glm.dquat]:
    slots = np.array([each.slot for each in camera.lineage()])
    return _pose(*local_poses(store, slots, blended), store.scale[slots])


def _pose(positions: Any, rotations: Any, scales: Any) -> tuple[glm.dvec3, glm.dquat]:
    """From the local transforms of a lineage. Scale moves and aims a camera, but does not stretch what it sees."""
    point, total = glm.dvec3(), None
    for position, (x, y, z, w), scale in zip(positions.tolist(), rotations.tolist(), scales.tolist(), strict=True):
        turn = glm.dquat(w, x, y, z)
        point = glm.dvec3(*position) + turn * (glm.dvec3(*scale) * point)
        total = turn if total is None else seen_from_outside(total, turn, glm.dvec3(*scale))
    assert total is not None
    return glm.dvec3(*(0 if math.isnan(axis) else min(max(axis, -_FARTHEST), _FARTHEST) for axis in point)), total
