"""The arrays, one row per object, that Python and Lua both read and write."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

ACTIVE = 1
ACTIVE_IN_HIERARCHY = 2
DOOMED = 4
UI = 8

# Each column's type and the value of an unused row.
_COLUMNS: dict[str, tuple[type[np.generic], Any]] = {
    "position": (np.float64, (0, 0, 0)),
    "rotation": (np.float64, (0, 0, 0, 1)),  # x, y, z, w
    "scale": (np.float64, (1, 1, 1)),
    "stamp": (np.float64, 0),
    "revision": (np.float64, 0),
    "parent": (np.int32, 0),
    "flags": (np.uint8, 0),
    "pointable": (np.int32, 0),
    "box": (np.int32, 0),
    "owner": (np.int32, 0),
    "player": (np.int32, 0),
    "watched": (np.uint8, 0),
    "moved": (np.int32, 0),
}
# The values of `watched`, as `lua/api/game_object.lua` knows them too.
_WATCHED, _LISTED, _LISTED_AND_GONE = 1, 2, 4
_CLEARED = {name: blank for name, (_, blank) in _COLUMNS.items() if name not in ("watched", "moved")}


class Store:
    """Slot 0 is no object: it is the parent of the roots and the slot of every stale handle.

    Whoever changes a transform copies `epoch` to its `stamp`. A system that follows changes
    advances `epoch` and remembers the value it last saw, so each keeps its own pace.
    The stamp of slot 0 says when any UI object last moved.
    """

    position: NDArray[np.float64]
    rotation: NDArray[np.float64]
    scale: NDArray[np.float64]
    stamp: NDArray[np.float64]
    revision: NDArray[np.float64]
    """Changes with the names, components or hierarchy at or below the object. Row 0 does with all that Lua keeps."""
    parent: NDArray[np.int32]
    flags: NDArray[np.uint8]
    pointable: NDArray[np.int32]
    """How many running behaviors on the object have a pointer callback. Row 0 counts the changes. Lua writes it."""
    box: NDArray[np.int32]
    """A UI object's row in the columns of its `keys`."""
    owner: NDArray[np.int32]
    """The number of the account that it is on: 0 for the game's."""
    player: NDArray[np.int32]
    """The one whose input its behaviors read: 0 for this machine's own devices."""
    watched: NDArray[np.uint8]
    moved: NDArray[np.int32]
    """Not by slot: the first `moves.value` rows list the watched objects that have moved, each once."""

    def __init__(self, marks: Iterable[str]) -> None:
        self.marks = {name: np.empty(0, np.bool_) for name in marks}
        """A column of booleans for each that a feature has declared. Growing replaces them, so keep none."""
        self.epoch = 1.0
        # As `lua/base/store.lua` maps them: the epoch, the number of moves, then the address of each column.
        self._addresses = (ctypes.c_void_p * (2 + len(_COLUMNS) + len(self.marks)))()
        self._shared_epoch = ctypes.c_double.from_buffer(self._addresses)
        self._shared_epoch.value = self.epoch
        self.moves = ctypes.c_int32.from_buffer(self._addresses, 8)
        self.free: list[int] = []
        self._used = 1
        self._capacity = 0
        self._grow(256)

    def lua_config(self) -> dict[str, Any]:
        return {"address": ctypes.addressof(self._addresses), "columns": [*_COLUMNS, *self.marks]}

    def claim(self) -> int:
        if self.free:
            return self.free.pop()
        if self._used == self._capacity:
            self._grow(2 * self._capacity)
        self._used += 1
        return self._used - 1

    def offer(self, slots: list[int]) -> None:
        """While no slot is in use: have these, which are all from 1 up, claimed from the last to the first."""
        if len(slots) >= self._capacity:
            self._grow(1 << len(slots).bit_length())
        self.free, self._used = slots, len(slots) + 1

    def offer_next(self, slots: list[int]) -> None:
        """Have these, which are free, claimed next and in order."""
        wanted, others = set(slots), []
        while wanted:  # They are at or near the end, having been released last.
            if (slot := self.free.pop()) in wanted:
                wanted.remove(slot)
            else:
                others.append(slot)
        self.free += others[::-1] + slots[::-1]

    def release(self, slots: list[int]) -> None:
        rows = slots[0] if len(slots) == 1 else np.array(slots, dtype=np.intp)
        for name, blank in _CLEARED.items():
            getattr(self, name)[rows] = blank
        self.watched[rows] = (self.watched[rows] > _WATCHED) * _LISTED_AND_GONE
        for column in self.marks.values():
            column[rows] = False
        # Reversed, so that objects made in a row lie in a row.
        self.free += reversed(slots)

    def revise(self, slot: int = 0) -> float:
        """Make `lua/base/query_cache.lua` ask again about an object, its ancestors, and the world as a whole."""
        revision = self._revision
        latest: float = revision[0] + 1.0
        revision[0] = latest
        while slot:
            revision[slot] = latest
            slot = self._parent[slot]
        return latest

    def touch(self, slot: int) -> None:
        self.stamp[slot] = self.epoch
        self.list_move(slot)

    def touch_all(self, slots: NDArray[np.intp]) -> None:
        """No slot may come twice."""
        self.stamp[slots] = self.epoch
        unlisted, count = slots[self.watched.take(slots) == _WATCHED], self.moves.value
        self.watched[unlisted], self.moved[count : count + len(unlisted)] = _LISTED, unlisted
        self.moves.value += len(unlisted)

    def watch(self, slot: int) -> None:
        """For the one system that must hear of a move at once, and so cannot scan the stamps."""
        self._watched[slot] = _LISTED if self._watched[slot] > _WATCHED else _WATCHED

    def list_move(self, slot: int) -> None:
        if self._watched[slot] == _WATCHED:
            self._watched[slot], self._moved[self.moves.value] = _LISTED, slot
            self.moves.value += 1

    def is_listed(self, slot: int) -> bool:
        return self._watched[slot] == _LISTED

    def listed_moves(self) -> list[int]:
        """Rising. It may have slots that have since gone to other objects."""
        return sorted(self._moved[: self.moves.value])

    def take_moves(self) -> list[int]:
        slots, watched = self.listed_moves(), self._watched
        self.moves.value = 0
        for slot in slots:
            watched[slot] = _WATCHED if watched[slot] == _LISTED else 0
        return slots

    def advance(self) -> float:
        """Begin an epoch. Every change from now on has a stamp of at least the value returned."""
        self.epoch = self._shared_epoch.value = self.epoch + 1
        return self.epoch

    def _grow(self, capacity: int) -> None:
        for name, (dtype, blank) in _COLUMNS.items():
            column = np.full((capacity, *np.shape(blank)), blank, dtype)
            if self._capacity:
                column[: self._capacity] = getattr(self, name)
            setattr(self, name, column)
        for name, old in self.marks.items():
            self.marks[name] = np.concatenate((old, np.zeros(capacity - len(old), np.bool_)))
        for index, column in enumerate([*(getattr(self, name) for name in _COLUMNS), *self.marks.values()], 2):
            self._addresses[index] = column.ctypes.data
        self._capacity = capacity
        # One cell at a time, these are three times as quick as numpy.
        self._revision: Any = self.revision.data
        self._parent, self._watched, self._moved = self.parent.data, self.watched.data, self.moved.data
