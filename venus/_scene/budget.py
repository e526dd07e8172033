"""The `host_memory` limit, on the names, tags and fields that scripts and scenes make Python hold."""

import sys
from collections.abc import Iterable

from venus._base.errors import Refusal
from venus._base.files import MB

# A text's place in an index or a table.
_OVERHEAD = 32


class Measured:
    """A value other than text whose size a script can choose."""

    __slots__ = ()

    def bytes_held(self) -> int:
        raise NotImplementedError


def text_cost(text: str) -> int:
    return sys.getsizeof(text) + _OVERHEAD


def cost(values: Iterable[object]) -> int:
    """The bytes that those of `values` take whose size a script can choose."""
    total = 0
    for value in values:
        if type(value) is str:
            total += sys.getsizeof(value) + _OVERHEAD
        elif value is not None and isinstance(value, Measured):
            total += value.bytes_held()
    return total


class Budget:
    def __init__(self, megabytes: float) -> None:
        self._megabytes = megabytes
        self._left = megabytes * MB

    def exchange(self, old: Iterable[object], new: Iterable[object]) -> None:
        """Call it before the change, which it may refuse."""
        self.spend(cost(new) - cost(old))

    def require(self, growth: int) -> None:
        if growth > self._left:
            raise Refusal(f"names, tags and fields are at the host_memory limit of {self._megabytes:g} MB")

    def spend(self, growth: int) -> None:
        if growth > self._left:
            self.require(growth)
        self._left -= growth
