"""Gamepads, which have to be polled. All of them act as one."""

import math
from collections.abc import Iterator, Sequence

import raylib as rl

from venus import World
from venus._play.keys import GAMEPAD_BUTTONS

_SLOTS = 16
_DEAD_ZONE = 0.15


class Gamepads:
    def __init__(self, world: World) -> None:
        self._input = world.input
        self._state = rl.ffi.new("GLFWgamepadstate *")
        self._last: dict[str, float] = {}

    def poll(self, focused: bool) -> None:
        """A pad that is unplugged comes to rest, as they all do while another window has the focus."""
        now: dict[str, float] = {}
        for slot in range(_SLOTS * focused):
            if rl.glfwGetGamepadState(slot, self._state):
                for name, value in _readings(self._state.buttons, self._state.axes):
                    now[name] = max(now.get(name, 0), value, key=abs)
        for name in self._last | now:
            if (value := now.get(name, 0)) != self._last.get(name, 0):
                if name in GAMEPAD_BUTTONS.values():
                    self._input.key(name, bool(value))
                else:
                    self._input.axis(name, value)
        self._last = now


def _readings(buttons: Sequence[int], axes: Sequence[float]) -> Iterator[tuple[str, float]]:
    for index, name in GAMEPAD_BUTTONS.items():
        yield name, buttons[index]
    for index, side in enumerate(("left", "right")):
        x, y = axes[2 * index], axes[2 * index + 1]
        push = math.hypot(x, y)
        gain = _beyond_rest(push) / push if push else 0
        yield f"{side}_stick_x", x * gain
        yield f"{side}_stick_y", -y * gain
        yield f"{side}_trigger", _beyond_rest((axes[4 + index] + 1) / 2)


def _beyond_rest(push: float) -> float:
    return min(max(push - _DEAD_ZONE, 0) / (1 - _DEAD_ZONE), 1)
