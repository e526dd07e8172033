"""The slowest frame in 1,000, against the median, with 10,000 scripts that make garbage.

These are single frames by the wall clock, so a stall of the machine counts too.
"""

import statistics
import time
from collections.abc import Iterator

from harness import Row, project

import venus

COUNT, WARM_UP, FRAMES = 10_000, 60, 1000
WORK = {"drift": "A vector each frame", "litter": "A table, a vector and a string", "closures": "Three closures"}


def frame_seconds(world: venus.World) -> float:
    start = time.perf_counter()
    world.step()
    return time.perf_counter() - start


def measure() -> Iterator[Row]:
    for script, work in WORK.items():
        with project() as root, venus.World(root) as world:
            for number in range(COUNT):
                world.create("Thing").attach(script, {"number": number, "speed": 1})
            world.step(frames=WARM_UP)
            seconds = [frame_seconds(world) for _ in range(FRAMES)]
            assert not world.errors
        slowest, median = max(seconds), statistics.median(seconds)
        yield Row(work, slowest / median, 5, "x", f"{slowest * 1e3:.1f} ms against {median * 1e3:.1f} ms")
