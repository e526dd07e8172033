"""Transforms as bytes. A pose is ten numbers: position, rotation and scale.

One that moves is posted in 12 bytes, good to 2 mm and 0.3 degrees, in runs that share a cell of space.
"""

import struct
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
_SCALE = np.dtype(("<f4", 3))
_SIZE, _SCALED_SIZE = _PLAIN.itemsize, _PLAIN.itemsize + _SCALE.itemsize
_ROOM = LARGEST_POST - HEAD.size - _RUN.size
_STEPS_PER_METRE, _CELL = 512, 1 << 16
# So that the world's origin is in the middle of a cell.
_SHIFT = _CELL // 2
_FARTHEST, _LARGEST_SCALE = 2.0**37, 1e38
_OTHERS = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]])
_SHIFTS, _PLACES = np.array([0, 10, 20]), np.array([[0], [1], [2]])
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
        axes = np.ascontiguousarray(poses.T)  # numpy is several times as fast along the long side.
        steps = np.rint(axes[POSITION].clip(-_FARTHEST, _FARTHEST) * _STEPS_PER_METRE).astype(np.int64) + _SHIFT
        keys = np.vstack([ids >> 16, steps >> 16, scaled])
        varied = keys[(keys != keys[:, :1]).any(axis=1)]
        # A sort of 16-bit keys is a radix sort. Two cells that it cannot tell apart only take more runs.
        order = np.lexsort(varied.astype(np.int16)) if len(varied) else np.arange(len(ids))
        varied, self.rows = varied.take(order, 1), rows.take(order)
        packed = np.empty(len(ids), _PLAIN)
        packed["id"], packed["rotation"] = ids, _pack_rotations(axes[ROTATION])
        np.copyto(packed["position"].T, steps, casting="unsafe")
        self._packed = packed.view(f"V{_PLAIN.itemsize}").take(order)
        self._scales = poses[order, SCALE].clip(-_LARGEST_SCALE, _LARGEST_SCALE).astype("<f4") if scaled.any() else None
        starts = np.concatenate([[0], (varied[:, 1:] != varied[:, :-1]).any(axis=0).nonzero()[0] + 1])
        self._ends = np.append(starts[1:], len(ids))
        self._runs = [(_RUN.pack(*key, 0)[:-1], key[-1]) for key in keys[:, order[starts]].T.tolist()]

    def datagrams(self, chosen: Ints) -> list[bytes]:
        """Each lacks its `HEAD`. `chosen` are places in `rows`, rising."""
        packed, bodies, at = self._packed.take(chosen).tobytes(), [b""], 0
        for (head, is_scaled), end in zip(self._runs, chosen.searchsorted(self._ends).tolist(), strict=True):
            while at < end:
                if (count := (_ROOM - len(bodies[-1])) // (_SCALED_SIZE if is_scaled else _SIZE)) <= 0:
                    bodies.append(b"")
                    continue
                stop = min(at + count, end)
                bodies[-1] += head + (stop - at).to_bytes() + packed[at * _SIZE : stop * _SIZE]
                if is_scaled and self._scales is not None:
                    bodies[-1] += self._scales[chosen[at:stop]].tobytes()
                at = stop
        return bodies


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
            rows = np.frombuffer(data, _PLAIN, count, at + _RUN.size)
            scales = np.frombuffer(data, _SCALE, count if scaled else 0, at + _RUN.size + rows.nbytes)
            runs.append(_unpack_run(high, cell, rows, scales))
            at += _RUN.size + rows.nbytes + scales.nbytes
    except (struct.error, ValueError):
        raise Malformed("a transform is cut short") from None
    if not 0 <= time <= 1e12 or at != len(data):
        raise Malformed("a datagram of transforms is damaged")
    ids, poses = map(np.concatenate, zip(*runs, strict=True)) if runs else (np.empty(0, np.int64), np.empty((0, 10)))
    return Datagram(time, ids, poses)


def _unpack_run(high: int, cell: list[int], rows: NDArray[Any], scales: NDArray[Any]) -> tuple[Ints, Floats]:
    poses = np.full((len(rows), 10), np.nan)
    poses[:, POSITION] = (np.array(cell, np.int64) * _CELL - _SHIFT + rows["position"]) / _STEPS_PER_METRE
    poses[:, ROTATION] = _unpack_rotations(rows["rotation"].astype(np.int64))
    if len(scales):
        if not np.isfinite(scales).all():
            raise Malformed("a scale is not finite")
        poses[:, SCALE] = scales
    return rows["id"].astype(np.int64) + (high << 16), poses


def _pack_rotations(parts: Floats) -> Ints:
    """The place of the largest part, which follows from the other three, and those. It takes a row for each part."""
    largest = abs(parts).argmax(axis=0)
    factors = np.copysign(_PER_UNIT, parts.take(largest * len(largest) + np.arange(len(largest))))
    others = np.where(largest > _PLACES, parts[:3], parts[1:])
    a, b, c = (others * factors + 511.5).clip(0, 1022).astype(np.int64)
    packed: Ints = a | b << 10 | c << 20 | largest << 30
    return packed


def _unpack_rotations(packed: Ints) -> Floats:
    largest, each, rotations = packed >> 30, np.arange(len(packed)), np.empty((len(packed), 4))
    others = ((packed[:, None] >> _SHIFTS & 1023) - 511) / _PER_UNIT
    rotations[each[:, None], _OTHERS[largest]] = others
    rotations[each, largest] = np.sqrt(np.maximum(1 - (others**2).sum(axis=1), 0))
    unit: Floats = rotations / np.linalg.norm(rotations, axis=1, keepdims=True)
    return unit
