"""Works out, from samples of the stack of callbacks, which script is past its time."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from venus._base.limits import Limits

# A serial number, the dispatch loop's cursor and the script: together they tell one call from any other.
Call = tuple[int, int, int]

# The share of the limit from which a callback's own time makes it the one to blame.
_STANDS_OUT = 0.2


class Verdict(NamedTuple):
    script: int
    reason: str


@dataclass
class _Account:
    call: Call
    total: float = 0
    own: float = 0
    """Without the callbacks that it set off."""


class Timesheet:
    """A call is charged only between two samples that both saw it, so it is never stopped early."""

    def __init__(self, limits: Limits) -> None:
        self.time, self._phase_time = limits.time, limits.phase_time
        self._running: list[_Account] = []
        self._finished: list[_Account] = []
        self._in_phase: dict[int, float] = defaultdict(float)

    def begin_phase(self) -> None:
        self._in_phase.clear()

    def charge(self, elapsed: float, stack: list[Call], sponsor: int) -> Verdict | None:
        """`sponsor` is the script, if any, that the engine is working for while no callback runs."""
        running, kept = self._running, 0
        while kept < min(len(running), len(stack)) and running[kept].call == stack[kept]:
            running[kept].total += elapsed
            kept += 1
        if kept and kept == len(stack):
            running[kept - 1].own += elapsed
        self._finished = self._finished + [each for each in running[kept:] if each.own] if kept else []
        running[kept:] = map(_Account, stack[kept:])

        if running and running[0].total > self.time:
            culprit = self._culprit().call[2]
            running.clear()  # The others carry on with a fresh clock.
            return Verdict(culprit, f"ran past the time limit of {self.time:g} s")

        script = stack[-1][2] if stack else sponsor
        self._in_phase[script] += elapsed
        if script and self._in_phase[script] > self._phase_time:
            del self._in_phase[script]
            return Verdict(
                script, f"its instances ran past the phase time limit of {self._phase_time:g} s (phase_time)"
            )
        return None

    def _culprit(self) -> _Account:
        busiest = max(self._running + self._finished, key=lambda account: account.own)
        if busiest.own >= _STANDS_OUT * self.time:
            return busiest
        # The time went to many short callbacks, so it is the doing of the one that set them off.
        inner = [*(account.total for account in self._running[1:]), 0]
        return max(zip(self._running, inner, strict=True), key=lambda pair: pair[0].total - pair[1])[0]
