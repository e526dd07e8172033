"""Stands in for the small triangles of a detailed mesh with columns on a grid, whose outlines never cross."""

import math

import numpy as np
from numpy.typing import NDArray

from venus._features.navigation.columns import too_detailed
from venus._features.navigation.measures import Profile, Rect
from venus._features.navigation.solids import Faces, Floats, Ints

_SIDE, _RISE = 1 / 8, 0.02
"""In metres: of a column, and what its ends are rounded to."""
_LONGEST_EDGE = 6.0
_MOST_POINTS = 2_000_000


def areas_of(corners: Floats) -> Floats:
    """It is infinite for a triangle that is too long to be taken roughly."""
    return np.where(_edges(corners).max(axis=1) < _LONGEST_EDGE, np.linalg.norm(_normals(corners), axis=1) / 2, np.inf)


def roughened(corners: Floats, rect: Rect, profile: Profile) -> Faces:
    """The tops and bottoms of the columns within a rectangle. Only a top that a gentle triangle made is walked on."""
    normals = _normals(corners)
    is_gentle = abs(normals[:, 1]) >= np.linalg.norm(normals, axis=1) * math.cos(math.radians(profile.slope + 0.1))
    points, triangle = _scattered(corners, rect)
    within = ((points[:, ::2] > np.subtract(rect[:2], _SIDE)) & (points[:, ::2] < np.add(rect[2:], _SIDE))).all(axis=1)
    (x, z), y = np.floor(points[within, ::2] / _SIDE).T, np.rint(points[within, 1] / _RISE) * _RISE
    if not len(y):
        return Faces(np.empty((0, 4, 3)), np.empty(0, np.intp))
    order = np.lexsort((y, x, z))
    x, y, z, is_gentle = x[order], y[order], z[order], is_gentle[triangle[within][order]]

    # A gap that is too low to stand in is as good as filled.
    first = _starts((np.diff(x) != 0) | (np.diff(z) != 0) | (np.diff(y) >= profile.height))
    top = np.maximum.reduceat(y, first)
    is_floor = np.maximum.reduceat(np.where(is_gentle, y, -np.inf), first) >= top - 1.5 * _RISE
    spans = np.column_stack([z[first], y[first], top, is_floor, x[first]])

    # Equal ones in a row become one.
    spans = spans[np.lexsort(spans.T[::-1])]
    first = _starts((np.diff(spans, axis=0) != (0, 0, 0, 0, 1)).any(axis=1))
    (z, bottom, top, is_floor, x0), x1 = spans[first].T, np.maximum.reduceat(spans[:, 4], first) + 1
    xs, zs = np.column_stack([x0, x0, x1, x1]) * _SIDE, np.column_stack([z, z + 1, z + 1, z]) * _SIDE
    ends = [np.stack(np.broadcast_arrays(xs, each[:, None], zs), axis=2) for each in (top, bottom - 0.001)]
    return Faces(np.concatenate(ends), np.tile(np.arange(len(top)), 2), np.tile(is_floor == 0, 2))


def _normals(corners: Floats) -> Floats:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _edges(corners: Floats) -> Floats:
    """The length of the one from each corner to the next."""
    lengths: Floats = np.linalg.norm(corners[:, [1, 2, 0]] - corners[:, :3], axis=2)
    return lengths


def _starts(is_break: NDArray[np.bool_]) -> Ints:
    return np.flatnonzero(np.append(True, is_break))


def _scattered(corners: Floats, rect: Rect) -> tuple[Floats, Ints]:
    """Points all over the triangles, half a column apart at most, with the triangle of each."""
    edges = _edges(corners)
    a, b, c = (corners[np.arange(len(corners)), (edges.argmin(axis=1) + turn) % 3] for turn in range(3))
    across, along = (np.ceil(2 * each / _SIDE).astype(np.intp) + 2 for each in (edges.min(axis=1), edges.max(axis=1)))
    if (counts := across * along).sum() > _MOST_POINTS:
        raise too_detailed(rect)
    triangle = np.arange(len(corners)).repeat(counts)
    row, place = np.divmod(np.arange(len(triangle)) - (counts.cumsum() - counts)[triangle], across[triangle])
    base = a[triangle] + (b - a)[triangle] * (place / (across[triangle] - 1))[:, None]
    return base + (c[triangle] - base) * (row / (along[triangle] - 1))[:, None], triangle
