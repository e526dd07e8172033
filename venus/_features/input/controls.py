"""Keys, axes, actions and typed text: when a frame and a fixed step each get to see them."""

import ctypes
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

from venus._base.errors import Refusal
from venus._base.wording import did_you_mean, quote, shorten
from venus._features.input.names import AXES, BUILT_IN, KEYS, Binding, axis_named, key_named
from venus._features.input.readings import FLAGS
from venus._features.input.timeline import Change, Timeline


class Switches(ctypes.Structure):
    _fields_ = (("stepping", ctypes.c_bool), ("cursor_locked", ctypes.c_bool), ("seated", ctypes.c_bool))


class Controls:
    def __init__(self, actions: Mapping[str, Binding]) -> None:
        bindings = BUILT_IN | {name: binding.expanded() for name, binding in actions.items()}
        self.names = tuple(bindings)
        """All that a script may ask about."""
        self.declared = bindings
        self.rebound: dict[str, Binding] = {}
        """The actions whose keys have been changed."""
        self._actions = actions
        self._given: list[Change] = []
        self.in_this_frame: Sequence[Change] = ()
        self._frames = Timeline(tuple(bindings.values()), spreads_taps=False)
        self._steps = Timeline(tuple(bindings.values()), spreads_taps=True)
        self.switches = Switches()

    @property
    def cursor_locked(self) -> bool:
        return bool(self.switches.cursor_locked)

    @property
    def held(self) -> dict[str, float]:
        return self._frames.held

    def require_name(self, name: str) -> None:
        if name not in self.names:
            advice = did_you_mean(name, self.names) or '; actions are declared under "actions:" in venus.yaml'
            raise Refusal(f"there is no key, axis or action {quote(name)}{advice}")

    def rebind(self, name: str, binding: Binding) -> None:
        self.rebound[name] = binding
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

    def state(self) -> tuple[dict[str, float], dict[str, float], list[Change]]:
        """What is held as frames and as steps see it, and the changes that no step has seen."""
        return self._frames.held, self._steps.held, list(self._steps.waiting)

    def put_back(self, frame: dict[str, float], step: dict[str, float], unstepped: list[Change], locked: bool) -> None:
        self._frames.catch_up(frame)
        self._steps.catch_up(step)
        self._steps.add(unstepped)
        self.switches.cursor_locked = locked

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
        self.switches.stepping = True
        if not self._steps.idle:
            self._steps.advance()

    def end_steps(self) -> None:
        self.switches.stepping = False

    def lua_config(self) -> dict[str, Any]:
        return {
            "rows": {name: row for row, name in enumerate(self.names)},
            "flags": FLAGS,
            "keys": list(KEYS),
            "switches": ctypes.addressof(self.switches),
            "frame": self._frames.addresses(),
            "step": self._steps.addresses(),
        }


def _finite(value: Any, subject: str) -> float:
    """Any real number will do, since a device's values may well be numpy's."""
    with suppress(OverflowError):
        if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
            return float(value)
    raise Refusal(f"the value of {subject} must be a finite number, got {shorten(repr(value), 80)}")
