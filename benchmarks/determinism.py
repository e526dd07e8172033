"""What deterministic mode costs, beside the same work in an ordinary world.

The mode sorts the keys for `pairs`.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from harness import Row, best_seconds, project
from spinning import COUNT, populate

import venus

FRAMES, ROUNDS, WALKERS = 5, 15, 1000


def compare(work: str, root: Path, count: int, goal: float, fill: Callable[[venus.World], object]) -> Row:
    with venus.World(root, deterministic=True) as exact, venus.World(root) as plain:
        for world in (exact, plain):
            fill(world)
        seconds = best_seconds(*(partial(world.step, frames=FRAMES) for world in (exact, plain)), rounds=ROUNDS)
        assert not exact.errors and not plain.errors
    ours, usual = (each * 1e9 / (FRAMES * count) for each in seconds)
    return Row(work, ours / usual, goal, "x", f"{ours:.1f} ns against {usual:.1f} ns")


def measure() -> Iterator[Row]:
    with project() as root:
        yield compare("Deterministic mode: 10,000 spinning", root, COUNT, 3, lambda world: populate(world, ["spin"]))
        yield compare(
            "Deterministic mode: `pairs` over 16 names",
            root,
            WALKERS,
            math.inf,
            lambda world: [world.create("Walker").attach("pairs_loop") for _ in range(WALKERS)],
        )
