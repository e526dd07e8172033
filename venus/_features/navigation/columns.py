"""Faces as seen from above, and where among them there is room to stand."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from venus._features.navigation.measures import Profile, Rect, TooLarge
from venus._features.navigation.solids import Faces, Floats, Ints

SLACK = 0.004
"""What a step may be over its limit, or a gap under it, through rounding."""
_MOST_OVERLAPS = 400_000
_NEXT = [1, 2, 3, 0]


class Floors(NamedTuple):
    """In the order of their points."""

    point: Ints
    face: Ints
    ceiling: Ints
    """A face, or -1."""


def cross(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def heights(planes: Floats, points: Floats) -> Floats:
    return planes[..., 0] * points[..., 0] + planes[..., 1] * points[..., 1] + planes[..., 2]


def too_detailed(rect: Rect) -> TooLarge:
    x, z = (rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2
    return TooLarge(f"the level is too detailed to map near x = {x:.0f}, z = {z:.0f}; use fewer or simpler colliders")


class Plan:
    """The faces that show from above or below within a rectangle."""

    def __init__(self, faces: Faces, rect: Rect, profile: Profile) -> None:
        corners, self._rect, self._profile = faces.corners, rect, profile
        normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
        low, high = corners.min(axis=1), corners.max(axis=1)
        keep = np.abs(normals[:, 1]) > 1e-6 * np.abs(normals).max(axis=1) + 1e-12
        keep &= (low[:, ::2] <= rect[2:]).all(axis=1) & (high[:, ::2] >= rect[:2]).all(axis=1)
        corners, normals, self._low, self._high = corners[keep], normals[keep], low[keep], high[keep]
        self._corners = np.where(normals[:, 1, None, None] > 0, corners[:, ::-1], corners)
        self._outlines, self._parts = self._corners[:, :, ::2], faces.parts[keep]
        slopes = -normals[:, ::2] / normals[:, 1:2]
        self.planes = np.column_stack([slopes, corners[:, 0, 1] - (slopes * corners[:, 0, ::2]).sum(axis=1)])
        """The height is `a * x + b * z + c`."""
        steepness = np.hypot(*slopes.T)
        self._is_flat, self._is_gentle = steepness < 1e-9, steepness <= math.tan(math.radians(profile.slope + 0.1))
        self._has_columns = faces.barred is not None
        if faces.barred is not None:
            self._is_gentle &= ~faces.barred[keep]
        # A top's plane passes over the middle of its part. A lone face is both a top and a bottom.
        _, part, counts = np.unique(self._parts, return_inverse=True, return_counts=True)
        middles = np.column_stack([np.bincount(part, each) / counts for each in corners.mean(axis=1).T])[part]
        over = heights(self.planes, middles[:, ::2]) - middles[:, 1]
        self._is_top, self._is_bottom = over > -1e-6, over < 1e-6
        self._rings = shapely.linestrings(self._outlines[:, [0, 1, 2, 3, 0]])
        self._tree = shapely.STRtree(self._rings)

    def lines(self) -> Floats:
        """Between these, every column has the same floors."""
        x0, z0, x1, z1 = self._rect
        rings = self._rings
        if self._has_columns:  # The top and the bottom of each have one outline.
            rings = rings[np.sort(np.unique(self._outlines.reshape(-1, 8), axis=0, return_index=True)[1])]
        lines = np.concatenate([rings, shapely.linestrings(self._crossings())])
        return np.asarray(shapely.clip_by_rect(lines, x0 - 0.01, z0 - 0.01, x1 + 0.01, z1 + 0.01))

    def is_blocked(self, points: Floats, levels: Floats) -> NDArray[np.bool_]:
        """Whether a face is in the way of a walker whose feet are there."""
        point, _, height = self._hits(points)
        over = height - levels[point]
        return np.isin(
            np.arange(len(points)), point[(over > self._profile.step) & (over < self._profile.height + 0.05)]
        )

    def floors(self, points: Floats) -> Floors:
        point, face, height = self._hits(points)
        if not len(point):
            return Floors(point, face, face)

        # Each convex part fills one span of a column. The spans are put in the order of their tops.
        order = np.lexsort((height, self._parts[face], point))
        point, face, height = point[order], face[order], height[order]
        last = np.flatnonzero(np.append((np.diff(point) != 0) | (np.diff(self._parts[face]) != 0), True))
        first = np.append(0, last[:-1] + 1)
        order = np.lexsort((height[last], point[last]))
        first, last = first[order], last[order]

        # What is steep but no higher than a step, such as a pebble, is walked through.
        is_gentle = self._is_gentle[face[last]]
        under = last[np.maximum.accumulate(np.where(is_gentle, np.arange(len(last)), 0))]
        is_low = (point[under] == point[last]) & (height[last] - height[under] <= self._profile.step)
        keep = is_gentle | ~(is_low & self._is_gentle[face[under]])
        first, last = first[keep], last[keep]

        order = np.lexsort((height[first], point[first]))
        top, above = last[np.maximum.accumulate(order)], np.roll(first[order], -1)
        is_open = np.append(np.diff(point[top]) != 0, True)
        has_room = is_open | (height[above] - height[top] >= self._profile.height - SLACK)
        keep = has_room & self._is_gentle[face[top]]
        return Floors(point[top][keep], face[top][keep], np.where(is_open, -1, face[above])[keep])

    def _hits(self, points: Floats) -> tuple[Ints, Ints, Floats]:
        """Each point with each face over or under it, and that face's height there."""
        point, face = self._overlaps(shapely.points(points))
        for corner in range(4):
            start = self._outlines[face, corner]
            side = self._outlines[face, _NEXT[corner]] - start
            inside = cross(side, points[point] - start) >= -1e-7 * (np.abs(side[:, 0]) + np.abs(side[:, 1]))
            point, face = point[inside], face[inside]
        return point, face, heights(self.planes[face], points[point]).clip(self._low[face, 1], self._high[face, 1])

    def _overlaps(self, shapes: Floats) -> tuple[Ints, Ints]:
        found, count = [np.empty((2, 0), np.intp)], 0
        for start in range(0, len(shapes), 512):  # In batches, so that a heap is refused before it fills the memory.
            found.append(self._tree.query(shapes[start : start + 512]) + np.array([[start], [0]]))
            count += found[-1].shape[1]
            if count > _MOST_OVERLAPS:
                raise too_detailed(self._rect)
        shape, face = np.concatenate(found, axis=1)
        return shape, face

    def _crossings(self) -> Floats:
        """Where one face comes out of a floor, gets too high to step on, or gets high enough to pass under."""
        if self._is_flat.all():
            return np.empty((0, 2, 2))
        floor, other = self._overlaps(shapely.box(*(self._low[:, ::2] - 0.01).T, *(self._high[:, ::2] + 0.01).T))
        keep = self._is_gentle[floor] & self._is_top[floor] & ~(self._is_flat[floor] & self._is_flat[other])
        keep &= self._parts[floor] != self._parts[other]
        floor, other = floor[keep], other[keep]
        are_joined = (self._corners[floor, :, None] == self._corners[other, None]).all(axis=3).any(axis=(1, 2))
        floor, other = floor[~are_joined], other[~are_joined]
        outlines = self._outlines[np.where(self._is_flat[other], floor, other)]
        gaps = heights((self.planes[other] - self.planes[floor])[:, None], outlines)
        gaps = gaps - np.array([0, self._profile.step, self._profile.height])[:, None, None]
        matters = np.array([self._is_top[other], self._is_top[other], self._is_bottom[other]])
        level, pair = np.nonzero(matters & (gaps.min(axis=2) < -1e-4) & (gaps.max(axis=2) > 1e-4))
        gaps, outlines, floor, other = gaps[level, pair], outlines[pair], floor[pair], other[pair]
        rows, is_over, ends = np.arange(len(pair)), gaps > 0, []
        for side in (is_over & ~is_over[:, _NEXT]).argmax(axis=1), (~is_over & is_over[:, _NEXT]).argmax(axis=1):
            after = (side + 1) % 4
            share = gaps[rows, side] / (gaps[rows, side] - gaps[rows, after])
            ends.append(outlines[rows, side] + (outlines[rows, after] - outlines[rows, side]) * share[:, None])
        start, way = ends[0], ends[1] - ends[0]
        way[way == 0] = 1e-30
        low = (np.maximum(self._low[floor], self._low[other])[:, ::2] - 0.01 - start) / way
        high = (np.minimum(self._high[floor], self._high[other])[:, ::2] + 0.01 - start) / way
        shares = np.column_stack([np.minimum(low, high).max(axis=1), np.maximum(low, high).min(axis=1)]).clip(0, 1)
        segments: Floats = (start[:, None] + way[:, None] * shares[:, :, None])[shares[:, 0] < shares[:, 1]]
        return segments
