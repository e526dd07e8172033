"""The thread that raises the alarm when a phase goes on for long, or the heap is high."""

import ctypes
import os
import struct
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import sleep
from typing import NamedTuple

from venus._base.limits import Limits
from venus._vm.cpu_clock import GRAIN, CpuClock
from venus._vm.heap import Heap
from venus._vm.timesheet import Call, Payer, Timesheet, Verdict

ALARM_CELLS = 4
_RAISED = struct.pack("=d", 1.0) * ALARM_CELLS
# The cells of `status`, which lua/base/stack.lua writes. Then comes a `Call` for each level.
STATUS = {"depth": 0, "phase": 1, "sponsor": 2, "in_host": 3, "asker": 4, "slowdown": 5, "levels": 6}
_DEPTH, _ASKER, _WIDTH = STATUS["depth"], STATUS["asker"], len(Call._fields)

_SHORTEST_TICK, _LONGEST_TICK = 0.0005, 0.02
_FASTEST_ALLOCATION = 16e9  # Bytes a second
_IDLE_LIFE = 1.0
# A longer gap between samples, with no work done in it, means that the process was suspended, as by Ctrl-Z.
_LONGEST_GAP = 0.25


class _Sample(NamedTuple):
    seconds: float
    stack: list[Call]
    sponsor: int
    is_timed: bool
    """Whether the phase was running at the sample before too."""


class Watchdog:
    """Samples the stack of running callbacks, so that a script pays nothing for being timed.

    Only Lua can tell whose code is running, so a sample is charged when the next guard answers the alarm. That also
    lets Python run its signal handlers.

    The thread starts with the first call into Lua and ends when the world has been idle for a
    while, so a world that is dropped, parked or carried through a fork needs no care.
    """

    def __init__(self, limits: Limits) -> None:
        self.status = (ctypes.c_int32 * (STATUS["levels"] + _WIDTH * (limits.depth + 1)))()
        self._tick = min(_LONGEST_TICK, limits.time / 10, limits.phase_time / 10)
        self._timesheet = Timesheet(limits)
        self._verdict: Verdict | None = None
        self._samples: list[_Sample] = []
        self.observe: Callable[[float, int, int], None] | None = None
        """If set, short phases are sampled too. It takes seconds, who pays for them and whose callback they were in."""
        self._busy = self._paused = False
        self._elapsed = self._worked = 0.0
        """Real and CPU seconds since the last sample, without pauses."""
        self.loading = False
        """Set while Python works through a file, which may take long."""
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None
        self._process = self._watched = 0

    def connect(self, alarm: int, heap: Heap) -> None:
        """`alarm` is the address of a Lua table's array slots, which lives as long as `heap`."""
        self._alarm = (ctypes.c_char * len(_RAISED)).from_address(alarm)
        self._lowered = self._alarm.raw
        self._heap = heap

    def set_time_limit(self, seconds: float) -> None:
        """In place of the world's, for a tool that has less patience."""
        self._timesheet.time = seconds

    def start(self) -> None:
        with self._lock:
            self._busy = True
            if self._watched != threading.get_ident() or self._process != os.getpid():
                self._watched, self._clock = threading.get_ident(), CpuClock()
            if self._thread is None or self._process != os.getpid():
                self._process, self._lapped = os.getpid(), time.perf_counter()
                self._thread = threading.Thread(target=self._watch, name="venus-watchdog", daemon=True)
                self._thread.start()

    def stop(self) -> None:
        self._busy = False

    def asker(self) -> int:
        """The account that a script's request is on, or else the game's."""
        asker: int = self.status[_DEPTH] and self.status[_ASKER]
        return asker

    def close(self) -> None:
        self._closed.set()
        if thread := self._thread:
            thread.join()
        del self._alarm, self._heap

    @property
    def paused(self) -> bool:
        """Set during work that is no running script's doing."""
        return self._paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        # A pause is timed and not sampled, since on a busy machine the thread may get no turn during it.
        with self._lock:
            if self._busy and paused != self._paused:
                self._lap()
            self._paused = paused

    @contextmanager
    def pause(self) -> Iterator[None]:
        before = self.loading, self.paused
        try:
            self.paused = self.loading = True
            yield
        finally:
            self.loading, self.paused = before

    def raise_alarm(self) -> None:
        self._alarm.raw = _RAISED

    def collect(self, script: int, typed: int) -> Verdict | None:
        """Charges the samples to whoever pays now. Gives the verdict; without one, the alarm is lowered.

        A verdict stands until Lua says that it is carried out, since a script may have left it no stack to do that on.
        """
        with self._lock:
            payer, samples, self._samples = Payer(self.asker(), script, typed), self._samples, []
            for seconds, stack, sponsor, is_timed in samples:
                if self.observe and stack:
                    self.observe(seconds, payer.account, stack[-1].account)
                self._verdict = self._verdict or self._timesheet.charge(seconds * is_timed, stack, sponsor, payer)
            if self._verdict is None:
                self._alarm.raw = self._lowered
            return self._verdict

    def carried_out(self) -> None:
        with self._lock:
            self._verdict = None
            self._alarm.raw = self._lowered

    def _rest(self) -> bool:
        """Too briefly for garbage to reach the heap's cap unseen. False once the world is closed."""
        tick = min(self._tick, max(_SHORTEST_TICK, self._heap.room() / _FASTEST_ALLOCATION))
        if tick >= GRAIN:
            return not self._closed.wait(tick)
        sleep(tick)  # Windows rounds a wait up to the same grain, but a sleep has a timer of its own.
        return not self._closed.is_set()

    def _lap(self) -> None:
        before, self._lapped = self._lapped, time.perf_counter()
        worked = self._clock.lap(elapsed := self._lapped - before)
        if not self._paused:
            self._elapsed, self._worked = self._elapsed + elapsed, self._worked + worked

    def _watch(self) -> None:
        active, phase = self._lapped, None
        while self._rest():
            with self._lock:
                if self._busy and self._paused:
                    continue
                self._lap()
                status, now, elapsed, worked = self.status[:], self._lapped, self._elapsed, self._worked
                self._elapsed = self._worked = 0
                if not (is_timed := status[STATUS["phase"]] == phase):
                    phase, active = status[STATUS["phase"]], now
                    self._timesheet.begin_phase()
                    self._samples.clear()
                if not self._busy:
                    if now - active > _IDLE_LIFE:
                        self._thread, self._watched = None, 0
                        return
                elif self._verdict is None:
                    is_waiting = 0 < status[_DEPTH] == status[STATUS["in_host"]]
                    was_suspended = elapsed > _LONGEST_GAP and worked < self._tick + _LONGEST_TICK
                    self._note(elapsed if is_waiting and not was_suspended else worked, status, is_timed)
                    if is_timed or self.observe or self._heap.is_high():
                        self.raise_alarm()

    def _note(self, seconds: float, status: list[int], is_timed: bool) -> None:
        levels = status[STATUS["levels"] :]
        seconds /= status[STATUS["slowdown"]] or 1  # What the debugger adds is no script's time.
        stack = [Call(*levels[at : at + _WIDTH]) for at in range(0, _WIDTH * status[_DEPTH], _WIDTH)]
        sample, samples = _Sample(seconds, stack, status[STATUS["sponsor"]], is_timed), self._samples
        # One long call to C may go on for any number of ticks. Its first sample only starts the clock.
        if len(samples) > 1 and samples[-1][1:] == sample[1:] and samples[-2].stack == stack:
            sample = sample._replace(seconds=samples.pop().seconds + seconds)
        samples.append(sample)
