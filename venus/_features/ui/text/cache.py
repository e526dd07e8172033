"""A cache that is bounded by the weight of what it holds."""

from collections.abc import Hashable
from typing import Generic, TypeVar

_T = TypeVar("_T")


class Cache(Generic[_T]):
    """Two generations: when the young one is full, what has not been used since it began is dropped."""

    def __init__(self, most: int) -> None:
        self._most, self._weight = most, 0
        self._young: dict[Hashable, tuple[_T, int]] = {}
        self._old: dict[Hashable, tuple[_T, int]] = {}

    def get(self, key: Hashable) -> _T | None:
        if found := self._young.get(key):
            return found[0]
        return self.put(key, *found) if (found := self._old.pop(key, None)) else None

    def put(self, key: Hashable, value: _T, weight: int) -> _T:
        if self._weight > self._most:
            self._old, self._young, self._weight = self._young, {}, 0
        self._young[key] = value, weight
        self._weight += weight
        return value

    def clear(self) -> None:
        self._old, self._young, self._weight = {}, {}, 0
