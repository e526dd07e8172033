"""Keyframes as curves, packed into the two arrays that `_features/animation/pose.lua` samples."""

from typing import NamedTuple

import numpy as np

from venus._models.surfaces import Array

SLACK = 1e-6
"""Seconds by which a sum of frames may miss a key that it is meant to reach."""


class Channel(NamedTuple):
    place: int
    """Of its first number in a state."""
    times: Array
    keys: Array
    """(keys, 1 or 3, numbers). A cubic key is its tangent in, its value and its tangent out."""
    path: str
    interpolation: str

    @property
    def values(self) -> Array:
        return self.keys[:, self.keys.shape[1] // 2]

    @property
    def is_still(self) -> bool:
        """As many are that exporters write."""
        has_tangents = self.keys.shape[1] > 1 and len(self.keys) > 1 and self.keys[:, ::2].any()
        return bool((self.values == self.values[0]).all() and not has_tangents)


class Clip:
    """`numbers` has a state, then the lists of times, then for each key of each curve the terms of the span after it.

    `indices` has the counts of five tables, and then the tables. That of the lists of times has each one's first and
    last place. Those of the arcs, the lines and the cubics have each curve's list, its place in a state and that of
    its terms. The last has the places of the rotations that cubics make, which are not of length 1.
    """

    def __init__(self, seconds: float, rest: Array, channels: list[Channel]) -> None:
        self.seconds, self._parts, self._size = seconds, [rest.copy()], len(rest)
        lists: dict[bytes, int] = {}
        ends, arcs, lines, cubics, loose = tables = [list[tuple[int, ...]]() for _ in range(5)]
        for channel in channels:
            place, times, _, path, interpolation = channel
            values = unit(channel.values) if path == "rotation" else channel.values
            if channel.is_still:
                self._parts[0][place : place + values.shape[1]] = values[0]
                continue
            if (number := lists.setdefault(times.tobytes(), len(lists))) == len(ends):
                ends.append((first := self._append(times), first + len(times) - 1))
            following = values if interpolation == "STEP" else _next(values)
            if interpolation == "CUBICSPLINE" or path == "weights":
                terms = _cubics(channel) if interpolation == "CUBICSPLINE" else _straight(values, following)
                cubics += [(number, place + offset, self._append(each)) for offset, each in enumerate(terms)]
                loose += [(place,)] * (path == "rotation")
            elif path == "rotation":
                arcs.append((number, place, self._append(_arcs(values, following))))
            else:
                lines.append((number, place, self._append(np.hstack([values, following - values]))))
        self.lists, self.numbers = len(lists), np.concatenate(self._parts, dtype=np.float64)
        self.indices = np.array([*map(len, tables), *(n for table in tables for row in table for n in row)], np.int64)
        self.addresses = self.numbers.ctypes.data, self.indices.ctypes.data
        self._parts.clear()

    def _append(self, numbers: Array) -> int:
        self._parts.append(numbers.ravel())
        self._size += numbers.size
        return self._size - numbers.size


def unit(quaternions: Array) -> Array:
    """One of no length stays so."""
    return np.asarray(quaternions / np.maximum(_lengths(quaternions), 1e-150))


def _next(keys: Array) -> Array:
    return np.concatenate([keys[1:], keys[-1:]])


def _arcs(start: Array, end: Array) -> Array:
    """Each start, the quaternion at right angles to it that the shorter way heads for, and the angle of that way."""
    cosine = (start * end).sum(axis=1, keepdims=True)
    across = (end - start * cosine) * np.where(cosine < 0, -1, 1)
    return np.hstack([start, unit(across), np.arctan2(_lengths(across), np.abs(cosine))])


def _cubics(channel: Channel) -> Array:
    """For each number and each key, the four coefficients in the share of the span."""
    spans, rise = (_next(channel.times) - channel.times)[:, None], _next(channel.values) - channel.values
    leaving, arriving = channel.keys[:, 2] * spans, _next(channel.keys[:, 0]) * spans
    return np.array([channel.values, leaving, 3 * rise - 2 * leaving - arriving, leaving + arriving - 2 * rise]).T


def _straight(values: Array, following: Array) -> Array:
    return np.array([values, following - values, 0 * values, 0 * values]).T


def _lengths(rows: Array) -> Array:
    return np.asarray(np.sqrt((rows * rows).sum(axis=1, keepdims=True)))
