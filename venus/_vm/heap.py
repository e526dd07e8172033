"""The hard cap on a Lua heap. `lua/limits/memory.lua` enforces the limit itself, well below the cap."""

from typing import Any

from venus._base.files import MB

# LuaJIT has no emergency collection, so garbage needs room above the limit. What is left of three
# times the limit is for finding out whose the memory is.
_CAP = 2.5
_SLACK = MB // 4


class Heap:
    """An allocation that fails while Python is pushing a value kills the process, so near the cap it is lifted."""

    def __init__(self, lua: Any, megabytes: float) -> None:
        self._lua = lua
        self._limit = megabytes * MB
        self._lent = 0
        self.set_threshold(self._limit, 0)

    def used(self) -> int:
        used: int = self._lua.get_memory_used(True)
        return used

    def is_high(self) -> bool:
        """Whether it is time for Lua to find out how much of the heap is live."""
        return self.used() > self._threshold

    def room(self) -> float:
        return self._cap - self.used()

    def set_threshold(self, threshold: float, exempt: float) -> None:
        """`exempt` is what the engine itself holds, which the limit leaves out."""
        self._threshold, self._cap = threshold, int(_CAP * self._limit + exempt)
        self._near = min(threshold, 0.6 * self._cap)
        self.arm()

    def lift_for(self, size: int) -> bool:
        """Lift the cap if pushing `size` bytes could come near it. If so, Lua is to ask for `arm` at once."""
        near = self.used() + size > self._near
        if near:
            self.lift()
        return near

    def lend(self, limits: float) -> None:
        """Raise the cap by that many times the limit, in place of any earlier loan."""
        self._lent = int(limits * self._limit)
        self.arm()

    def lift(self) -> None:
        self._lua.set_max_memory(0)

    def arm(self) -> None:
        self._lua.set_max_memory(max(self._cap + self._lent, self.used() + _SLACK), True)
