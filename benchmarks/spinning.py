"""A frame of spinning objects, beside bare LuaJIT doing the same arithmetic."""

import math
import shutil
import sys
from collections.abc import Iterator

from harness import HERE, Row, best_seconds, project
from lupa.luajit21 import LuaRuntime

import venus

COUNT, FRAMES, ROUNDS = 10_000, 20, 40


def speed(index: int) -> float:
    """The floor's speeds, in degrees."""
    return math.degrees(1 + index % 100 / 100)


def populate(world: venus.World, scripts: list[str], count: int = COUNT) -> list[venus.GameObject]:
    objects = [world.create(f"Cube{index}") for index in range(count)]
    for index, cube in enumerate(objects):
        cube.attach(scripts[index % len(scripts)], {"speed": speed(index)})
    return objects


def against_floor(work: str, goal: float, world: venus.World, objects: list[venus.GameObject]) -> Row:
    frame = LuaRuntime().execute((HERE / "floor.lua").read_text(), len(objects))
    frame(world.time)

    def floor() -> None:
        for _ in range(FRAMES):
            frame(1 / 60)

    ours, bare = best_seconds(lambda: world.step(frames=FRAMES), floor, rounds=ROUNDS)
    assert not world.errors
    for index, cube in enumerate(objects):
        assert abs(cube.local_rotation.y - math.sin(math.radians(world.time * speed(index)) / 2)) < 1e-9
    per_instance = 1e9 / (FRAMES * len(objects))
    return Row(work, ours / bare, goal, "x", f"{ours * per_instance:.1f} ns against {bare * per_instance:.1f} ns")


def python_calls(world: venus.World) -> int:
    calls = []
    sys.setprofile(lambda _frame, event, _argument: calls.append(event == "call"))
    world.step()
    sys.setprofile(None)
    return sum(calls)


def measure() -> Iterator[Row]:
    with project() as root:
        with venus.World(root) as world, venus.World(root) as small:
            yield against_floor("10,000 spinning instances", 2, world, populate(world, ["spin"]))
            populate(small, ["spin"], 1)
            many, one = python_calls(world), python_calls(small)
            detail = f"{many} in a frame of 10,000, {one} in a frame of 1"
            yield Row("Python calls per instance", (many - one) / COUNT, 0, "", detail)

        with venus.World(root) as world:
            names = [f"spin{index}" for index in range(200)]
            for name in names:
                shutil.copy(root / "scripts/spin.lua", root / f"scripts/{name}.lua")
            yield against_floor("The same, over 200 scripts", 4, world, populate(world, names))

        with venus.World(root) as world:
            # The spoiler runs first and long enough for LuaJIT to give up on it. One instance stays.
            spoilers = populate(world, ["closures"], 1000)
            world.step(frames=300)
            for spoiler in spoilers[1:]:
                spoiler.destroy()
            yield against_floor("The same, after a script that defeats the JIT", 2.5, world, populate(world, ["spin"]))
