"""Game time, real time and the fixed step."""

import ctypes
import math
from collections.abc import Callable, Iterator

FIXED_RATE = 60
MOST_FIXED_STEPS = 8
FASTEST = 100
"""The greatest time scale."""
# Absorbs the rounding of a `dt` such as 1/60, which would otherwise put a step off by a frame.
_SLACK = 1e-6

# The frame's number, the time and its step as a phase sees them, then real time and its step.
Now = tuple[int, float, float, float, float]
Pair = tuple[float, float]


class Pace(ctypes.Structure):
    """Scripts set it through the FFI, as `lua/base/clock.lua` maps it, unless it `is_led` by another machine."""

    _fields_ = (("scale", ctypes.c_double), ("paused", ctypes.c_bool), ("is_led", ctypes.c_bool))

    def reset(self) -> None:
        self.scale, self.paused = 1.0, False


class _Sum:
    """Compensated, so that the error stays that of one addition, however long the game runs."""

    def __init__(self) -> None:
        self.total = 0.0
        self.rounding = 0.0

    def add(self, amount: float) -> None:
        if amount:
            gain = amount - self.rounding
            total = self.total + gain
            self.total, self.rounding = total, (total - self.total) - gain


class Clock:
    def __init__(self) -> None:
        self.frame = 0
        self.pace = Pace(1, False)
        self.now: Now = (0, 0, 0, 0, 0)
        self.on_step: Callable[[], object] | None = None
        """Called before each fixed step."""
        self._game, self._real = _Sum(), _Sum()
        self._ticks = 0
        self._began_paused = False

    @property
    def time(self) -> float:
        return self._game.total

    @property
    def running(self) -> bool:
        """A pause holds from the next phase. Its end waits for the next frame, so no frame runs only its last half."""
        return not (self._began_paused or self.pace.paused)

    @property
    def step_share(self) -> float:
        """How far game time has come from the last fixed step to the next, from 0 to 1."""
        return min(max(self._game.total * FIXED_RATE - self._ticks, 0.0), 1.0)

    def state(self) -> tuple[int, Pair, Pair, Pair, int, float, bool]:
        game, real = ((each.total, each.rounding) for each in (self._game, self._real))
        deltas = float(self.now[2]), float(self.now[4])
        return self.frame, game, real, deltas, self._ticks, self.pace.scale, self.pace.paused

    def put_back(
        self, frame: int, game: Pair, real: Pair, deltas: Pair, ticks: int, scale: float, paused: bool
    ) -> None:
        self.frame, self._ticks = frame, ticks
        self.pace.scale, self.pace.paused = scale, paused
        (self._game.total, self._game.rounding), (self._real.total, self._real.rounding) = game, real
        self.now = frame, game[0], deltas[0], real[0], deltas[1]

    def advance(self, dt: float) -> None:
        self._began_paused = self.pace.paused
        scaled = 0.0 if self._began_paused else dt * self.pace.scale
        self._game.add(scaled)
        self._real.add(dt)
        self.frame += 1
        self.now = self.frame, self._game.total, scaled, self._real.total, dt

    def fixed_steps(self) -> Iterator[Now]:
        """Those that are due in this frame. Any that a pause cuts off are still due after it."""
        due = math.floor(self._game.total * FIXED_RATE + _SLACK)
        frame, _, _, real_time, real_delta = self.now
        last = self._ticks + MOST_FIXED_STEPS
        while self._ticks < due and self._ticks < last:
            if not self.running:
                return
            self._ticks += 1
            if self.on_step:
                self.on_step()
            yield frame, self._ticks / FIXED_RATE, 1 / FIXED_RATE, real_time, real_delta
        if self._ticks < due:
            self._ticks = due
