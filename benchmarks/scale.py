"""Spinning in large worlds, beside the floor at the same size. The larger takes a minute to build, and 1.5 GB."""

from collections.abc import Iterator

from harness import Row, project
from spinning import against_floor, populate

import venus


def measure() -> Iterator[Row]:
    for count in (100_000, 1_000_000):
        with project() as root, venus.World(root) as world:
            yield against_floor(f"{count:,} spinning instances", 1.7, world, populate(world, ["spin"], count))
