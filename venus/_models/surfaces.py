"""What every format is read into: triangles, and their materials."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from PIL import Image

Array = NDArray[Any]

VERTEX = (3, 3, 2, 4)
"""A position, a normal, texture coordinates and a linear color."""
MOST_TRIANGLES = 1_000_000
TRIANGLE_SIZE = 600
"""Bytes, while it is being read."""
_GLOWING_VERTEX = (3, 3, 4, 4)
_LINEAR, _MIP_LINEAR, _CLAMP, _REPEAT = 9729, 9987, 33071, 10497


class Sampling(NamedTuple):
    """In OpenGL's numbers, which are also glTF's."""

    magnify: int = _LINEAR
    minify: int = _MIP_LINEAR
    wrap_u: int = _CLAMP
    wrap_v: int = _CLAMP


CLAMPED = Sampling()
REPEATED = Sampling(wrap_u=_REPEAT, wrap_v=_REPEAT)


class Map(Struct, frozen=True, eq=False):
    image: "Image.Image"
    sampling: Sampling


class Material(Struct, frozen=True):
    """All but the base color, which is in the vertices. So materials that differ only in that share a draw call."""

    color_map: Map | None = None
    glow: tuple[float, ...] = (0, 0, 0)
    glow_map: Map | None = None
    blended: bool = False
    cutoff: float = 0
    two_sided: bool = False
    unlit: bool = False


class Surface(NamedTuple):
    rows: Array
    material: Material

    @property
    def widths(self) -> tuple[int, ...]:
        """Of the attributes in a row."""
        return _GLOWING_VERTEX if self.material.glow_map else VERTEX


def vertices(positions: Array, normals: ArrayLike, uvs: ArrayLike = 0, colors: ArrayLike = 1) -> Array:
    rows = np.empty((*positions.shape[:-1], sum(VERTEX)), "f4")
    rows[..., :3], rows[..., 3:6], rows[..., 6:8], rows[..., 8:] = positions, normals, uvs, colors
    return rows.reshape(-1, sum(VERTEX))


def with_glow_uvs(rows: Array, uvs: Array) -> Array:
    """Only the rows of a material with a glow map have these, so that no other pays for them."""
    return np.hstack([rows[:, :-4], uvs.reshape(-1, 2), rows[:, -4:]], dtype="f4")


def limit_triangles(count: int) -> None:
    if count > MOST_TRIANGLES:
        raise ValueError(f"it has more than {MOST_TRIANGLES:,} triangles")


def face_normals(corners: Array) -> Array:
    """Of triangles, each as long as twice its area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def unit_normals(corners: Array, normals: Array | None) -> Array:
    """For each corner of each triangle. One that is missing or has no length is its triangle's."""
    chosen = face_normals(corners)[:, None]
    if normals is not None:
        chosen = np.where(normals.any(axis=2, keepdims=True), normals, chosen)
    return np.asarray(chosen / np.maximum(np.linalg.norm(chosen, axis=2, keepdims=True), 1e-300))


def merged(surfaces: Iterable[Surface]) -> list[Surface]:
    """One for each material. Raises ValueError if they cannot be drawn, or nothing would be seen."""
    groups: dict[Material, list[Array]] = {}
    for rows, material in surfaces:
        if len(rows):
            groups.setdefault(material, []).append(rows)
    whole = [Surface(np.vstack(group), material) for material, group in groups.items()]
    require_area([rows for rows, _ in whole])
    return whole


def require_area(parts: list[Array]) -> None:
    """Each has a row for each corner, which begins with its position."""
    if not all(np.isfinite(rows).all() for rows in parts):
        raise ValueError("it has numbers that are not finite")
    if not any(face_normals(rows[:, :3].reshape(-1, 3, 3)).any() for rows in parts):
        raise ValueError("none of its triangles has any area" if any(map(len, parts)) else "it has no triangles")
