"""The thread that raises the alarm when a script is past its time, or the heap is high."""

import ctypes
import os
import struct
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from venus._base.limits import Limits
from venus._vm.heap import Heap
from venus._vm.timesheet import Timesheet, Verdict

ALARM_CELLS = 4
_RAISED = struct.pack("=d", 1.0) * ALARM_CELLS
# The cells of `status`, which lua/base/stack.lua writes. Then come a serial number, cursor and script per level.
STATUS = {"depth": 0, "phase": 1, "sponsor": 2, "levels": 3}

_SHORTEST_TICK, _LONGEST_TICK = 0.0005, 0.02
_FASTEST_ALLOCATION = 16e9  # Bytes a second
# Python runs signal handlers only when it has control, so a long phase is made to call it this often.
_SIGNAL_TICK = 0.1
_IDLE_LIFE = 1.0
# A longer gap between samples, with no work done in it, means that the process was suspended, as by Ctrl-Z.
_LONGEST_GAP = 0.25


class Watchdog:
    """Samples the stack of running callbacks, so that a script pays nothing for being timed.

    The thread starts with the first call into Lua and ends when the world has been idle for a
    while, so a world that is dropped, parked or carried through a fork needs no care.
    """

    def __init__(self, limits: Limits) -> None:
        self.status = (ctypes.c_int32 * (STATUS["levels"] + 3 * (limits.depth + 1)))()
        self._tick = min(_LONGEST_TICK, limits.time / 10, limits.phase_time / 10)
        self._timesheet = Timesheet(limits)
        self._verdict: Verdict | None = None
        self._busy = False
        self.paused = False
        """Set during work that is no running script's doing."""
        self.loading = False
        """Set while Python works through a file, which may take long."""
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None
        self._process = 0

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
            if self._thread is None or self._process != os.getpid():
                self._process = os.getpid()
                self._thread = threading.Thread(target=self._watch, name="venus-watchdog", daemon=True)
                self._thread.start()

    def stop(self) -> None:
        self._busy = False

    def close(self) -> None:
        self._closed.set()
        if thread := self._thread:
            thread.join()
        del self._alarm, self._heap

    @contextmanager
    def pause(self) -> Iterator[None]:
        try:
            self.paused = self.loading = True
            yield
        finally:
            self.paused = self.loading = False

    def raise_alarm(self) -> None:
        self._alarm.raw = _RAISED

    def collect(self, carried_out: bool) -> Verdict | None:
        """The verdict, if there is one. Without one, the alarm is lowered.

        A verdict stands until Lua says that it is carried out, since a script may have left it no stack to do that on.
        """
        with self._lock:
            if carried_out:
                self._verdict = None
            if self._verdict is None:
                self._alarm.raw = self._lowered
            return self._verdict

    def _next_tick(self) -> float:
        """Soon enough that garbage cannot reach the heap's cap unseen."""
        return min(self._tick, max(_SHORTEST_TICK, self._heap.room() / _FASTEST_ALLOCATION))

    def _watch(self) -> None:
        last = active = polled = time.monotonic()
        phase, worked = None, time.process_time()
        while not self._closed.wait(self._next_tick()):
            now = time.monotonic()
            elapsed, last = now - last, now
            before, worked = worked, time.process_time()
            if elapsed > _LONGEST_GAP and worked - before < self._tick + _LONGEST_TICK:
                elapsed = self._tick
            status = self.status[:]
            if status[STATUS["phase"]] != phase:
                phase, active, polled = status[STATUS["phase"]], now, now
                self._timesheet.begin_phase()
                elapsed = 0
            with self._lock:
                if not self._busy:
                    if now - active > _IDLE_LIFE:
                        self._thread = None
                        return
                elif not self.paused and self._verdict is None:
                    levels = iter(status[STATUS["levels"] :][: 3 * status[STATUS["depth"]]])
                    stack = list(zip(levels, levels, levels, strict=True))
                    self._verdict = self._timesheet.charge(elapsed, stack, status[STATUS["sponsor"]])
                    if self._verdict or self._heap.is_high() or now - polled > _SIGNAL_TICK:
                        polled = now
                        self.raise_alarm()
