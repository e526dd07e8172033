"""Keys, axes, actions and typed text: when a frame and a fixed step each get to see them."""

import ctypes
import math
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

from venus._base.errors import Refusal
from venus._base.wording import did_you_mean, quote, shorten
from venus._features.input.names import AXES, BUILT_IN, KEYS, Binding, axis_named, key_named
from venus._features.input.readings import FLAGS, Readings

# Typed text, a key or an axis with its value, where a pause left some of them, or the row of an action
# that was bound after the presses before it.
_Change = bytes | tuple[str, float] | dict[str, float] | int

# With more changes than this waiting, a step merges taps, so that steps never fall far behind the player.
_LONGEST_BACKLOG = 64


class _Switches(ctypes.Structure):
    _fields_ = (("stepping", ctypes.c_bool), ("cursor_locked", ctypes.c_bool))


class _Timeline:
    """The input as frames see it, or as fixed steps do. Each gets every change, at its own pace."""

    def __init__(self, bindings: Sequence[Binding], spreads_taps: bool) -> None:
        self.waiting: deque[_Change] = deque()
        self.idle = True
        self._spreads_taps = spreads_taps
        # Focus can move between any two reads, so what it would leave to the others is always kept ready.
        self._whole = Readings(bindings, (*KEYS, *AXES))
        self._unfocused = Readings(bindings, AXES)

    def addresses(self) -> dict[str, Any]:
        return {"whole": self._whole.addresses(), "unfocused": self._unfocused.addresses()}

    @property
    def held(self) -> dict[str, float]:
        return self._whole.held

    def catch_up(self, levels: dict[str, float]) -> None:
        self._whole.catch_up(levels)
        self._unfocused.catch_up(levels)

    def add(self, changes: list[_Change]) -> None:
        self.waiting += changes
        self.idle = False

    def advance(self) -> None:
        self._whole.begin()
        self._unfocused.begin()
        typed = []
        while self.waiting and not self._must_wait(self.waiting[0]):
            change = self.waiting.popleft()
            if isinstance(change, bytes):
                typed.append(change)
            elif isinstance(change, dict):
                self.catch_up(change)
            elif isinstance(change, int):
                self._whole.mute(change)
            else:
                self._whole.apply(*change)
                self._unfocused.apply(*change)
        self._whole.show_text(b"".join(typed))
        self.idle = self._whole.settled and not self.waiting

    def rebind(self, row: int, binding: Binding) -> None:
        self._whole.rebind(row, binding)
        self._unfocused.rebind(row, binding)
        self.idle = False
        # The press that chose a key may not have reached a step yet, and must not set the action off there.
        if row in self.waiting:
            self.waiting.remove(row)
        if last := max((at for at, change in enumerate(self.waiting, 1) if isinstance(change, tuple)), default=0):
            self.waiting.insert(last, row)

    def add_paused(self, changes: list[_Change]) -> None:
        """Only where each key and axis ends up is kept."""
        last = self.waiting.pop() if self.waiting and isinstance(self.waiting[-1], dict) else {}
        assert isinstance(last, dict)
        self.add([last | dict(change for change in changes if isinstance(change, tuple))])

    def _must_wait(self, change: _Change) -> bool:
        """A step can show one press of a name, so a second is left for the next step."""
        if not self._spreads_taps or not isinstance(change, tuple) or len(self.waiting) > _LONGEST_BACKLOG:
            return False
        source, value = change
        return bool(value) and source in KEYS and self._whole.has_tapped(source)


class Controls:
    def __init__(self, actions: Mapping[str, Binding]) -> None:
        bindings = BUILT_IN | {name: binding.expanded() for name, binding in actions.items()}
        self.names = tuple(bindings)
        """All that a script may ask about."""
        self._actions = actions
        self._given: list[_Change] = []
        self.in_this_frame: Sequence[_Change] = ()
        self._frames = _Timeline(tuple(bindings.values()), spreads_taps=False)
        self._steps = _Timeline(tuple(bindings.values()), spreads_taps=True)
        self._switches = _Switches()

    @property
    def cursor_locked(self) -> bool:
        return bool(self._switches.cursor_locked)

    @property
    def held(self) -> dict[str, float]:
        return self._frames.held

    def require_name(self, name: str) -> None:
        if name not in self.names:
            advice = did_you_mean(name, self.names) or '; actions are declared under "actions:" in venus.yaml'
            raise Refusal(f"there is no key, axis or action {quote(name)}{advice}")

    def rebind(self, name: str, binding: Binding) -> None:
        for timeline in (self._frames, self._steps):
            timeline.rebind(self.names.index(name), binding)

    def key(self, name: str, down: bool) -> None:
        self._given.append((key_named(name, self._actions), float(down)))

    def text(self, text: str) -> None:
        if not isinstance(text, str):
            raise Refusal(f"text must be a string, got {shorten(repr(text), 80)}")
        self._given.append(text.encode(errors="replace"))

    def axis(self, name: str, value: float) -> None:
        axis = axis_named(name)
        self._given.append((axis, AXES[axis].values.clamp(_finite(value, axis))))

    def state(self) -> tuple[dict[str, float], dict[str, float], list[_Change]]:
        """What is held as frames and as steps see it, and the changes that no step has seen."""
        return self._frames.held, self._steps.held, list(self._steps.waiting)

    def put_back(self, frame: dict[str, float], step: dict[str, float], unstepped: list[_Change], locked: bool) -> None:
        self._frames.catch_up(frame)
        self._steps.catch_up(step)
        self._steps.add(unstepped)
        self._switches.cursor_locked = locked

    def follow(self, live: "Controls") -> None:
        """What is held here and not there gets a release. What is held there comes down with no press."""
        held = live._frames.held
        self._given = [*((source, 0.0) for source in self._frames.held if source not in held), *live._given]
        self._frames.catch_up(held)
        self._steps.add([held])

    def begin_frame(self, paused: bool) -> None:
        self.end_steps()  # Ctrl-C may have cut the last frame short.
        self.in_this_frame = ()
        if self._given:
            given, self._given = self._given, []
            self.in_this_frame = given
            self._frames.add(given)
            (self._steps.add_paused if paused else self._steps.add)(given)
        if not self._frames.idle:
            self._frames.advance()

    def begin_step(self) -> None:
        self._switches.stepping = True
        if not self._steps.idle:
            self._steps.advance()

    def end_steps(self) -> None:
        self._switches.stepping = False

    def lua_config(self) -> dict[str, Any]:
        return {
            "rows": {name: row for row, name in enumerate(self.names)},
            "flags": FLAGS,
            "keys": list(KEYS),
            "switches": ctypes.addressof(self._switches),
            "frame": self._frames.addresses(),
            "step": self._steps.addresses(),
        }


def _finite(value: Any, subject: str) -> float:
    """Any real number will do, since a device's values may well be numpy's."""
    with suppress(OverflowError):
        if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
            return float(value)
    raise Refusal(f"the value of {subject} must be a finite number, got {shorten(repr(value), 80)}")
