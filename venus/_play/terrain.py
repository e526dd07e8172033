"""Turns chunks of voxels into triangles, once for each version."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from venus import GameObject, VoxelChunk
from venus._models.surfaces import vertices
from venus._play import shapes
from venus._play.batch import Batch, Model, mirrored
from venus._play.gpu import Array

SIDE = 16
_BRIGHTNESS = np.array([1, 0.72, 0.55, 0.4])
"""Of a corner, by how many voxels crowd it."""
_VARIATION = 0.14
_PLAIN_FINISH = np.array([[0, 0, 0, 1, 1]])
_TURNED = np.roll(np.arange(4), -1)[shapes.TRIANGLES]
# For a neighbour before, level with and after a chunk: the layers that it gives, and where they go.
_GIVEN = {-1: slice(-1, None), 0: slice(None), 1: slice(0, 1)}
_PLACED = {-1: slice(0, 1), 0: slice(1, -1), 1: slice(-1, None)}

_Grid = Mapping[tuple[GameObject, tuple[int, ...]], VoxelChunk]


class Terrain:
    def __init__(self) -> None:
        self._batches: dict[int, Batch] = {}
        self._looks: dict[int, tuple[bytes, tuple[float, ...]]] = {}

    def batches(self, chunks: list[VoxelChunk], eye: Array) -> list[Batch]:
        chunks = [chunk for chunk in chunks if chunk.fields["color"][3] > 0]
        for version in self._batches.keys() - {chunk.version for chunk in chunks}:
            batch = self._batches.pop(version)
            batch.model.free()
            batch.free()
            del self._looks[version]
        if new := [chunk for chunk in chunks if chunk.version not in self._batches]:
            grid: _Grid = {(chunk.object, chunk.coordinates): chunk for chunk in chunks}
            for chunk in new:
                self._batches[chunk.version] = Batch(Model.plain(_mesh(chunk, _padded(chunk, grid))))
        for chunk in chunks:
            self._place(chunk, eye)
        return list(self._batches.values())

    def _place(self, chunk: VoxelChunk, eye: Array) -> None:
        batch, color = self._batches[chunk.version], tuple(chunk.fields["color"])
        if self._looks.get(chunk.version) != (look := (chunk.matrix.tobytes(), color)):
            self._looks[chunk.version] = look
            batch.placements.write(chunk.matrix[None])
            batch.colors.write(np.array([color]))
            batch.finishes.write(_PLAIN_FINISH)
            batch.mirrored, batch.translucent = bool(mirrored(chunk.matrix[None])[0]), color[3] < 1
        if batch.translucent:
            batch.distance = float(np.linalg.norm((chunk.matrix @ (*[SIDE / 2] * 3, 1))[:3] - eye))


def corners(chunk: VoxelChunk) -> Array:
    """Of the box around its solid voxels, in the world."""
    solid = np.argwhere(chunk.solid)
    box = product(*zip(solid.min(axis=0), solid.max(axis=0) + 1, strict=True), [1])
    return np.asarray(np.array(list(box)) @ chunk.matrix[:3].T)


def _padded(chunk: VoxelChunk, grid: _Grid) -> Array:
    """With a layer of its neighbours' voxels all round."""
    solid = np.zeros((SIDE + 2,) * 3, bool)
    for offset in product((-1, 0, 1), repeat=3):
        if other := grid.get((chunk.object, tuple(map(sum, zip(chunk.coordinates, offset, strict=True))))):
            solid[tuple(map(_PLACED.__getitem__, offset))] = other.solid[tuple(map(_GIVEN.__getitem__, offset))]
    return solid


def _mesh(chunk: VoxelChunk, solid: Array) -> Array:
    faces = []
    for normal, quad in shapes.cube_faces():
        ahead = tuple(slice(1 + step, SIDE + 1 + step) for step in normal)
        cells = np.argwhere(solid[1:-1, 1:-1, 1:-1] & ~solid[ahead])
        # The three voxels that touch each corner, in the layer of air before the face.
        air, outward = (cells + 1 + normal)[:, None], (quad * 2 - 1) * (normal == 0)
        first = outward * np.roll(abs(normal), 1)
        one, other, between = (solid[tuple((air + step).T)].T for step in (first, outward - first, outward))
        light = _BRIGHTNESS[np.where(one & other, 3, one.astype(int) + other + between)]
        light *= 1 - _VARIATION * _noise(cells + np.array(chunk.coordinates) * SIDE)[:, None]
        # Cutting the quad along its brighter diagonal keeps a dark corner from streaking across it.
        turned = light[:, 0] + light[:, 2] < light[:, 1] + light[:, 3]
        order = np.where(turned[:, None], _TURNED, shapes.TRIANGLES)
        colors = np.ones((len(cells), 6, 4))
        colors[..., :3] = np.take_along_axis(light, order, axis=1)[..., None]
        faces.append(vertices(cells[:, None] + quad[order], normal, colors=colors))
    return np.vstack(faces)


def _noise(cells: Array) -> Array:
    """From 0 to 1, and always the same for a voxel."""
    return np.asarray(np.sin(cells @ (12.9898, 78.233, 37.719)) * 43758.5453 % 1)
