"""A thread's CPU time, as another thread can read it."""

import sys
import threading
import time
from collections.abc import Callable

if sys.platform == "win32":
    import ctypes
    import weakref
    from ctypes import wintypes

    GRAIN = 1 / 64
    """The seconds by which the system's count goes up at a time."""
    _QUERY_LIMITED_INFORMATION = 0x0800

    def thread_clock() -> Callable[[], float]:
        kernel = ctypes.WinDLL("kernel32")
        kernel.OpenThread.restype = wintypes.HANDLE
        thread = wintypes.HANDLE(kernel.OpenThread(_QUERY_LIMITED_INFORMATION, False, threading.get_native_id()))

        def read() -> float:
            born, ended, system, user = (ctypes.c_uint64() for _ in range(4))
            if not kernel.GetThreadTimes(thread, *map(ctypes.byref, (born, ended, system, user))):
                raise ctypes.WinError()
            return (system.value + user.value) / 1e7

        weakref.finalize(read, kernel.CloseHandle, thread)
        return read

else:
    GRAIN = 0.0

    def thread_clock() -> Callable[[], float]:
        if not hasattr(time, "pthread_getcpuclockid"):  # macOS
            return time.process_time
        clock = time.pthread_getcpuclockid(threading.get_ident())
        return lambda: time.clock_gettime(clock)


class CpuClock:
    """Of the thread that makes it. Where a system has no such clock, it is that of the whole process."""

    def __init__(self) -> None:
        self._read = thread_clock()
        self._counted = self._read()

    def lap(self, elapsed: float) -> float:
        """The seconds of work since the last call, which was `elapsed` ago.

        A coarse count jumps by more than has elapsed. The rest of the jump goes to the next laps.
        """
        try:
            now = self._read()
        except OSError:  # The thread has ended.
            return 0
        worked = min(max(now - self._counted, 0), elapsed)
        self._counted = max(self._counted + worked, now - GRAIN)
        return worked


def start_timing() -> Callable[[], float]:
    """Gives the function that tells this thread's seconds of work since. Real time refines a coarse count."""
    work, real = time.thread_time(), time.perf_counter()
    return lambda: min(time.thread_time() - work + GRAIN, time.perf_counter() - real)
