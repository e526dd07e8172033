"""Keyframes as curves, which are sampled for many channels and many times at once.

Arrays here have their instances last. All arithmetic is element by element, so that an instance's result does not
depend, in any bit, on which others are sampled with it.
"""

from typing import NamedTuple

import numpy as np

from venus._models.surfaces import Array

SLACK = 1e-6
"""Seconds by which a sum of frames may miss a key that it is meant to reach."""
_QUATERNION = 4


class Channel(NamedTuple):
    rows: Array
    """(width, count): its rows of a state. Only morph weights come more than one to a channel."""
    times: Array
    keys: Array
    """(keys, 1 or 3, width, count). A cubic key is its tangent in, its value and its tangent out."""
    interpolation: str


class Curves:
    """Channels of one width and one interpolation. Each key has the terms of the span that it begins."""

    def __init__(self, channels: list[Channel]) -> None:
        self.rows = np.hstack([each.rows for each in channels])
        self._is_rotation, interpolation = len(self.rows) == _QUATERNION, channels[0].interpolation
        self._is_arc = self._is_rotation and interpolation == "LINEAR"
        distinct = {each.times.tobytes(): each.times for each in channels}
        numbers = {key: number for number, key in enumerate(distinct)}
        lengths = np.array([len(each) for each in distinct.values()])
        self._times = np.concatenate(list(distinct.values()))
        self._last = (lengths.cumsum() - 1)[:, None]
        self._first = self._last - lengths[:, None] + 1
        spans = np.append(np.diff(self._times), 0)
        spans[self._last] = 0
        self._rates = np.divide(1, spans, out=np.zeros_like(spans), where=spans > 0)
        # The lists of times lie end to end on one line, so that one search serves them all.
        self._shifts = (np.arange(len(lengths)) * (np.ptp(self._times) + 1))[:, None]
        self._line = self._times + np.repeat(self._shifts, lengths)

        counts = [each.rows.shape[1] for each in channels]
        self._inputs = np.repeat([numbers[each.times.tobytes()] for each in channels], counts)
        sizes = lengths[self._inputs]
        self._offsets = (sizes.cumsum() - sizes)[:, None] - self._first[self._inputs]
        keys = np.concatenate(
            [each.keys.transpose(1, 2, 3, 0).reshape(*each.keys.shape[1:3], -1) for each in channels], 2
        )
        spans = spans[np.arange(keys.shape[2]) - np.repeat(self._offsets, sizes)]
        self._terms = np.ascontiguousarray(self._terms_of(keys, spans, interpolation))

    def sample(self, times: Array) -> Array:
        """(width, channels, times). Before its first key and after its last, a channel holds still."""
        found = self._line.searchsorted(times + self._shifts + SLACK, "right") - 1
        found = np.minimum(np.maximum(found, self._first), self._last)
        shares = np.minimum(np.maximum((times - self._times.take(found)) * self._rates.take(found), 0), 1)
        terms, shares = self._terms.take(found.take(self._inputs, 0) + self._offsets, -1), shares.take(self._inputs, 0)
        if self._is_arc:
            return _along(terms[:4], terms[4:8], terms[8] * shares)
        values = terms[-1]
        for term in terms[-2::-1]:
            values = values * shares + term
        return unit(values) if self._is_rotation else np.asarray(values)

    def _terms_of(self, keys: Array, spans: Array, interpolation: str) -> Array:
        if interpolation == "STEP":
            return keys
        here = keys[len(keys) // 2]
        following = np.where(spans > 0, np.roll(here, -1, 1), here)
        if self._is_arc:
            return np.vstack([unit(here), *_arc(unit(here), unit(following))])
        rise = following - here
        if interpolation == "LINEAR":
            return np.array([here, rise])
        leaving, arriving = keys[2] * spans, np.roll(keys[0], -1, 1) * spans
        return np.array([here, leaving, 3 * rise - 2 * leaving - arriving, leaving + arriving - 2 * rise])


def unit(quaternions: Array) -> Array:
    """One of no length stays so, and makes the matrix of no turn."""
    return np.asarray(quaternions / np.maximum(np.sqrt(_dot(quaternions, quaternions)), 1e-150))


def slerp(start: Array, end: Array, shares: Array) -> Array:
    across, angle = _arc(start, end)
    return _along(start, across, angle * shares)


def _arc(start: Array, end: Array) -> tuple[Array, Array]:
    """Of the shorter way: the quaternion at right angles to `start` that it heads for, and its angle."""
    cosine = _dot(start, end)
    across = (end - start * cosine) * np.where(cosine < 0, -1, 1)
    return unit(across), np.arctan2(np.sqrt(_dot(across, across)), np.abs(cosine))


def _along(start: Array, across: Array, angle: Array) -> Array:
    return np.asarray(start * np.cos(angle) + across * np.sin(angle))


def _dot(a: Array, b: Array) -> Array:
    return np.asarray(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3])
