"""Whether an object's id or a behavior's serial means the same before and after a restore, which gives them again."""

import zlib
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

_MOST_SAVES = 1024
Numbers = tuple[Sequence[int], Sequence[int]]
"""Of objects, then of behaviors. Each rises."""


class _Era(NamedTuple):
    parent: int
    inherited: Numbers


class Eras:
    """Each restore begins one, and its parent is the one in which the save was made."""

    def __init__(self) -> None:
        self.now = 0
        self._eras = [_Era(0, ((), ()))]
        self._of_saves: dict[tuple[int, int], int] = {}

    def note_save(self, body: bytes | bytearray) -> None:
        self._of_saves.pop(key := _key(body), None)
        self._of_saves[key] = self.now
        if len(self._of_saves) > _MOST_SAVES:
            del self._of_saves[next(iter(self._of_saves))]

    def begin(self, body: bytes, counts: tuple[int, int], alike: Callable[[], tuple[Iterable[int], ...]]) -> None:
        """`counts` are the first numbers that the save has not given. One from elsewhere shares only those `alike`."""
        if (parent := self._of_saves.get(_key(body))) is not None:
            self._eras.append(_Era(parent, (range(counts[0]), range(counts[1]))))
        else:
            objects, behaviors = (array("q", sorted(each)) for each in alike())
            self._eras.append(_Era(self.now, (objects, behaviors)))
        self.now += 1
        if parent is None:
            self.note_save(body)

    def is_one(self, era: int, other: int, number: int, behavior: bool) -> bool:
        """Whether handles from two eras that have one number mean the same."""
        while era != other:
            era, other = max(era, other), min(era, other)
            parent, numbers = self._eras[era].parent, self._eras[era].inherited[behavior]
            if (at := bisect_left(numbers, number)) == len(numbers) or numbers[at] != number:
                return False
            era = parent
        return True

    def survives(self, era: int, number: int, behavior: bool) -> bool:
        return self.is_one(era, self.now, number, behavior)


def _key(body: bytes | bytearray) -> tuple[int, int]:
    return len(body), zlib.crc32(body)
