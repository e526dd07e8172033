"""The clock that time limits go by."""

import sys
import threading
import time

import pytest

from venus._vm import cpu_clock


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has the whole process's time only")
def test_another_threads_work_does_not_count():
    clock, laps = cpu_clock.CpuClock(), []

    def work():
        while time.thread_time() < 0.2:
            sum(range(10_000))
        laps.append(clock.lap(60))

    (thread := threading.Thread(target=work)).start()
    thread.join()
    assert laps[0] < 0.1


def test_a_coarse_count_loses_nothing_to_short_laps(monkeypatch):
    counts = (tick // 16 * 0.016 for tick in range(1000))
    monkeypatch.setattr(cpu_clock, "GRAIN", 0.016)
    monkeypatch.setattr(cpu_clock, "thread_clock", lambda: counts.__next__)
    clock = cpu_clock.CpuClock()
    laps = [clock.lap(0.001) for _ in range(999)]
    assert max(laps) <= 0.001 and sum(laps) == pytest.approx(1, abs=0.02)
