"""Works out, from samples of the stack of callbacks, which script is past its time."""

from collections import defaultdict
from typing import NamedTuple

from msgspec import Struct

from venus._base.limits import Limits

# The share of the limit from which a callback's own time makes it the one to blame.
_STANDS_OUT = 0.2


class Call(NamedTuple):
    """The first three tell one call from any other."""

    serial: int
    cursor: int
    """The dispatch loop's."""
    script: int
    account: int


class Payer(NamedTuple):
    """As `lua/base/origin.lua` finds it. The first two are 0 for the game."""

    account: int
    script: int
    """Its id. For a game's script on one of the mod's objects, the negative of that one's."""
    typed: int
    """The id of typed code, if that is running and has been reached from the payer's. Else 0."""


class Verdict(NamedTuple):
    script: int
    reason: str


class _Entry(Struct):
    call: Call
    total: float = 0
    own: float = 0
    """Without the callbacks that it set off."""


class _Clock:
    """One account's time in one outermost callback."""

    def __init__(self) -> None:
        self._running: list[_Entry] = []
        self._finished: list[_Entry] = []
        self._by_script: dict[int, float] = defaultdict(float)

    def charge(self, elapsed: float, stack: list[Call]) -> float:
        """A call is charged only between two samples that both saw it, so it is never stopped early."""
        running, kept = self._running, 0
        while kept < min(len(running), len(stack)) and running[kept].call == stack[kept]:
            running[kept].total += elapsed
            kept += 1
        if kept == len(stack):
            running[kept - 1].own += elapsed
        self._finished += [each for each in running[kept:] if each.own]
        running[kept:] = map(_Entry, stack[kept:])
        self._by_script[next(call.script for call in stack if call.script)] += elapsed
        return running[0].total

    def culprit(self, limit: float) -> int:
        busiest = max(self._running + self._finished, key=lambda entry: entry.own)
        if busiest.own < _STANDS_OUT * limit:
            # The time went to many short callbacks, so it is the doing of the one that set them off.
            inner = [*(entry.total for entry in self._running[1:]), 0]
            busiest = max(zip(self._running, inner, strict=True), key=lambda pair: pair[0].total - pair[1])[0]
        # If that is another's, it is that of the script whose they were.
        return busiest.call.script or max(self._by_script, key=self._by_script.__getitem__)


class Timesheet:
    """Each mod has a clock of its own within a callback, and so has the game."""

    def __init__(self, limits: Limits) -> None:
        self.time, self._phase_time = limits.time, limits.phase_time
        self._outermost: Call | None = None
        self._clocks: dict[int, _Clock] = defaultdict(_Clock)
        self._in_phase: dict[int, float] = defaultdict(float)

    def begin_phase(self) -> None:
        self._in_phase.clear()

    def charge(self, elapsed: float, stack: list[Call], sponsor: int, payer: Payer) -> Verdict | None:
        """`sponsor` is the script, if any, that the engine is working for while no callback runs."""
        if (outermost := stack[0] if stack else None) != self._outermost:
            self._outermost = outermost
            self._clocks.clear()
        own = _share_of(payer, stack) if stack else []
        if own and self._clocks[payer.account].charge(elapsed, own) > self.time:
            # The others carry on with a fresh clock.
            culprit = self._clocks.pop(payer.account).culprit(self.time)
            return Verdict(culprit, f"ran past the time limit of {self.time:g} s")

        # Typed code is never halted for good, so a script that keeps running it has to answer for the sum.
        callers = [call for call in own if call.script != payer.typed] if payer.typed else own
        script = (callers or own)[-1].script if own else 0 if stack else sponsor
        self._in_phase[script] += elapsed
        if script and self._in_phase[script] > self._phase_time:
            del self._in_phase[script]
            return Verdict(
                script, f"its instances ran past the phase time limit of {self._phase_time:g} s (phase_time)"
            )
        return None


def _share_of(payer: Payer, stack: list[Call]) -> list[Call]:
    """The payer's own calls. One with no script stands for another's that they are inside."""
    own = [call for call in stack if call.account == payer.account]
    if not payer.account:
        return own if len(own) == len(stack) else []  # Else the sample is of a mod's call, which has ended since.
    if all(call.script != payer.script for call in own):
        own.append(Call(0, 0, payer.script, payer.account))
    own += [call for call in stack if payer.typed and call.script == payer.typed]
    return own if own[0] is stack[0] else [Call(0, 0, 0, payer.account), *own]
