"""Waits for what another thread does, so that no test depends on how long that takes."""

import threading
import time


def finish_jobs():
    for thread in threading.enumerate():
        if thread.name == "venus-job":
            thread.join(10)


def step_until(world, condition):
    """Gives what `condition` first answers that is true."""
    deadline = time.monotonic() + 20
    while not (answer := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
        world.step()
    return answer
