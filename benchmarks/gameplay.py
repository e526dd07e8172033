"""Ordinary gameplay scripts, each beside bare LuaJIT doing the same arithmetic on plain numbers.

Flocking with its sums in vectors is out of reach. LuaJIT ends a trace at a loop and at each branch in it, and allocates
every vector that is in use there. Venus has to use the C allocator, because LuaJIT's own cannot be given a limit.
"""

import math
import random
import shutil
from collections.abc import Iterator
from itertools import starmap

from harness import HERE, Row, best_seconds, project
from lupa.luajit21 import LuaRuntime

import venus

COUNT, FAMILY, WARM_UP, FRAMES, ROUNDS = 10_000, 10, 240, 10, 40
# Each with its script under gameplay/, and its floor under gameplay/bare/.
WORK = (
    ("Orbiting", "orbit", "orbit"),
    ("Following a parent in world space", "follow", "follow"),
    ("A state machine", "patrol", "patrol"),
    ("Homing, with `LookRotation` and `Slerp`", "chase", "chase"),
    ("Bouncing", "bounce", "bounce"),
    ("Flocking, with its sums in numbers", "flock_in_place", "flock"),
    ("Flocking, with its sums in vectors", "flock", "flock"),
    ("The same, against a floor with FFI vectors", "flock", "flock_vectors"),
)


def compare(work: str, name: str, floor_name: str) -> Row:
    lua = LuaRuntime()
    scene, source = ((HERE / f"gameplay/bare/{each}.lua").read_text() for each in ("scene", floor_name))
    bare = lua.execute(scene, source, COUNT, FAMILY)
    draw = random.Random(0).random
    seeds = [draw() for _ in range(COUNT)]

    with project() as root, venus.World(root) as world:
        shutil.copy(HERE / f"gameplay/{name}.lua", root / "scripts")

        def create(row: int, parent: venus.GameObject | None, yaw: float) -> venus.GameObject:
            made = world.create(f"Thing{row}", parent)
            made.local_position = position = row % 100, 0, row // 100
            made.local_rotation = 0, math.degrees(2 * yaw), 0
            bare.place(row, *position, 0, math.sin(yaw), 0, math.cos(yaw))
            return made

        parents = [create(COUNT + 1 + index, None, index) for index in range(COUNT // FAMILY)]
        objects = [create(row + 1, parents[row // FAMILY] if name == "follow" else None, 0) for row in range(COUNT)]
        for each, seed in zip(objects, seeds, strict=True):
            each.attach(name, {"seed": seed})
        bare.start(lua.table_from(seeds))

        def floor(frames: int = FRAMES) -> None:
            for _ in range(frames):
                bare.frame(1 / 60)

        world.step(frames=WARM_UP)
        floor(WARM_UP)
        for row, each in enumerate(objects, 1):
            assert math.dist(each.local_position, bare.position(row)) < 1e-6, (name, row)
        ours, theirs = best_seconds(lambda: world.step(frames=FRAMES), floor, rounds=ROUNDS)
        assert not world.errors
    each_ns = 1e9 / (FRAMES * COUNT)
    return Row(work, ours / theirs, 2.5, "x", f"{ours * each_ns:.1f} ns against {theirs * each_ns:.1f} ns")


def measure() -> Iterator[Row]:
    return starmap(compare, WORK)
