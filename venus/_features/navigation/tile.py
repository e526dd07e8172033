"""One square of the map, for one size of walker: triangles, and the portals between them."""

from __future__ import annotations

import math

import numpy as np
import shapely

from venus._features.navigation.columns import SLACK, cross, heights
from venus._features.navigation.measures import Profile, Rect, Xyz
from venus._features.navigation.solids import Floats, Ints, Solid
from venus._features.navigation.survey import GRID, Ground, numbered, survey, twins

Portal = tuple["Polygon", float, float, float, float]
"""What it leads to, and X and Z of its right end and then of its left."""
Edge = tuple[float, float, float, float]

_TOUCHING = 3 * GRID
_POLYGON_BYTES, _TILE_BYTES = 1100, 2000
_NO_GROUND = Ground(np.empty((0, 3, 2)), np.empty((0, 3)), np.empty(0, np.intp))


class Polygon:
    __slots__ = ("beyond", "borders", "corners", "inner", "plane", "portals", "tile")

    def __init__(self, tile: Tile, corners: list[float], plane: list[float]) -> None:
        self.tile, self.corners, self.plane = tile, corners, plane
        """X and Z of each of three corners, with the inside to the left."""
        self.inner: list[Portal] = []
        self.portals = self.inner
        """With those to other tiles, once it has been linked."""
        self.borders: tuple[tuple[int, Edge], ...] = ()
        """Its edges that lie on a side of the tile. Sides are numbered as in a `Rect`."""
        self.beyond: list[Tile] | None = None
        """The tiles across those, while it is linked."""

    def height(self, x: float, z: float) -> float:
        a, b, c = self.plane
        return a * x + b * z + c

    def holds(self, x: float, z: float) -> bool:
        ax, az, bx, bz, cx, cz = self.corners
        return (
            (bx - ax) * (z - az) >= (bz - az) * (x - ax)
            and (cx - bx) * (z - bz) >= (cz - bz) * (x - bx)
            and (ax - cx) * (z - cz) >= (az - cz) * (x - cx)
        )

    def nearest(self, x: float, y: float, z: float) -> Xyz:
        a, b, c = self.plane
        over = (y - (a * x + b * z + c)) / (1 + a * a + b * b)
        px, pz = x + a * over, z + b * over
        if self.holds(px, pz):
            return px, a * px + b * pz + c, pz
        least, found, corners = math.inf, (x, y, z), self.corners
        for at in (0, 2, 4):
            sx, sz = corners[at - 2], corners[at - 1]
            dx, dz = corners[at] - sx, corners[at + 1] - sz
            sy, dy = a * sx + b * sz + c, a * dx + b * dz
            share = ((x - sx) * dx + (y - sy) * dy + (z - sz) * dz) / (dx * dx + dy * dy + dz * dz)
            share = 0 if share < 0 else 1 if share > 1 else share
            point = sx + dx * share, sy + dy * share, sz + dz * share
            if (distance := math.dist(point, (x, y, z))) < least:
                least, found = distance, point
        return found


class Tile:
    """It depends only on which solids are near it, and not on the order in which they came."""

    def __init__(self, solids: list[Solid], rect: Rect, profile: Profile) -> None:
        self.rect, self.profile, self.weight = rect, profile, sum(solid.weight for solid in solids)
        triangles, planes, sheets = survey(solids, rect, profile) if solids else _NO_GROUND
        is_backwards = cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) < 0
        triangles = np.where(is_backwards[:, None, None], triangles[:, ::-1], triangles)
        rows = zip(triangles.reshape(-1, 6).tolist(), planes.tolist(), strict=True)
        self.polygons = [Polygon(self, corners, plane) for corners, plane in rows]
        self.size = _TILE_BYTES + _POLYGON_BYTES * len(triangles)
        self.sides: list[list[tuple[Polygon, Edge]]] = [[], [], [], []]
        self.linked: set[Polygon] = set()
        """Those of other tiles that have looked for portals into it."""
        corners = np.stack([triangles[..., 0], heights(planes[:, None], triangles), triangles[..., 1]], axis=2)
        self._low, self._high = corners.min(axis=1), corners.max(axis=1)
        if self.polygons:
            self._join(triangles, planes, sheets)

    def nearest(self, point: Xyz, within: float) -> tuple[float, Polygon, Xyz] | None:
        gaps = np.maximum(np.maximum(self._low - point, point - self._high), 0)
        bounds, found = np.sqrt((gaps * gaps).sum(axis=1)), None
        for index in np.argsort(bounds, kind="stable").tolist():
            if bounds[index] >= within:
                break
            place = self.polygons[index].nearest(*point)
            if (distance := math.dist(place, point)) < within:
                within, found = distance, (distance, self.polygons[index], place)
        return found

    def within(self, rect: Rect) -> list[Polygon]:
        """Those that may overlap it."""
        is_near = ((self._low[:, ::2] <= rect[2:]) & (self._high[:, ::2] >= rect[:2])).all(axis=1)
        return [self.polygons[index] for index in np.flatnonzero(is_near).tolist()]

    def portals_from(self, polygon: Polygon, side: int, edge: Edge) -> list[Portal]:
        """For an edge on that side of the tile next to this."""
        along, portals = 1 - side % 2, []
        start, end = edge[along], edge[along + 2]
        for other, ends in self.sides[(side + 2) % 4]:
            low, high = max(min(start, end), min(ends[along::2])), min(max(start, end), max(ends[along::2]))
            if high - low > GRID:
                right, left = (low, high) if start < end else (high, low)
                rx, rz, lx, lz = (edge[0], right, edge[0], left) if along else (right, edge[1], left, edge[1])
                x, z = (rx + lx) / 2, (rz + lz) / 2
                if abs(polygon.height(x, z) - other.height(x, z)) <= self.profile.step + SLACK:
                    portals.append((other, rx, rz, lx, lz))
        return portals

    def dissolve(self) -> None:
        """Takes it out of its neighbours, and breaks its cycles so that it is freed at once."""
        for polygon in [*self.linked, *self.polygons]:
            for tile in polygon.beyond or ():
                tile.linked.discard(polygon)
            polygon.portals, polygon.beyond = polygon.inner, None
        for polygon in self.polygons:
            polygon.inner.clear()
        self.polygons, self.sides = [], []

    def _join(self, triangles: Floats, planes: Floats, sheets: Ints) -> None:
        polygons, edges = self.polygons, np.stack([triangles, triangles[:, [1, 2, 0]]], axis=2).reshape(-1, 2, 2)
        corners = numbered(np.stack([numbered(triangles), sheets[:, None].repeat(3, axis=1)], axis=2))
        twin = twins(corners.ravel(), corners[:, [1, 2, 0]].ravel())
        inner, rim = np.flatnonzero(twin >= 0), np.flatnonzero(twin < 0)
        edge, other, ends = _seams(edges[rim], planes[rim // 3], sheets[rim // 3], self.profile.step)
        sources, targets = np.append(inner, rim[edge]) // 3, np.append(twin[inner], rim[other]) // 3
        ends = np.concatenate([edges[inner], ends]).reshape(-1, 4)
        for source, target, (rx, rz, lx, lz) in zip(sources.tolist(), targets.tolist(), ends.tolist(), strict=True):
            polygons[source].inner.append((polygons[target], rx, rz, lx, lz))
        for side, line in enumerate(self.rect):
            for index in rim[(np.abs(edges[rim, :, side % 2] - line) <= _TOUCHING).all(axis=1)].tolist():
                polygon, border = polygons[index // 3], tuple(edges[index].ravel().tolist())
                polygon.borders += ((side, border),)
                self.sides[side].append((polygon, border))


def _seams(edges: Floats, planes: Floats, sheets: Ints, step: float) -> tuple[Ints, Ints, Floats]:
    """Pairs of edges of different sheets that run along each other within a step, and the stretch that they share."""
    low, high = edges.min(axis=1) - _TOUCHING / 2, edges.max(axis=1) + _TOUCHING / 2
    boxes = shapely.box(*low.T, *high.T)
    one, other = shapely.STRtree(boxes).query(boxes)
    ways = edges[:, 1] - edges[:, 0]
    keep = (sheets[one] < sheets[other]) & ((ways[one] * ways[other]).sum(axis=1) < 0)
    one, other = one[keep], other[keep]
    lengths = np.hypot(*ways.T)
    ways, start = ways / lengths[:, None], edges[one, :1]
    reach = ((edges[other, ::-1] - start) * ways[one, None]).sum(axis=2).clip(0, lengths[one, None])
    ends = start + ways[one, None] * reach[..., None]
    keep = (reach[:, 1] - reach[:, 0] > GRID) & (
        np.abs(cross(ways[other, None], ends - edges[other, :1])) <= _TOUCHING
    ).all(axis=1)
    keep &= np.abs(heights(planes[one] - planes[other], ends.mean(axis=1))) <= step + SLACK
    one, other, ends = one[keep], other[keep], ends[keep]
    return np.append(one, other), np.append(other, one), np.concatenate([ends, ends[:, ::-1]])
