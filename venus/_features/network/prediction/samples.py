"""A player's input for one fixed step, and a run of such steps as a datagram.

A datagram has every change of a key that the server has yet to acknowledge, and the axes of as many of the latest steps
as fit. Movements travel as running totals, so a lost datagram delays them and loses none.
"""

import struct
from collections.abc import Sequence
from enum import IntEnum
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from venus._base.clock import FIXED_RATE, Clock, Now
from venus._features.network.prediction.surroundings import Point, Seat, Seats
from venus._features.network.protocol import Malformed

# How many units make a stick's whole way, a wheel's notch and a pixel.
LEVEL, NOTCH, PIXEL = 10_000, 100, 20
FARTHEST = 2**15 - 1
"""In units, for one step."""
MOST_STROKES = 256
"""In one datagram."""
RATE = 20
"""Datagrams a second, whatever the server's `send_rate`."""
MOST_UNHEARD = 4096
"""In steps."""

# The newest step, how many steps have axes, which channels are not 0, and which of those vary.
_HEAD = struct.Struct("<IBHH")
# How many steps before the newest, with the kind in the low bits; and the key.
_STROKE = struct.Struct("<HB")
# So many bytes at that rate, in their packets, stay within 4 kB.
_AIM = 144
_FEWEST_STEPS, _MOST_STEPS = 3, 24


class Stroke(IntEnum):
    RELEASE = 0
    PRESS = 1
    HOLD = 2
    """It is down, and its press was not the game's to see."""


Channels = tuple[int, ...]
"""The level of each stick and trigger, and then the totals of the wheels and of the mouse's x and y."""


class Sample(NamedTuple):
    step: int
    strokes: Sequence[tuple[int, int]]
    """Each is a key's place among all keys, and a `Stroke`."""
    channels: Channels | None
    """None if they were lost, or are as in the step before."""


def at_rest(seats: Seats) -> Channels:
    return (0,) * (len(seats.levels) + len(seats.wheels) + 2)


def wrapped(total: int) -> int:
    return (total + 2**31) % 2**32 - 2**31


def encode(unheard: Sequence[Sample]) -> bytes:
    """They follow one another, and have their channels. With too many strokes, the latest wait for another datagram."""
    count = sum(total <= MOST_STROKES for total in accumulate(len(sample.strokes) for sample in unheard))
    samples, newest = unheard[:count], unheard[count - 1].step
    strokes = b"".join(
        _STROKE.pack((newest - sample.step) << 2 | kind, key) for sample in samples for key, kind in sample.strokes
    )
    columns = list(zip(*(sample.channels or () for sample in samples[-_MOST_STEPS:]), strict=True))
    room = _AIM - _HEAD.size - len(strokes) - 4 * sum(map(any, columns))
    width = 2 * sum(len(set(column)) > 1 for column in columns)
    steps = min(len(columns[0]), max(1 + room // width, _FEWEST_STEPS) if width else _MOST_STEPS)
    present, varying, parts = 0, 0, []
    for index, column in enumerate(each[-steps:] for each in columns):
        if any(column):
            present |= 1 << index
            parts.append(struct.pack("<i", column[0]))
        if len(set(column)) > 1:
            varying |= 1 << index
            parts.append(struct.pack(f"<{steps - 1}h", *(wrapped(b - a) for a, b in pairwise(column))))
    return b"".join((_HEAD.pack(newest, steps, present, varying), *parts, strokes))


def decode(body: bytes, seats: Seats, heard: int) -> list[Sample]:
    """Those after the step `heard`, oldest first. A step that has nothing to say may be left out."""
    try:
        newest, steps, present, varying = _HEAD.unpack_from(body)
        rest, at = at_rest(seats), _HEAD.size
        width = len(rest)
        if not 1 <= steps <= _MOST_STEPS or present >> width or varying & ~present:
            raise Malformed("input with axes that there are not")
        columns: list[Sequence[int]] = [(0,) * steps] * width
        for index in range(present.bit_length()):
            if present >> index & 1:
                changes = steps - 1 if varying >> index & 1 else 0
                numbers = struct.unpack_from(f"<i{changes}h", body, at)
                columns[index], at = list(accumulate(numbers)) if changes else numbers * steps, at + 4 + 2 * changes
        if len(body) - at > MOST_STROKES * _STROKE.size:
            raise Malformed("input with too many keys")
        strokes = list(_STROKE.iter_unpack(body[at:]))
    except struct.error:
        raise Malformed("input that is cut short") from None
    for index, lowest in enumerate(seats.lowest if present else ()):
        if min(columns[index]) < lowest * LEVEL or max(columns[index]) > LEVEL:
            raise Malformed("input with an axis out of its range")

    by_step: dict[int, list[tuple[int, int]]] = {}
    for packed, key in strokes:
        if key >= len(seats.keys) or packed & 3 > Stroke.HOLD:
            raise Malformed("input with a key that there is not")
        by_step.setdefault(newest - (packed >> 2), []).append((key, packed & 3))
    first = max(newest - steps, heard) + 1
    if varying:
        channels = dict(enumerate(zip(*columns, strict=True), newest - steps + 1))
    else:
        channels = dict.fromkeys((min(first, newest), newest), next(zip(*columns, strict=True)) if present else rest)
    news = sorted({*by_step, *channels})
    return [Sample(step, by_step.get(step, ()), channels.get(step)) for step in news if step > heard]


class Feeder:
    """Puts samples into a seat. Both ends do so in the same way, so their scripts read the same."""

    def __init__(self, seats: Seats, seat: Seat) -> None:
        self.seat, self._seats = seat, seats
        self._channels = at_rest(seats)

    def reset(self) -> None:
        """All is let go, and the totals begin again."""
        self._channels = at_rest(self._seats)
        self.seat.release()

    def feed(self, samples: Sequence[Sample], is_step: bool) -> None:
        keys, x, y = self._seats.keys, 0.0, 0.0
        changes: list[Any] = []
        for _, strokes, channels in samples:
            for key, kind in strokes:
                changes.append({keys[key]: 1.0} if kind == Stroke.HOLD else (keys[key], float(kind)))
            if channels and channels != self._channels:
                across, down = self._move(channels, changes)
                x, y = x + across, y + down
        (self.seat.step if is_step else self.seat.skip)(changes, (x, y))

    def _move(self, channels: Channels, changes: list[Any]) -> Point:
        before, self._channels, levels = self._channels, channels, self._seats.levels
        changes += [(name, new / LEVEL) for name, old, new in zip(levels, before, channels, strict=False) if new != old]
        *turns, x, y = (wrapped(channels[at] - before[at]) for at in range(len(levels), len(channels)))
        changes += [(name, turn / NOTCH) for name, turn in zip(self._seats.wheels, turns, strict=True) if turn]
        return x / PIXEL, y / PIXEL


class Standstill:
    """At a time scale of 0 there are no fixed steps, but `Update` runs. So input then goes by steps of real time."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._due = clock, 0.0

    def steps(self, frame: Now) -> int:
        if self._clock.pace.scale or not self._clock.running:
            return 0
        count, self._due = divmod(self._due + frame[4] * FIXED_RATE, 1)
        return min(int(count), FIXED_RATE)
