"""The geometry of the pieces that flat surfaces are made of: boxes, and the voxels of a terrain."""

from collections.abc import Iterator
from itertools import product
from math import copysign, floor, hypot, prod
from typing import NamedTuple

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray
from pyglm import glm

from venus._features.physics.records import Part, Pose, vec
from venus._features.physics.voxels import SIDE, Cell, Voxels

FLUSH = 0.001
"""A step or a gap of up to so many metres is neither."""
_PARALLEL = 1 - 1e-6
_MOST_CELLS = 4096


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

    def at(self, pose: Pose) -> "Slab":
        return Slab(pose.position, glm.mat3_cast(pose.rotation), self.half)

    def local(self, point: glm.dvec3) -> glm.dvec3:
        return (point - self.centre) * self.axes

    def distance(self, point: glm.dvec3) -> float:
        return glm.length(glm.max(glm.abs(self.local(point)) - self.half, 0))

    def within(self, point: glm.dvec3, margin: float) -> glm.dvec3:
        """The nearest point that is so far inside."""
        half = glm.max(self.half - margin, 0)
        return self.centre + self.axes * glm.clamp(self.local(point), -half, half)

    def reach(self, direction: glm.dvec3, origin: glm.dvec3) -> float:
        """How far it goes that way."""
        return glm.dot(self.centre - origin, direction) + glm.dot(glm.abs(direction * self.axes), self.half)

    def has_face(self, normal: glm.dvec3, point: glm.dvec3) -> bool:
        """Whether one lies in that plane, and looks the same way."""
        return is_axis(normal * self.axes) and abs(self.reach(normal, point)) <= FLUSH

    def faces(self) -> Iterator[tuple[glm.dvec3, glm.dvec3]]:
        """The normal and the middle of each."""
        for axis, sign in product(range(3), (1, -1)):
            normal = glm.dvec3(self.axes[axis]) * sign
            yield normal, self.centre + normal * self.half[axis]

    def depth_of(self, other: "Convex", normal: glm.dvec3) -> float:
        """How far another box is sunk below the face that looks that way."""
        return self.reach(normal, self.centre) + other.reach(-normal, self.centre)

    def is_skimmed(self, start: "Convex", end: "Convex", depth: float) -> bool:
        """Whether a box that goes from one place to another sinks no deeper than that into it."""
        return any(max(self.depth_of(start, face), self.depth_of(end, face)) <= depth for face, _ in self.faces())

    def slabs_at(self, point: glm.dvec3) -> list["Slab"]:
        return [self] if self.distance(point) <= FLUSH else []


class Hull(NamedTuple):
    """A convex shape in world space that meets pieces as a box does."""

    centre: glm.dvec3
    axes: glm.dmat3x3
    half: glm.dvec3
    corners: NDArray[np.float32] | None
    """None for a cylinder."""

    @staticmethod
    def of(part: Part) -> "Hull":
        collider = part.collider
        half = vec(collider.shape.compute_aabb(rapier.Isometry3()).half_extents)
        return Hull(vec(collider.translation), _axes(collider), half, part.form.vertices if part.form else None)

    def at(self, pose: Pose) -> "Hull":
        return self._replace(centre=pose.position, axes=glm.mat3_cast(pose.rotation))

    def reach(self, direction: glm.dvec3, origin: glm.dvec3) -> float:
        x, y, z = direction * self.axes
        if self.corners is None:
            own = abs(y) * self.half.y + hypot(x, z) * self.half.x
        else:
            own = float((self.corners @ (x, y, z)).max())
        return glm.dot(self.centre - origin, direction) + own


class Grid:
    """A terrain's voxels, as seen from one of its chunks."""

    def __init__(self, collider: rapier.Collider, chunk: Cell, voxel: glm.dvec3, voxels: Voxels) -> None:
        self._axes, self._voxel, self._voxels = _axes(collider), voxel, voxels
        self._origin = vec(collider.translation) - self._axes * (glm.dvec3(*chunk) * SIDE * voxel)

    def is_solid(self, point: glm.dvec3) -> bool:
        x, y, z = (point - self._origin) * self._axes / self._voxel
        return self._voxels[floor(x), floor(y), floor(z)]

    def is_on_face(self, point: glm.dvec3, normal: glm.dvec3, towards: glm.dvec3) -> bool:
        """Whether there is a bare face with that normal, just beside a point on the side of another."""
        aside = glm.dvec3(*(copysign(1, each) for each in (towards - point) * self._axes))
        way = normal * self._axes
        near, out = point + self._axes * (aside * (1 - glm.abs(way))) * FLUSH, normal * FLUSH
        return is_axis(way) and self.is_solid(near - out) and not self.is_solid(near + out)

    def has_face(self, normal: glm.dvec3, point: glm.dvec3) -> bool:
        """Whether one may lie in that plane."""
        way, cells = normal * self._axes, (point - self._origin) * self._axes / self._voxel
        return is_axis(way) and abs(glm.dot((cells - glm.floor(cells + 0.5)) * self._voxel, way)) <= FLUSH

    def faces(self) -> Iterator[tuple[glm.dvec3, glm.dvec3]]:
        """One of each set of parallel planes."""
        return ((glm.dvec3(self._axes[axis]), self._origin) for axis in range(3))

    def is_skimmed(self, start: "Convex", end: "Convex", depth: float) -> bool:
        spans = []
        for axis in range(3):
            way = glm.dvec3(self._axes[axis]) * copysign(1, self._voxel[axis])
            low, high = (max(start.reach(each, self._origin), end.reach(each, self._origin)) for each in (-way, way))
            side = abs(self._voxel[axis])
            spans.append(range(floor((depth - low) / side), floor((high - depth) / side) + 1))
        return prod(map(len, spans)) <= _MOST_CELLS and not any(self._voxels[x, y, z] for x, y, z in product(*spans))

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
Convex = Slab | Hull


def is_axis(direction: glm.dvec3) -> bool:
    return max(glm.abs(direction)) > _PARALLEL


def are_flush(a: Solid, b: Solid) -> bool:
    """Whether they have faces in one plane. It is the same either way round."""
    if isinstance(a, Grid) != isinstance(b, Grid):
        box, grid = (b, a) if isinstance(a, Grid) else (a, b)
        return any(grid.has_face(*face) for face in box.faces())
    return any(b.has_face(*face) for face in a.faces()) or any(a.has_face(*face) for face in b.faces())


def _axes(collider: rapier.Collider) -> glm.dmat3x3:
    x, y, z, w = collider.rotation.quaternion
    return glm.mat3_cast(glm.normalize(glm.dquat(w, x, y, z)))
