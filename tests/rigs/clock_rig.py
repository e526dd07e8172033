"""Clocks that a stalled machine does not move, for tests that real time could fail.

Run as a program, it is the `venus` command with a `WorkClock`.
"""

import itertools
import threading
from pathlib import Path

from venus._base import watcher
from venus._vm import watchdog
from venus._vm.cpu_clock import thread_clock

_PATIENCE, _STEP = 20, 0.01


class WorkClock:
    """The watchdog's `time`, in which only the work of the thread that made it counts, and what that asks for."""

    def __init__(self):
        self._work = thread_clock()
        self._rested = self._due = 0
        self._is_rested = threading.Event()

    def perf_counter(self):
        if self._rested < self._due:
            self._rested += 1
            if self._rested == self._due:
                self._is_rested.set()
        return self._work() + self._rested * _STEP

    def sleep(self, seconds):
        """Waits until the watchdog has seen that much pass, a step at each of its samples."""
        self._is_rested.clear()
        self._due += round(seconds / _STEP)
        self._is_rested.wait(_PATIENCE)


class WatchClock:
    """The file watcher's `time`. Each frame finds all that was saved before it, `frame` seconds ago."""

    def __init__(self):
        self.frame, self._now = 0.125, 0

    def monotonic(self):
        return self._now

    def watcher(self):
        clock, serials = self, itertools.count()

        class Watcher(watcher.Watcher):
            _mark = None

            def on_any_event(self, event):
                super().on_any_event(event)
                if self._mark == Path(event.src_path).name:
                    self._seen.set()

            def take(self):
                # A watch tells of its files in order, so once a mark has come, all before it has.
                for folder, _ in self._watches:
                    self._seen, self._mark = threading.Event(), f".mark{next(serials)}"
                    (folder / self._mark).touch()
                    assert self._seen.wait(_PATIENCE)
                clock._now += clock.frame
                return super().take()

        return Watcher


if __name__ == "__main__":
    from venus._cli.main import main

    watchdog.time = WorkClock()
    main(prog_name="venus")
