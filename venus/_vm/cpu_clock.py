"""A thread's CPU time, as another thread can read it."""

import threading
import time


class CpuClock:
    """Of the thread that makes it. Where a system has no such clock, it is that of the whole process."""

    def __init__(self) -> None:
        self._id = time.pthread_getcpuclockid(threading.get_ident()) if hasattr(time, "pthread_getcpuclockid") else None
        self._last = self._read()

    def lap(self) -> float:
        """The seconds since the last call."""
        before, self._last = self._last, self._read()
        return max(self._last - before, 0)

    def _read(self) -> float:
        try:
            return time.process_time() if self._id is None else time.clock_gettime(self._id)
        except OSError:  # The thread has ended.
            return 0
