"""Static colliders as convex parts with flat faces."""

import math
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from venus._features.navigation.surroundings import Boxes, Static

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

_CUBE = np.array(list(product((0.0, 1.0), repeat=3)))[
    [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
]
_CHUNK_SIDE = 16
# How far a round shape's faces may stand off it, in metres, and the most sides that it gets for that.
_ROUGHNESS, _MOST_SIDES = 0.045, 32
_CLUSTER = 32
# Half the thickness that an upright triangle is given, so that it shows from above.
_SKIN = 0.005


class Faces(NamedTuple):
    corners: Floats
    """Four for each face. A triangle repeats its last."""
    parts: Ints
    """Which convex part each bounds, from 0. A lone face is a part too."""
    barred: NDArray[np.bool_] | None = None
    """Which cannot be walked on, however level they are."""


class Solid:
    """A collider, a chunk of voxels or a patch of a mesh. Its faces are made when a tile needs them."""

    __slots__ = ("bottom", "digest", "faces", "key", "owner", "top", "triangles", "weight", "x0", "x1", "z0", "z1")

    def __init__(self, key: bytes, low: list[float], high: list[float], weight: int, faces: Callable[[], Faces]):
        self.key, self.digest = key, zlib.crc32(key)
        """Equal for equal solids, in any process."""
        (self.x0, self.bottom, self.z0), (self.x1, self.top, self.z1) = low, high
        self.weight, self.faces = weight, faces
        """About how many faces show from above or below."""
        self.triangles: Floats | None = None
        """A mesh's, of which `sheet_of` makes its faces."""
        self.owner = 0


def solids_of(static: Static, boxes: Boxes) -> list[Solid]:
    shape, matrix, data = static.shape, static.matrix, static.data
    key = shape.encode() + np.array(matrix).tobytes()
    if shape == "box":
        is_upright = sum(abs(each) > 1e-9 for each in matrix[4:7]) == 1
        faces = partial(_convex, matrix, lambda: 2 * _CUBE - 1)
        return [Solid(key, *_bounds(matrix, 0, 1, 1, 1), 2 if is_upright else 12, faces)]
    if shape == "voxels":
        half, rows = _CHUNK_SIDE / 2, len(set(memoryview(data).cast("H")))
        return [
            Solid(key + data, *_bounds(matrix, half, half, half, half), 2 * rows, partial(_voxels, matrix, data, boxes))
        ]
    if shape in ("mesh", "convex"):
        vertices, triangles = data.vertices.astype(np.float64), data.triangles
        corners = _placed(matrix, vertices)[triangles[:, [0, 1, 2, 2]]]
        if shape == "mesh":
            return [_patch(each, partial(sheet_of, each), each) for each in _clusters(corners)]
        return [_patch(corners, lambda: Faces(corners, np.zeros(len(corners), np.intp)))]
    radius, half = data
    sides = min(4 * math.ceil(math.pi / math.acos(radius / (radius + _ROUGHNESS)) / 4), _MOST_SIDES)
    sides, is_flat = max(sides, 8), shape == "cylinder"
    wide = radius / math.cos(math.pi / sides)
    bounds = _bounds(matrix, 0, wide, half + (0 if is_flat else wide), wide)
    faces = partial(_convex, matrix, partial(_lathed, radius, half, sides, is_flat))
    return [Solid(key + np.array(data).tobytes(), *bounds, sides if is_flat else sides * sides // 2, faces)]


def _bounds(matrix: tuple[float, ...], middle: float, x: float, y: float, z: float) -> tuple[list[float], list[float]]:
    low, high = [], []
    for a, b, c, offset in (matrix[:4], matrix[4:8], matrix[8:]):
        centre, reach = offset + (a + b + c) * middle, abs(a) * x + abs(b) * y + abs(c) * z
        low.append(centre - reach)
        high.append(centre + reach)
    return low, high


def _placed(matrix: tuple[float, ...], points: Floats) -> Floats:
    rows = np.reshape(matrix, (3, 4))
    placed: Floats = (points[..., None, :] * rows[:, :3]).sum(axis=-1) + rows[:, 3]
    return placed


def _convex(matrix: tuple[float, ...], make: Callable[[], Floats]) -> Faces:
    corners = _placed(matrix, make())
    return Faces(corners, np.zeros(len(corners), np.intp))


def _voxels(matrix: tuple[float, ...], bits: bytes, boxes: Boxes) -> Faces:
    found = np.array(list(boxes(bits)), np.float64)[:, :, None, None, :]
    corners = (found[:, 0] + found[:, 1] * _CUBE).reshape(-1, 4, 3)
    return Faces(_placed(matrix, corners), np.arange(len(corners)) // len(_CUBE))


def _lathed(radius: float, half: float, sides: int, is_flat: bool) -> Floats:
    """A cylinder or a capsule, whose sides touch the real one's."""
    if is_flat:
        outline = np.array([(radius, -half), (radius, half)])
    else:
        angles = np.linspace(0, np.pi / 2, sides // 4 + 1)
        cap = np.column_stack([np.cos(angles) * radius, np.sin(angles) * radius + half])
        outline = np.concatenate([cap[::-1] * (1, -1), cap])
    turns = (np.arange(sides) + 0.5) * (2 * np.pi / sides)
    wide = outline[:, :1] / math.cos(math.pi / sides)
    rings = np.stack(np.broadcast_arrays(wide * np.cos(turns), outline[:, 1:], wide * np.sin(turns)), axis=-1)
    beside = np.roll(rings, -1, axis=1)
    walls = np.stack([rings[:-1], beside[:-1], beside[1:], rings[1:]], axis=2).reshape(-1, 4, 3)
    strips = [[at, at + 1, sides - 2 - at, sides - 1 - at] for at in range(sides // 2 - 1)]
    return np.concatenate([walls, rings[0][strips], rings[-1][strips]]) if is_flat else walls


def _clusters(corners: Floats) -> Iterator[Floats]:
    pending = [(corners, corners[:, :3, ::2].mean(axis=1))]
    while pending:
        corners, centres = pending.pop()
        if len(corners) <= _CLUSTER:
            yield corners
        else:
            order = np.argsort(centres[:, np.ptp(centres, axis=0).argmax()], kind="stable")
            pending += [(corners[each], centres[each]) for each in (order[: len(order) // 2], order[len(order) // 2 :])]


def _patch(corners: Floats, faces: Callable[[], Faces], triangles: Floats | None = None) -> Solid:
    low, high = corners.min(axis=(0, 1)) - _SKIN, corners.max(axis=(0, 1)) + _SKIN
    digest = zlib.crc32(corners.tobytes()).to_bytes(4)
    solid = Solid(low.tobytes() + high.tobytes() + digest, low.tolist(), high.tolist(), len(corners), faces)
    solid.triangles = triangles
    return solid


def sheet_of(corners: Floats) -> Faces:
    """Triangles that enclose nothing. An upright one becomes a thin slab."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    level = np.hypot(normals[:, 0], normals[:, 2])
    is_upright = np.abs(normals[:, 1]) < level * 0.002
    out = (normals[is_upright] * (1, 0, 1) / level[is_upright, None] * _SKIN)[:, None]
    start, end = corners[is_upright, :3], corners[is_upright][:, [1, 2, 0]]
    rims = np.stack([start - out, end - out, end + out, start + out], axis=2).reshape(-1, 4, 3)
    parts = np.concatenate([np.flatnonzero(~is_upright), np.flatnonzero(is_upright).repeat(3)])
    return Faces(np.concatenate([corners[~is_upright], rims]), parts)
