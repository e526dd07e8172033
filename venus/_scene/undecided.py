"""The objects of which Lua has yet to say whether they are hidden."""

import ctypes


class Undecided:
    def __init__(self) -> None:
        self._slots: dict[int, None] = {}
        self._any = ctypes.c_bool()
        self.address = ctypes.addressof(self._any)
        """Of a boolean, by which Lua knows that there are some without asking."""

    def __bool__(self) -> bool:
        return self._any.value

    def add(self, slot: int) -> None:
        self._slots[slot], self._any.value = None, True

    def take(self) -> list[int]:
        slots, self._slots, self._any.value = self._slots, {}, False
        return list(slots)
