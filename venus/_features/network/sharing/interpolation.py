"""Moves a client's copies along the poses that it has been sent."""

import math
from enum import IntEnum

import numpy as np
from pyglm import glm

from venus._features.network.sharing import poses
from venus._features.network.sharing.poses import POSITION, ROTATION, SCALE, Flags, Floats, Ints
from venus._features.network.sharing.timeline import Timeline
from venus._scene.store import Store

_SAMPLES, _SNAP, _INSTANT = 8, 10.0, 1 / 60
# In seconds. What the client itself has moved is put back once it has let go for so long.
_QUIET, _QUIET_IF_PREDICTED = 0.25, 1.0


class Mode(IntEnum):
    FOLLOWS = 0
    YIELDS = 1
    """It is simulated here too, and the server's poses count only while that leaves it alone."""
    FREE = 2


class Interpolation:
    def __init__(self, store: Store, timeline: Timeline) -> None:
        self._store, self._timeline = store, timeline
        self._rows: dict[int, int] = {}
        """By id."""
        self._free: list[int] = []
        self._epoch = 0.0
        self._slots: Ints = np.zeros(0, np.int64)
        self._modes = np.zeros(0, np.int8)
        self._times, self._samples = np.zeros((0, _SAMPLES)), np.zeros((0, _SAMPLES, 10))
        self._floors = np.zeros(0)
        """A pose from before this time is of no more use."""
        self._scales, self._scaled_at = np.zeros((0, 3)), np.zeros(0)
        self._touched_at = np.zeros(0)
        self._rests: Flags = np.zeros(0, np.bool_)
        self._due: Flags = np.zeros(0, np.bool_)
        self._astray: Flags = np.zeros(0, np.bool_)

    def add(self, number: int, slot: int) -> None:
        if not self._free:
            more = max(len(self._slots), 64)
            self._free += reversed(range(len(self._slots), len(self._slots) + more))
            for name, column in list(vars(self).items()):
                if isinstance(column, np.ndarray):
                    setattr(self, name, np.concatenate([column, np.zeros((more, *column.shape[1:]), column.dtype)]))
        row = self._rows[number] = self._free.pop()
        self._slots[row], self._floors[row], self._times[row], self._modes[row] = slot, np.inf, -np.inf, Mode.FOLLOWS

    def remove(self, number: int) -> None:
        row = self._rows.pop(number)
        self._slots[row] = self._due[row] = self._astray[row] = 0
        self._free.append(row)

    def set_mode(self, number: int, mode: Mode) -> None:
        row = self._rows[number]
        if mode != self._modes[row]:
            self._modes[row], self._astray[row] = mode, self._floors[row] < np.inf

    def place(self, ids: Ints, time: float, given: Floats, rests: Flags) -> None:
        """At once, and with no past. One that has been placed before, and has a mind of its own, stays where it is."""
        rows, known = self._find(ids)
        given = given[known]
        moves = (self._modes[rows] == Mode.FOLLOWS) | (self._floors[rows] == np.inf)
        self._times[rows], self._samples[rows], self._rests[rows] = -np.inf, given[:, None], rests[known]
        self._times[rows, 0] = self._floors[rows] = self._scaled_at[rows] = time
        self._scales[rows], self._touched_at[rows] = given[:, SCALE], -np.inf
        self._write(rows[moves], given[moves])

    def insert(self, ids: Ints, time: float, given: Floats, rests: Flags | None = None) -> None:
        rows, known = self._find(ids)
        given, rests = given[known], np.zeros(len(rows), np.bool_) if rests is None else rests[known]
        has_scale = ~np.isnan(given[:, SCALE.start])
        rescaled = has_scale & (time >= self._scaled_at[rows])
        self._scales[rows[rescaled]], self._scaled_at[rows[rescaled]] = given[rescaled, SCALE], time
        given[~has_scale, SCALE] = self._scales[rows[~has_scale]]
        times = self._times[rows]
        useful = (time > self._floors[rows]) & (time > times.min(axis=1, initial=np.inf))
        rows, given, rests, times = rows[useful], given[useful], rests[useful], times[useful]
        latest, is_held = times.max(axis=1, initial=-np.inf), times == time
        # One that was at rest, or was waiting for this pose, sets out from now and not from when it stopped.
        shown, interval = min(self._timeline.time, time - 1e-3), self._timeline.interval
        starts = np.where(self._rests[rows], max(shown, time - interval), shown)
        if (waited := starts > latest).any():
            self._times[rows[waited], times[waited].argmax(axis=1)] = self._floors[rows[waited]] = starts[waited]
        places = np.where(is_held.any(axis=1), is_held.argmax(axis=1), times.argmin(axis=1))
        self._times[rows, places], self._samples[rows, places], self._due[rows] = time, given, True
        self._rests[rows[time >= latest]] = rests[time >= latest]

    def step(self, now: float) -> None:
        self._notice_touches(now)
        modes = self._modes
        is_quiet = now - self._touched_at >= np.where(modes == Mode.FOLLOWS, _QUIET, _QUIET_IF_PREDICTED)
        wanted = self._due & (modes == Mode.FOLLOWS) | (self._due | self._astray) & is_quiet & (modes != Mode.FREE)
        if len(rows := wanted.nonzero()[0]):
            self._write(rows, self._poses_at(rows, self._timeline.time))
            self._due[rows], self._astray[rows] = self._times[rows].max(axis=1) > self._timeline.time, False
        self._epoch = self._store.advance()

    def motion(self, number: int) -> tuple[glm.dvec3, glm.dvec3]:
        """Its velocity and its spin in degrees, in its parent's space, by the real second."""
        rows, time = np.array([self._rows[number]]), self._timeline.time
        (before,), (after,) = self._poses_at(rows, time - _INSTANT), self._poses_at(rows, time)
        if not math.dist(before[POSITION], after[POSITION]) <= _SNAP:
            return glm.dvec3(), glm.dvec3()
        start, end = (glm.dquat(pose[6], *pose[3:6]) for pose in (before, after))
        turn = end * glm.conjugate(start)
        spin = (
            glm.degrees(glm.dvec3(turn.x, turn.y, turn.z) * math.copysign(2, turn.w)) if start != end else glm.dvec3()
        )
        return glm.dvec3(*(after - before)[POSITION]) / _INSTANT, spin / _INSTANT

    def _notice_touches(self, now: float) -> None:
        touched = (self._store.stamp[self._slots] >= self._epoch) & (self._slots > 0) & (self._floors < np.inf)
        self._touched_at[touched], self._astray[touched] = now, True

    def _poses_at(self, rows: Ints, time: float) -> Floats:
        times, each = self._times[rows], np.arange(len(rows))
        is_past = times <= time
        before, after = np.where(is_past, times, -np.inf), np.where(is_past, np.inf, times)
        first, last = before.argmax(axis=1), after.argmin(axis=1)
        began, ends = before[each, first], after[each, last]
        is_between = (began > -np.inf) & (ends < np.inf)
        first = np.where(began > -np.inf, first, last)
        result: Floats = self._samples[rows, first]
        if is_between.any():
            start, end = result[is_between], self._samples[rows[is_between], last[is_between]]
            share = (time - began[is_between]) / (ends[is_between] - began[is_between])
            result[is_between] = _blend(start, end, share)
        return result

    def _write(self, rows: Ints, given: Floats) -> None:
        slots = self._slots[rows]
        differs = (poses.read(self._store, slots) != given).any(axis=1)
        poses.write(self._store, slots[differs], given[differs])

    def _find(self, ids: Ints) -> tuple[Ints, Flags]:
        rows = np.array([self._rows.get(each, -1) for each in ids.tolist()], np.int64)
        return rows[rows >= 0], rows >= 0


def _blend(start: Floats, end: Floats, share: Floats) -> Floats:
    end[:, ROTATION] *= np.where((start[:, ROTATION] * end[:, ROTATION]).sum(axis=1) < 0, -1, 1)[:, None]
    with np.errstate(all="ignore"):
        way = end - start
        blend = start + way * share[:, None]
        blend[:, ROTATION] /= np.linalg.norm(blend[:, ROTATION], axis=1, keepdims=True)
        stays = ~((way[:, POSITION] ** 2).sum(axis=1) <= _SNAP**2) | ~np.isfinite(blend).all(axis=1) | ~way.any(axis=1)
    blend[stays] = start[stays]
    return blend
