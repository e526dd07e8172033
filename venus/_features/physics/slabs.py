"""The geometry of the pieces that flat surfaces are made of: boxes, and the voxels of a terrain."""

from collections.abc import Iterator
from itertools import product
from math import floor
from typing import NamedTuple

import rapier3d as rapier
from pyglm import glm

from venus._features.physics.records import vec
from venus._features.physics.voxels import SIDE, Cell, Voxels

FLUSH = 0.001
"""A step or a gap of up to so many metres is neither."""
PARALLEL = 1 - 1e-6
"""The cosine from which two directions are the same."""


class Slab(NamedTuple):
    """A box in world space."""

    centre: glm.dvec3
    axes: glm.dmat3x3
    half: glm.dvec3

    @staticmethod
    def of(collider: rapier.Collider) -> "Slab":
        cuboid = collider.shape.as_cuboid()
        assert cuboid
        return Slab(vec(collider.translation), _axes(collider), vec(cuboid.half_extents))

    def local(self, point: glm.dvec3) -> glm.dvec3:
        return (point - self.centre) * self.axes

    def distance(self, point: glm.dvec3) -> float:
        return glm.length(glm.max(glm.abs(self.local(point)) - self.half, 0))

    def reach(self, direction: glm.dvec3, origin: glm.dvec3) -> float:
        """How far it goes that way."""
        return glm.dot(self.centre - origin, direction) + glm.dot(glm.abs(direction * self.axes), self.half)

    def has_face(self, normal: glm.dvec3, point: glm.dvec3) -> bool:
        """Whether one lies in that plane, and looks the same way."""
        return is_axis(normal * self.axes) and abs(self.reach(normal, point)) <= FLUSH

    def faces(self) -> Iterator[tuple[glm.dvec3, glm.dvec3]]:
        """The normal and the middle of each."""
        for axis, sign in product(range(3), (1, -1)):
            normal = self.axes[axis] * sign
            yield normal, self.centre + normal * self.half[axis]

    def slabs_at(self, point: glm.dvec3) -> list["Slab"]:
        return [self] if self.distance(point) <= FLUSH else []


class Grid:
    """A terrain's voxels, as seen from one of its chunks."""

    def __init__(self, collider: rapier.Collider, chunk: Cell, voxel: glm.dvec3, voxels: Voxels) -> None:
        self._axes, self._voxel, self._voxels = _axes(collider), voxel, voxels
        self._origin = vec(collider.translation) - self._axes * (glm.dvec3(*chunk) * SIDE * voxel)

    def is_solid(self, point: glm.dvec3) -> bool:
        x, y, z = (point - self._origin) * self._axes / self._voxel
        return self._voxels[floor(x), floor(y), floor(z)]

    def has_face(self, normal: glm.dvec3, point: glm.dvec3) -> bool:
        """Whether one may lie in that plane."""
        way, cells = normal * self._axes, (point - self._origin) * self._axes / self._voxel
        return is_axis(way) and abs(glm.dot((cells - glm.round(cells)) * self._voxel, way)) <= FLUSH

    def faces(self) -> Iterator[tuple[glm.dvec3, glm.dvec3]]:
        """One of each set of parallel planes."""
        return ((self._axes[axis], self._origin) for axis in range(3))

    def slabs_at(self, point: glm.dvec3) -> list[Slab]:
        local, half = (point - self._origin) * self._axes, glm.abs(self._voxel) / 2
        low, high = (local - FLUSH) / self._voxel, (local + FLUSH) / self._voxel
        xs, ys, zs = (sorted({floor(low[axis]), floor(high[axis])}) for axis in range(3))
        return [
            Slab(self._origin + self._axes * ((glm.dvec3(*cell) + 0.5) * self._voxel), self._axes, half)
            for cell in product(xs, ys, zs)
            if self._voxels[cell]
        ]


Solid = Slab | Grid


def is_axis(direction: glm.dvec3) -> bool:
    return max(glm.abs(direction)) > PARALLEL


def are_flush(a: Solid, b: Solid) -> bool:
    """Whether they have faces in one plane. It is the same either way round."""
    if isinstance(a, Grid) != isinstance(b, Grid):
        box, grid = (b, a) if isinstance(a, Grid) else (a, b)
        return any(grid.has_face(*face) for face in box.faces())
    return any(b.has_face(*face) for face in a.faces()) or any(a.has_face(*face) for face in b.faces())


def _axes(collider: rapier.Collider) -> glm.dmat3x3:
    x, y, z, w = collider.rotation.quaternion
    return glm.mat3_cast(glm.normalize(glm.dquat(w, x, y, z)))
