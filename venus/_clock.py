"""Frame time and the fixed step."""

import math

FIXED_RATE = 60
MOST_FIXED_STEPS = 8
# Absorbs the rounding of a `dt` such as 1/60, which would otherwise put a step off by a frame.
_SLACK = 1e-6

# The frame's number, the time and the time step, as a phase sees them.
Now = tuple[int, float, float]


class Clock:
    def __init__(self) -> None:
        self.frame = 0
        self.time = 0.0
        self._rounding = 0.0
        self._ticks = 0

    def advance(self, dt: float) -> list[float]:
        """Begin a frame, and return the time at the end of each fixed step that is due in it."""
        # A compensated sum: the error stays that of one addition, however long the game runs.
        gain = dt - self._rounding
        time = self.time + gain
        self._rounding = (time - self.time) - gain
        self.time = time
        self.frame += 1

        done, self._ticks = self._ticks, max(self._ticks, math.floor(time * FIXED_RATE + _SLACK))
        return [(tick + 1) / FIXED_RATE for tick in range(done, min(self._ticks, done + MOST_FIXED_STEPS))]
