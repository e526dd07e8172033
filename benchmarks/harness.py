"""What the benchmarks share: throwaway projects, fair timing and the table of results."""

import math
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

HERE = Path(__file__).parent


class Row(NamedTuple):
    work: str
    value: float
    goal: float
    unit: str
    detail: str

    def __str__(self) -> str:
        verdict = "" if self.value <= self.goal else " (missed)"
        goal = f"{self.goal:g}{self.unit}" if math.isfinite(self.goal) else "None"
        return f"| {self.work} | {self.value:.2f}{self.unit}{verdict} | {goal} | {self.detail} |"


@contextmanager
def project() -> Iterator[Path]:
    """A project with the example scripts and those of the benchmarks. No scene is cached, as the cache is in it."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, XDG_CACHE_HOME=folder):
        for scripts in (HERE.parent / "scripts", HERE / "scripts"):
            shutil.copytree(scripts, Path(folder, "scripts"), dirs_exist_ok=True)
        yield Path(folder)


def best_seconds(*works: Callable[[], object], rounds: int) -> list[float]:
    """The best time of each. They take turns, so that a noisy moment of the machine favours none."""
    best = [float("inf")] * len(works)
    for _ in range(rounds):
        for index, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[index] = min(best[index], time.perf_counter() - start)
    return best
