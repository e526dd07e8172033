"""The built-in shapes, as rows of vertices, three to a triangle."""

from collections.abc import Sequence

import numpy as np

from venus._models.surfaces import vertices
from venus._play.gpu import Array

TRIANGLES = np.array([0, 1, 2, 0, 2, 3])
"""Of a quad's corners."""

_SIDES, _RINGS = 24, 6


def with_backs(rows: Array) -> Array:
    """Those triangles, and the same facing the other way."""
    backs = rows[::-1].copy()
    backs[:, 3:6] *= -1
    return np.vstack([rows, backs])


def cube_faces() -> list[tuple[Array, Array]]:
    """Each one's normal, and its corners on the cube from 0 to 1, anticlockwise from outside."""
    faces = []
    for axis in range(3):
        normal, u, v = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        corners = np.array([0 * u, u, u + v, v])
        faces += [(normal, corners + normal), (-normal, corners[::-1])]
    return faces


def _lathe(profile: Sequence[tuple[float, float, float, float]]) -> Array:
    """Turns points about Y. Each is a radius, a height and those parts of its normal, from the bottom up."""
    angles = np.linspace(-np.pi, np.pi, _SIDES + 1)
    ring = np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1)
    up = np.array([0, 1, 0])
    grid = np.array([np.hstack([r * ring + y * up, out * ring + rise * up]) for r, y, out, rise in profile])
    # A texture goes once round, with its middle at the front, and evenly down the profile.
    along = np.cumsum(np.linalg.norm(np.diff(np.array(profile)[:, :2], axis=0, prepend=[profile[0][:2]]), axis=1))
    grid = np.dstack([grid, *np.meshgrid(np.linspace(0, 1, _SIDES + 1), 1 - along / along[-1])])
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2)[:, :, TRIANGLES]
    return vertices(quads[..., :3], quads[..., 3:6], quads[..., 6:])


def _flat(rows: Array) -> Array:
    """Lays a texture on a flat face: upright on a side, and with its top towards -Z on a top."""
    normal = rows[0, 3:6]
    right = np.array([1, 0, 0]) if normal[1] else np.cross((0, 1, 0), normal)
    rows[:, 6:8] = rows[:, :3] @ np.column_stack([right, np.cross(right, normal)]) + 0.5
    return rows


def _capsule(half: float) -> Array:
    angles = np.linspace(0, np.pi / 2, _RINGS + 1)
    dome = [(np.cos(each) / 2, np.sin(each) / 2 + half, np.cos(each), np.sin(each)) for each in angles]
    return _lathe([(r, -y, out, -rise) for r, y, out, rise in reversed(dome)] + dome)


def built_in() -> dict[str, Array]:
    faces = [_flat(vertices(corners[TRIANGLES] - 0.5, normal)) for normal, corners in cube_faces()]
    plane = np.vstack(faces[2:4])
    plane[:, 1] = 0
    bottom, top = [(0, -0.5, 0, -1), (0.5, -0.5, 0, -1)], [(0.5, 0.5, 0, 1), (0, 0.5, 0, 1)]
    return {
        "cube": np.vstack(faces),
        "sphere": _capsule(0),
        "plane": plane,
        "cylinder": np.vstack(
            [_flat(_lathe(bottom)), _lathe([(0.5, -0.5, 1, 0), (0.5, 0.5, 1, 0)]), _flat(_lathe(top))]
        ),
        "capsule": _capsule(0.5),
    }
