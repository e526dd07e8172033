"""Bounds the text and voxels that scripts and scenes make the host hold."""

import sys
from collections.abc import Iterable

from venus._base.errors import Refusal
from venus._base.files import MB
from venus._features.physics.voxels import Voxels

# A text's place in an index or a table.
_OVERHEAD = 32
_SIZED = (str, Voxels)


def cost(values: Iterable[object]) -> int:
    """The bytes that those of `values` take whose size a script can choose."""
    return sum([sys.getsizeof(value) + _OVERHEAD for value in values if type(value) in _SIZED])


class Budget:
    def __init__(self, megabytes: float) -> None:
        self._megabytes = megabytes
        self._left = megabytes * MB

    def exchange(self, old: Iterable[object], new: Iterable[object]) -> None:
        """Call it before the change, which it may refuse."""
        self.spend(cost(new) - cost(old))

    def replace(self, old: object, new: object) -> None:
        """As `exchange`, for one value. Most are numbers, which a script may set in every frame."""
        if type(old) is type(new) is str:
            self.spend(sys.getsizeof(new) - sys.getsizeof(old))
        elif type(old) in _SIZED or type(new) in _SIZED:
            self.exchange((old,), (new,))

    def require(self, growth: int) -> None:
        if growth > self._left:
            raise Refusal(f"names, tags and fields are at the host_memory limit of {self._megabytes:g} MB")

    def spend(self, growth: int) -> None:
        self.require(growth)
        self._left -= growth
