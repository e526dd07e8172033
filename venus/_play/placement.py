"""Grants what scripts ask of the window: a size, or the whole screen."""

import math
import time
from typing import Any

import raylib as rl

from venus import WindowRequest
from venus._play import display

_PAUSE = 0.25
"""Seconds between two changes, so that a script which asks in every frame leaves the desktop usable."""
_ANY_RATE = -1


class Placement:
    def __init__(self) -> None:
        self._window = rl.glfwGetCurrentContext()
        self._granted, self._changed_at = WindowRequest(), -math.inf
        self._windowed = (0, 0, *display.size())
        """Where to go back to from the whole screen."""

    def follow(self, request: WindowRequest) -> bool:
        """Says whether anything has changed."""
        if request == self._granted or time.monotonic() < self._changed_at + _PAUSE:
            return False
        before, self._granted, self._changed_at = self._granted, request, time.monotonic()
        if not before.fullscreen:
            self._windowed = (*_pair(rl.glfwGetWindowPos, self._window), *display.size())
        if request.size and (request.size, request.resizes) != (before.size, before.resizes):
            self._windowed = self._around_centre(display.fitted(request.size))
            if not (before.fullscreen or request.fullscreen):
                rl.glfwRestoreWindow(self._window)  # One that is maximised keeps its size.
        if not request.fullscreen:
            rl.glfwSetWindowMonitor(self._window, rl.ffi.NULL, *self._windowed, _ANY_RATE)
        elif not before.fullscreen and (monitor := self._monitor()):
            mode = rl.glfwGetVideoMode(monitor)
            rl.glfwSetWindowMonitor(self._window, monitor, 0, 0, mode.width, mode.height, mode.refreshRate)
        return True

    def _around_centre(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """It stays on its monitor, with its title bar in reach."""
        x, y, width, height = self._windowed
        x, y = x + (width - size[0]) // 2, y + (height - size[1]) // 2
        if monitor := self._monitor():
            area, frame = rl.ffi.new("int[4]"), rl.ffi.new("int[4]")
            rl.glfwGetMonitorWorkarea(monitor, area, area + 1, area + 2, area + 3)
            rl.glfwGetWindowFrameSize(self._window, frame, frame + 1, frame + 2, frame + 3)
            x = max(min(x, area[0] + area[2] - size[0]), area[0])
            y = max(min(y, area[1] + area[3] - size[1]), area[1] + frame[1])
        return x, y, *size

    def _monitor(self) -> Any:
        """The one that has the window's centre."""
        x, y, width, height = self._windowed
        monitors = rl.glfwGetMonitors(count := rl.ffi.new("int *"))
        for monitor in (monitors[index] for index in range(count[0])):
            (left, top), mode = _pair(rl.glfwGetMonitorPos, monitor), rl.glfwGetVideoMode(monitor)
            if mode and 0 <= x + width / 2 - left < mode.width and 0 <= y + height / 2 - top < mode.height:
                return monitor
        return rl.glfwGetPrimaryMonitor()


def _pair(ask: Any, subject: Any) -> tuple[int, int]:
    cells = rl.ffi.new("int[2]")
    ask(subject, cells, cells + 1)
    return cells[0], cells[1]
