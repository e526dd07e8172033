"""Transforms as bytes. A pose is ten numbers: position, rotation and scale.

One that moves is posted in 12 bytes, good to 2 mm and 0.3 degrees, in runs that share a cell of space.
"""

import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from venus._features.network.protocol import LARGEST_POST, Malformed
from venus._scene.store import Store

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

POSITION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
EXACT = np.dtype([("id", "<i8"), ("rests", "u1"), ("pose", "<f8", 10)])
HEAD = struct.Struct("<d")
"""Of a datagram: the server's time."""

# The high part of the ids, the cell, whether scales follow, and how many objects.
_RUN = struct.Struct("<IiiiBB")
_PLAIN = np.dtype([("id", "<u2"), ("position", "<u2", 3), ("rotation", "<u4")])
_SCALED = np.dtype([*_PLAIN.descr, ("scale", "<f4", 3)])
_STEPS_PER_METRE, _CELL = 512, 1 << 16
# So that the world's origin is in the middle of a cell.
_SHIFT = _CELL // 2
_FARTHEST, _LARGEST_SCALE = 2.0**46, 1e38
_OTHERS = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]])
_SHIFTS = np.array([0, 10, 20])
# No part of a quaternion but its largest is over the root of a half. 511 stands for 0.
_PER_UNIT = 511 * 2**0.5


def read(store: Store, slots: Ints) -> Floats:
    return np.hstack([each.take(slots, 0) for each in (store.position, store.rotation, store.scale)])


def write(store: Store, slots: Ints, poses: Floats) -> None:
    store.position[slots], store.rotation[slots], store.scale[slots] = np.hsplit(poses, (3, 7))
    store.stamp[slots] = store.epoch
    for slot in slots[store.watched[slots] > 0].tolist():
        store.list_move(slot)


def exact(ids: Ints, rests: Flags, poses: Floats) -> bytes:
    rows = np.empty(len(ids), EXACT)
    rows["id"], rows["rests"], rows["pose"] = ids, rests, poses
    return rows.tobytes()


def from_exact(data: bytes) -> tuple[Ints, Flags, Floats]:
    if len(data) % EXACT.itemsize:
        raise Malformed("a transform is cut short")
    rows = np.frombuffer(data, EXACT)
    poses = rows["pose"].copy()
    if not np.isfinite(poses).all() or (abs((poses[:, ROTATION].clip(-2, 2) ** 2).sum(axis=1) - 1) > 1e-3).any():
        raise Malformed("a transform is none")
    return rows["id"], rows["rests"] > 0, poses


class Movers:
    """All that move on one send tick, packed once for every client."""

    def __init__(self, rows: Ints, ids: Ints, poses: Floats, scaled: Flags) -> None:
        steps = np.rint(poses[:, POSITION].clip(-_FARTHEST / 512, _FARTHEST / 512) * _STEPS_PER_METRE)
        steps = steps.astype(np.int64) + _SHIFT
        keys = np.column_stack([ids >> 16, steps >> 16, scaled])
        order = np.lexsort(keys.T)
        packed = np.empty(len(ids), _SCALED)
        packed["id"], packed["position"] = ids & 0xFFFF, steps & 0xFFFF
        packed["rotation"] = _pack_rotations(poses[:, ROTATION])
        packed["scale"] = poses[:, SCALE].clip(-_LARGEST_SCALE, _LARGEST_SCALE)
        keys = keys[order]
        begins = np.concatenate([[True], (keys[1:] != keys[:-1]).any(axis=1)])
        self.rows = rows[order]
        self._bytes: NDArray[np.uint8] = packed[order].view(np.uint8).reshape(-1, _SCALED.itemsize)
        self._run, self._keys = begins.cumsum() - 1, keys[begins].tolist()

    def datagrams(self, chosen: Ints) -> Iterator[bytes]:
        """Each lacks its `HEAD`. `chosen` are places in `rows`, rising."""
        runs, packed, body = self._run[chosen], self._bytes.take(chosen, 0), b""
        cuts = ((runs[1:] != runs[:-1]).nonzero()[0] + 1).tolist() if runs[0] != runs[-1] else ()
        for start, end in pairwise([0, *cuts, len(runs)]):
            key = self._keys[runs[start]]
            width = _SCALED.itemsize if key[-1] else _PLAIN.itemsize
            at = start
            while at < end:
                count = min((LARGEST_POST - HEAD.size - _RUN.size - len(body)) // width, end - at)
                if count <= 0:
                    yield body
                    body = b""
                    continue
                body += _RUN.pack(*key, count) + packed[at : at + count, :width].tobytes()
                at += count
        yield body


class Datagram(NamedTuple):
    time: float
    ids: Ints
    poses: Floats
    """A scale that was not sent is NaN."""


def unpack(data: bytes) -> Datagram:
    try:
        (time,), at, runs = HEAD.unpack_from(data), HEAD.size, []
        while at < len(data) <= LARGEST_POST:
            high, *cell, scaled, count = _RUN.unpack_from(data, at)
            rows = np.frombuffer(data, _SCALED if scaled else _PLAIN, count, at + _RUN.size)
            runs.append(_unpack_run(high, cell, rows))
            at += _RUN.size + rows.nbytes
    except (struct.error, ValueError):
        raise Malformed("a transform is cut short") from None
    if not 0 <= time <= 1e12 or at != len(data):
        raise Malformed("a datagram of transforms is damaged")
    ids, poses = map(np.concatenate, zip(*runs, strict=True)) if runs else (np.empty(0, np.int64), np.empty((0, 10)))
    return Datagram(time, ids, poses)


def _unpack_run(high: int, cell: list[int], rows: NDArray[Any]) -> tuple[Ints, Floats]:
    poses = np.full((len(rows), 10), np.nan)
    poses[:, POSITION] = (np.array(cell, np.int64) * _CELL - _SHIFT + rows["position"]) / _STEPS_PER_METRE
    poses[:, ROTATION] = _unpack_rotations(rows["rotation"].astype(np.int64))
    if rows.dtype == _SCALED:
        if not np.isfinite(rows["scale"]).all():
            raise Malformed("a scale is not finite")
        poses[:, SCALE] = rows["scale"]
    return rows["id"].astype(np.int64) + (high << 16), poses


def _pack_rotations(rotations: Floats) -> Ints:
    """The place of the largest part, which follows from the other three, and those."""
    largest, each = abs(rotations).argmax(axis=1), np.arange(len(rotations))
    others = rotations[each[:, None], _OTHERS[largest]] * np.sign(rotations[each, largest])[:, None]
    steps = (np.rint(others * _PER_UNIT) + 511).clip(0, 1022).astype(np.int64)
    packed: Ints = (steps << _SHIFTS).sum(axis=1) | largest << 30
    return packed


def _unpack_rotations(packed: Ints) -> Floats:
    largest, each, rotations = packed >> 30, np.arange(len(packed)), np.empty((len(packed), 4))
    others = ((packed[:, None] >> _SHIFTS & 1023) - 511) / _PER_UNIT
    rotations[each[:, None], _OTHERS[largest]] = others
    rotations[each, largest] = np.sqrt(np.maximum(1 - (others**2).sum(axis=1), 0))
    unit: Floats = rotations / np.linalg.norm(rotations, axis=1, keepdims=True)
    return unit
