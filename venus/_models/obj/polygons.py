"""Cuts faces into triangles."""

import mapbox_earcut
import numpy as np

from venus._models.surfaces import Array

_MOST_CORNERS = 20_000
"""Of a concave face, since the time to cut one can grow with the square of that."""


def triangulate(points: Array, sizes: Array) -> tuple[Array, Array]:
    """From the corners of faces of those sizes: three rows of `points` for each triangle, and its face."""
    if not np.isfinite(points).all():
        raise ValueError("it has numbers that are not finite")
    starts, triangles, owners = np.cumsum(sizes) - sizes, [], []
    for size in np.unique(sizes):
        faces = np.flatnonzero(sizes == size)
        rows = starts[faces, None] + np.arange(size)
        convex = np.full(len(faces), True)
        if size > 3:
            outlines = points[rows] - points[rows[:, :1]]
            following = np.roll(outlines, -1, axis=1)
            normals, edges = np.cross(outlines, following).sum(axis=1), following - outlines
            convex = (np.einsum("fci,fi->fc", np.cross(edges, np.roll(edges, -1, axis=1)), normals) > 0).all(axis=1)
            for each in np.flatnonzero(~convex):
                triangles.append(rows[each][_clip_ears(outlines[each], normals[each])])
                owners.append(np.full(len(triangles[-1]), faces[each]))
        second = np.arange(1, size - 1)
        triangles.append(rows[convex][:, np.column_stack([0 * second, second, second + 1])].reshape(-1, 3))
        owners.append(np.repeat(faces[convex], size - 2))
    return np.concatenate(triangles), np.concatenate(owners)


def _clip_ears(outline: Array, normal: Array) -> Array:
    """Triangles that wind as the outline does."""
    if len(outline) > _MOST_CORNERS:
        raise ValueError(f"a concave face has more than {_MOST_CORNERS:,} corners")
    axis = int(np.abs(normal).argmax())
    flat = np.ascontiguousarray(outline[:, [(axis + 1) % 3, (axis + 2) % 3]])
    triangles = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)
    # Three corners taken in the outline's order wind as it does, if their triangle is inside it.
    return np.sort(triangles, axis=1)
