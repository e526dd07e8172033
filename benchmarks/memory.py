"""Resident memory per scripted object. It reads /proc, so it needs Linux."""

import gc
import mmap
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from harness import Row, project

import venus

COUNT = 100_000


def resident() -> int:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


def bytes_per_object() -> float:
    with project() as root, venus.World(root) as world:
        before = resident()
        for index in range(COUNT):
            world.create(f"Cube{index}").attach("spin", {"speed": index})
        world.step(frames=10)
        return (resident() - before) / COUNT


def measure() -> Iterator[Row]:
    # In a new process, where no freed memory lies ready to be used again.
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        size = pool.submit(bytes_per_object).result()
    yield Row("Memory per scripted object, at 100,000", size / 1000, 1.5, " KB", "resident, attached from Python")
