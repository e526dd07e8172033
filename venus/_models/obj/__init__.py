"""Wavefront OBJ, with its .mtl files."""

from collections.abc import Iterator

import numpy as np

from venus._models.obj import polygons
from venus._models.obj.geometry import Geometry
from venus._models.source import Source
from venus._models.surfaces import TRIANGLE_SIZE, Array, Surface, face_normals, unit_normals, vertices, with_glow_uvs

_PARSED = 4
"""Bytes for each of the file's."""


def triangles(data: bytes, source: Source) -> Iterator[Array]:
    """The positions of their corners."""
    geometry = _geometry(data, source)
    if len(geometry.sizes):
        yield geometry.positions[polygons.triangulate(geometry.positions, geometry.sizes)[0]]


def surfaces(data: bytes, source: Source) -> Iterator[Surface]:
    from venus._models.obj.materials import GAMMA, Library

    geometry = _geometry(data, source)
    if not len(geometry.sizes):
        return
    library = Library(geometry.libraries, source)
    corners, faces = polygons.triangulate(geometry.positions, geometry.sizes)
    positions = geometry.positions[corners]
    normals = geometry.normals[corners]
    _smooth(normals, positions, geometry.vertices[corners], geometry.smoothing[faces])
    normals, used = unit_normals(positions, normals), geometry.materials[faces]
    order = np.argsort(used, kind="stable")
    for chosen in np.split(order, np.flatnonzero(np.diff(used[order])) + 1) if len(order) else ():
        look, own = library.get(geometry.material_names[used[chosen[0]]]), corners[chosen]
        colors = np.ones((len(own), 3, 4)) * look.color
        colors[..., :3] *= geometry.colors[geometry.vertices[own]] ** GAMMA
        rows = vertices(positions[chosen], normals[chosen], look.color_options.place(geometry.uvs[own]), colors)
        if look.material.glow_map:
            rows = with_glow_uvs(rows, look.glow_options.place(geometry.uvs[own]))
        yield Surface(rows, look.material)


def _geometry(data: bytes, source: Source) -> Geometry:
    source.claim(0, briefly=_PARSED * len(data))
    geometry = Geometry(data, source.problems)
    source.claim(int((geometry.sizes - 2).clip(0).sum()) * TRIANGLE_SIZE)
    return geometry


def _smooth(normals: Array, positions: Array, vertices: Array, groups: Array) -> None:
    """Gives a corner with no normal the sum of those of the triangles that share its vertex and smoothing group."""
    wanted = (groups > 0)[:, None] & ~normals.any(axis=2)
    if wanted.any():
        _, shared = np.unique((groups[:, None] * (vertices.max() + 1) + vertices)[wanted], return_inverse=True)
        facing = face_normals(positions)[np.nonzero(wanted)[0]]
        normals[wanted] = np.column_stack([np.bincount(shared, axis) for axis in facing.T])[shared]
