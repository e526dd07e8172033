"""What every name reads as, in arrays that `api.lua` sees through the FFI."""

import ctypes
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from venus._features.input.names import AXES, KEYS, Binding

FLAGS = {"DOWN": 1, "PRESSED": 2, "RELEASED": 4, "REPEATED": 8}
DOWN, PRESSED, RELEASED, REPEATED = FLAGS.values()

# How far a stick or a trigger goes before it counts as down.
_THRESHOLD = 0.5
MOVEMENTS = frozenset(name for name, axis in AXES.items() if not axis.holds)
_KEY_NUMBERS = {key: number for number, key in enumerate(KEYS, 1)}


class _Text(ctypes.Structure):
    _fields_ = (("bytes", ctypes.c_char_p), ("length", ctypes.c_int32))


class Readings:
    """A row for each binding, as one kind of reader sees it over one period: a frame or a fixed step."""

    def __init__(self, bindings: Sequence[Binding], sources: Collection[str]) -> None:
        """Keys and axes that are not among `sources` always read as at rest."""
        self._bindings = list(bindings)
        self._flags = (ctypes.c_uint8 * len(bindings))()
        self._values = (ctypes.c_double * len(bindings))()
        self._text = _Text(b"", 0)
        self._pressed = ctypes.c_int32()
        """The number of the first key that went down, or 0."""
        self._levels = dict.fromkeys(sources, 0.0)
        self._rows: dict[str, list[int]] = {source: [] for source in sources}
        for row, binding in enumerate(bindings):
            for source in {*binding.positive, *binding.negative} & self._rows.keys():
                self._rows[source].append(row)
        self._touched: set[int] = set()
        self._unbound: set[int] = set()
        """The rows that have lost the key that held them, and are due a release."""

    @property
    def settled(self) -> bool:
        """Whether `begin` would change nothing."""
        return not (self._touched or self._text.length or self._pressed.value)

    @property
    def held(self) -> dict[str, float]:
        return {source: level for source, level in self._levels.items() if level and source not in MOVEMENTS}

    def addresses(self) -> dict[str, Any]:
        shared: dict[str, Any] = {"flags": self._flags, "values": self._values, "text": self._text}
        shared["pressed"] = self._pressed
        return {name: ctypes.addressof(memory) for name, memory in shared.items()}

    def copy(self) -> tuple[bytes, bytes, int]:
        return bytes(self._flags), bytes(self._values), self._pressed.value

    def show(self, copy: tuple[bytes, bytes, int]) -> None:
        """Has scripts read an earlier `copy`. The present one has to be shown again before any other change."""
        flags, values, self._pressed.value = copy
        ctypes.memmove(self._flags, flags, len(flags))
        ctypes.memmove(self._values, values, len(values))

    def cap(self, row: int) -> None:
        """To what a key or a stick could give."""
        self._values[row] = min(max(self._values[row], -1), 1)

    def begin(self) -> None:
        """Forget what happened in the last period, and keep what is held."""
        for row in self._touched:
            self._flags[row] &= DOWN
        self._touched, self._unbound, self._pressed.value = self._unbound, set(), 0
        for row in self._touched:
            self._flags[row] |= RELEASED
        self.show_text(b"")
        for source in MOVEMENTS:
            if self._levels.get(source):
                self._set(source, 0)

    def show_text(self, text: bytes) -> None:
        self._text.bytes, self._text.length = text, len(text)

    def apply(self, source: str, value: float) -> None:
        if source not in self._levels:
            return
        before = self._levels[source]
        self._set(source, before + value if source in MOVEMENTS else value)
        if value and not before and not self._pressed.value:
            self._pressed.value = _KEY_NUMBERS.get(source, 0)
        if before and value and source not in AXES:
            for row in self._rows[source]:
                self._flags[row] |= REPEATED

    def catch_up(self, levels: Mapping[str, float]) -> None:
        """Show keys and sticks where they now are, with no press for those that went down."""
        for source in levels.keys() & self._levels.keys() - MOVEMENTS:
            before = {row: self._flags[row] for row in self._rows[source]}
            self._set(source, levels[source])
            for row, flags in before.items():
                self._flags[row] &= flags | DOWN | RELEASED

    def rebind(self, row: int, binding: Binding) -> None:
        """A key that is held makes no press. A release comes in the next period, so that every script sees it."""
        for source, rows in self._rows.items():
            if row in rows:
                rows.remove(row)
            if source in binding.positive or source in binding.negative:
                rows.append(row)
        before, self._bindings[row] = self._flags[row], binding
        self._update(row)
        down = self._flags[row] & DOWN
        self._flags[row] = before & ~DOWN | down
        if down:
            self._unbound.discard(row)
        elif before & DOWN:
            self._unbound.add(row)

    def mute(self, row: int) -> None:
        """Takes back any press in this period."""
        if 0 <= row < len(self._bindings):
            self._flags[row] &= DOWN | RELEASED

    def has_tapped(self, source: str) -> bool:
        """Whether a name that it is behind has gone down and up again in this period."""
        return any(self._flags[row] & (PRESSED | DOWN) == PRESSED for row in self._rows[source])

    def _set(self, source: str, level: float) -> None:
        self._levels[source] = level
        for row in self._rows[source]:
            self._update(row)

    def _update(self, row: int) -> None:
        binding, levels = self._bindings[row], self._levels
        pushes = [
            (source, sign * levels[source])
            for sign, side in ((1, binding.positive), (-1, binding.negative))
            for source in side
            if levels.get(source)
        ]
        # The strongest push each way counts, so two keys are no faster than one, and opposite ones cancel.
        amounts = [0, *(amount for _, amount in pushes)]
        self._values[row] = max(amounts) + min(amounts)
        down = any(source in MOVEMENTS or abs(amount) >= _THRESHOLD for source, amount in pushes)
        flags = self._flags[row]
        if down != bool(flags & DOWN):
            self._flags[row] = flags ^ DOWN | (PRESSED | REPEATED if down else RELEASED)
        self._touched.add(row)
