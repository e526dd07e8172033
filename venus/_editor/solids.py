"""The shapes of what is drawn, for picking it and for the box round it. No collider is needed."""

import itertools
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from venus import GameObject, UIObject, World
from venus._models import triangles_of
from venus._play import shapes
from venus._play.assets import Assets, Source
from venus._play.budget import Budget
from venus._play.gpu import Array

_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))
EDGES = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]
"""Of a box, as indices of its corners."""


class _Solid(NamedTuple):
    triangles: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, corners: Array) -> "_Solid":
        return cls(corners.reshape(-1, 3, 3), corners.min(axis=0), corners.max(axis=0))


class Solids:
    def __init__(self, world: World, budget: Budget) -> None:
        self._world = world
        self._shapes = {name: _Solid.of(rows[:, :3].copy()) for name, rows in shapes.built_in().items()}
        self._models = Assets(world, budget, "model", _load, lambda _: None)

    def hit(self, origin: Array, direction: Array) -> tuple[GameObject | UIObject, float] | None:
        """What a ray meets first, and how far along."""
        found, nearest = None, np.inf
        meshes = self._world.query("mesh")
        for solid, rows in self._kinds():
            starts, ways = _in_own_space(meshes.matrices[rows], origin, direction)
            entries = _enters(solid.low, solid.high, starts, ways)
            for at in np.argsort(entries).tolist():
                if entries[at] >= nearest:
                    break
                if (distance := _meets(solid.triangles, starts[at], ways[at])) < nearest:
                    found, nearest = meshes.objects[rows[at]], distance
        for chunk in self._world.voxel_chunks():
            start, way = _in_own_space(chunk.matrix[None], origin, direction)
            if _enters(np.zeros(3), np.array(chunk.solid.shape), start, way)[0] < nearest:
                cells = np.argwhere(chunk.solid)
                if (distance := float(_enters(cells, cells + 1, start, way).min())) < nearest:
                    found, nearest = chunk.object, distance
        return (found, nearest) if found else None

    def boxes(self, objects: Collection[GameObject | UIObject] | None) -> Array:
        """Eight corners for each of those that has a mesh or is a terrain, or for all with None."""
        meshes, found = self._world.query("mesh"), [np.empty((0, 8, 3))]
        wanted = np.array([objects is None or each in objects for each in meshes.objects], bool)
        for solid, rows in self._kinds():
            found.append(_placed(solid.low, solid.high, meshes.matrices[rows[wanted[rows]]]))
        for chunk in self._world.voxel_chunks():
            if objects is None or chunk.object in objects:
                cells = np.argwhere(chunk.solid)
                found.append(_placed(cells.min(axis=0), cells.max(axis=0) + 1, chunk.matrix[None]))
        return np.vstack(found)

    def _kinds(self) -> Iterator[tuple[_Solid, Array]]:
        for (shape, model), rows in self._world.query("mesh").groups("shape", "model").items():
            yield (self._models.get(model) or self._shapes["cube"]) if model else self._shapes[shape], rows
        self._models.end_frame()


def _load(source: Source) -> _Solid | None:
    try:
        vertices, indices = triangles_of(source)
    except ValueError:  # The renderer says why, and draws a cube.
        return None
    source.settle(indices.size * vertices[0].nbytes)
    return _Solid.of(vertices[indices.ravel()])


def _placed(low: Array, high: Array, matrices: Array) -> Array:
    return np.asarray((low + _CORNERS * (high - low)) @ matrices[:, :3, :3].swapaxes(1, 2) + matrices[:, None, :3, 3])


def _in_own_space(matrices: Array, origin: Array, direction: Array) -> tuple[Array, Array]:
    """By cofactors, so that an object that is scaled to nothing gives NaN, which hits nothing."""
    a, b, c = matrices[:, :3, :3].transpose(2, 0, 1)
    inverses = np.stack([np.cross(b, c), np.cross(c, a), np.cross(a, b)], axis=1)
    inverses = inverses / (a * np.cross(b, c)).sum(axis=1)[:, None, None]
    return np.einsum("nij,nj->ni", inverses, origin - matrices[:, :3, 3]), inverses @ direction


def _enters(low: Array, high: Array, starts: Array, ways: Array) -> Array:
    """How far along each ray is inside its box, or infinity."""
    one, other = (low - starts) / ways, (high - starts) / ways
    near, far = np.minimum(one, other).max(axis=1).clip(0), np.maximum(one, other).min(axis=1)
    return np.where(near <= far, near, np.inf)


def _meets(triangles: Array, start: Array, way: Array) -> float:
    first, second, offset = (
        triangles[:, 1] - triangles[:, 0],
        triangles[:, 2] - triangles[:, 0],
        start - triangles[:, 0],
    )
    across, along = np.cross(way, second), np.cross(offset, first)
    area = (first * across).sum(axis=1)
    u, v, distance = (offset * across).sum(axis=1) / area, along @ way / area, (second * along).sum(axis=1) / area
    return float(distance[(u >= -1e-6) & (v >= -1e-6) & (u + v <= 1 + 1e-6) & (distance > 0)].min(initial=np.inf))
