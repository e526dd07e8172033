"""Flat-shaded solids with a color at each corner, and the ways to place and join them."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ImageColor

Array = NDArray[Any]
Point = Sequence[float]
Colors = str | Sequence[str]
"""One color, or one for each band of a solid."""


def rgb(color: str) -> Array:
    return np.array(ImageColor.getrgb(color)) / 255


@dataclass(frozen=True)
class Shape:
    corners: Array
    """(triangles, 3, 3), anticlockwise from outside."""
    colors: Array
    glows: Array
    """For each triangle, whether it is as bright in the dark."""

    def __add__(self, other: "Shape") -> "Shape":
        return join([self, other])

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        return replace(self, corners=self.corners + np.array([x, y, z]))

    def scaled(self, *factors: float) -> "Shape":
        return replace(self, corners=self.corners * factors)

    def turned(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        """By degrees about Z, then X, then Y."""
        corners = self.corners.copy()
        for degrees, plane in (z, [0, 1]), (x, [1, 2]), (y, [2, 0]):
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            corners[..., plane] = corners[..., plane] @ [[cos, sin], [-sin, cos]]
        return replace(self, corners=corners)

    def mirrored(self) -> "Shape":
        return Shape(self.corners[:, ::-1] * (-1, 1, 1), self.colors[:, ::-1], self.glows)

    def paired(self) -> "Shape":
        return self + self.mirrored()

    def around(self, count: int) -> "Shape":
        return join(self.turned(y=360 * n / count) for n in range(count))

    def glowing(self) -> "Shape":
        return replace(self, glows=np.ones_like(self.glows))

    def faded(self, color: str, none: float, full: float) -> "Shape":
        """Towards a color, between two heights."""
        share = ((self.corners[..., 1:2] - none) / (full - none)).clip(0, 1)
        return replace(self, colors=self.colors + (rgb(color) - self.colors) * share)

    def topped(self, color: str, level: float) -> "Shape":
        """With that color on the faces whose normals rise by more than `level`, as moss grows."""
        a, b, c = self.corners.swapaxes(0, 1)
        normals = np.cross(b - a, c - a)
        upward = normals[:, 1] > level * np.linalg.norm(normals, axis=1)
        return replace(self, colors=np.where(upward[:, None, None], rgb(color), self.colors))

    def mottled(self, amount: float = 0.06) -> "Shape":
        shades = 1 + amount * noise(self.corners.mean(axis=1))[:, None, :1]
        return replace(self, colors=(self.colors * shades).clip(0, 1))

    def rough(self, *amounts: float) -> "Shape":
        """Corners that meet move together, so it stays closed."""
        return replace(self, corners=self.corners + noise(self.corners) * amounts)


def noise(points: Array) -> Array:
    """Three numbers from -1 to 1 for each point. Whole-number arithmetic makes them the same on every machine."""
    mixed = np.floor(points * 499 + 0.37).astype(np.int64) @ [[127, 269, 113], [311, 183, 271], [74, 246, 124]] % 9973
    return np.asarray((mixed * mixed * 31 + mixed * 17 + 4001) % 9973 / 4986 - 1)


def join(shapes: Iterable[Shape]) -> Shape:
    return Shape(*map(np.concatenate, zip(*((s.corners, s.colors, s.glows) for s in shapes), strict=True)))


def faces(corners: ArrayLike, color: str) -> Shape:
    triangles = np.asarray(corners, float).reshape(-1, 3, 3)
    a, b, c = triangles.swapaxes(0, 1)
    triangles = triangles[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9]
    return Shape(triangles, np.broadcast_to(rgb(color), triangles.shape), np.zeros(len(triangles), bool))


def loft(rings: Sequence[Array], colors: Colors) -> Shape:
    """A skin over rings of points, which run anticlockwise when seen from the last."""
    bands = []
    colors = [colors] * (len(rings) - 1) if isinstance(colors, str) else colors
    for (low, high), color in zip(pairwise(rings), colors, strict=True):
        low_next, high_next = np.roll(low, -1, 0), np.roll(high, -1, 0)
        bands.append(faces(np.stack([low, low_next, high, low_next, high_next, high], 1), color))
    return join(bands)


def circle(sides: int, start: float = 0.5) -> Array:
    angles = (np.arange(sides) + start) * math.tau / sides
    return np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)])


def lathe(sides: int, profile: Sequence[Point], colors: Colors, twist: float = 0) -> Shape:
    """(radius, height) from the bottom up, turned about Y. Each ring is `twist` of a side on from the last."""
    return loft([circle(sides, 0.5 + n * twist) * r + (0, y, 0) for n, (r, y) in enumerate(profile)], colors)


def ball(radius: float, color: str, sides: int = 7, twist: float = 0.5) -> Shape:
    angles = np.linspace(0, math.pi, sides // 2 + 2)
    return lathe(sides, [(radius * math.sin(a), -radius * math.cos(a)) for a in angles], color, twist)


def block(x: float, y: float, z: float, color: str, bevel: float = 0) -> Shape:
    """A box that stands on the origin. `bevel` cuts the edges of its top."""
    square = np.sign(circle(4)) / 2
    steps = (0, 0, 0), (x, 0, z), (x, y - bevel, z), (x - 2 * bevel, y, z - 2 * bevel), (0, y, 0)
    return loft([square * (wide, 0, deep) + (0, high, 0) for wide, high, deep in steps], color)


def tube(sides: int, path: Sequence[Point], colors: Colors) -> Shape:
    """Along (x, y, z, radius). The path must not run straight along Z."""
    points = np.array(path, float)
    rings = []
    for (*centre, radius), ahead in zip(points, np.gradient(points[:, :3], axis=0), strict=True):
        up = ahead / np.linalg.norm(ahead)
        right = np.cross(up, (0, 0, 1))
        right /= np.linalg.norm(right)
        rings.append(circle(sides) @ [right, up, np.cross(right, up)] * radius + centre)
    return loft(rings, colors)


def cushion(outline: Sequence[Point], depth: float, color: str) -> Shape:
    """An anticlockwise outline of (x, y) about the origin, puffed out along Z."""
    ring = np.pad(np.array(outline, float), ((0, 0), (0, 1)))
    return loft(
        [ring * size + (0, 0, z * depth) for size, z in ((0, -0.5), (0.6, -0.4), (1, 0), (0.6, 0.4), (0, 0.5))], color
    )


def scatter(places: Sequence[Point], make: Callable[[int], Shape]) -> Shape:
    """One at each (x, z, size), each turned another way."""
    return join(make(n).scaled(size).turned(y=137 * n).at(x, 0, z) for n, (x, z, size) in enumerate(places))
