"""A frame of spinning objects, beside bare LuaJIT doing the same arithmetic.

The floor spends most of its time in the C library's `sin` and `cos`, and `Quaternion.AngleAxis` has a faster way to
both. The second row takes that advantage away, which leaves the guard, the checks of the arguments and the stamp.
"""

import math
import shutil
import sys
from collections.abc import Iterator

from harness import HERE, Row, best_seconds, project
from lupa.luajit21 import LuaRuntime

import venus

COUNT, UPDATES, ROUNDS, WARM_UP = 10_000, 200_000, 40, 8


def speed(index: int) -> float:
    """The floor's speeds, in degrees."""
    return math.degrees(1 + index % 100 / 100)


def populate(world: venus.World, scripts: list[str], count: int = COUNT) -> list[venus.GameObject]:
    objects = [world.create(f"Cube{index}") for index in range(count)]
    for index, cube in enumerate(objects):
        cube.attach(scripts[index % len(scripts)], {"speed": speed(index)})
    return objects


def time_with_floor(world: venus.World, objects: list[venus.GameObject], sine: str | None = None) -> list[float]:
    """Nanoseconds for each object in the world, and in the floor. `sine` is as `floor.lua` takes it."""
    frames = max(UPDATES // len(objects), 1)
    frame = LuaRuntime().execute((HERE / "floor.lua").read_text(), len(objects), sine)
    # The C library is quicker for the small angles of the first seconds.
    world.step(dt=1, frames=WARM_UP)
    frame(world.time)

    def floor() -> None:
        for _ in range(frames):
            frame(1 / 60)

    seconds = best_seconds(lambda: world.step(frames=frames), floor, rounds=ROUNDS)
    assert not world.errors
    for index, cube in enumerate(objects):
        assert abs(cube.local_rotation.y - math.sin(math.radians(world.time * speed(index)) / 2)) < 1e-9
    return [each * 1e9 / (frames * len(objects)) for each in seconds]


def against_floor(
    work: str, goal: float, world: venus.World, objects: list[venus.GameObject], sine: str | None = None
) -> Row:
    ours, bare = time_with_floor(world, objects, sine)
    return Row(work, ours / bare, goal, "x", f"{ours:.1f} ns against {bare:.1f} ns")


def python_calls(world: venus.World) -> int:
    calls = []
    sys.setprofile(lambda _frame, event, _argument: calls.append(event == "call"))
    world.step()
    sys.setprofile(None)
    return sum(calls)


def measure() -> Iterator[Row]:
    with project() as root:
        with venus.World(root) as world, venus.World(root) as small:
            objects = populate(world, ["spin"])
            yield against_floor("10,000 spinning instances", 1.3, world, objects)
            sine = (HERE.parent / "venus/lua/math/half_angle.lua").read_text()
            yield against_floor("The same, against a floor with Venus's sine", math.inf, world, objects, sine)
            populate(small, ["spin"], 1)
            many, one = python_calls(world), python_calls(small)
            detail = f"{many} in a frame of 10,000, {one} in a frame of 1"
            yield Row("Python calls per instance", (many - one) / COUNT, 0, "", detail)

        with venus.World(root) as world:
            names = [f"spin{index}" for index in range(200)]
            for name in names:
                shutil.copy(root / "scripts/spin.lua", root / f"scripts/{name}.lua")
            yield against_floor("Spinning, over 200 scripts", 2.2, world, populate(world, names))

        with venus.World(root) as world:
            # The spoiler runs first and long enough for LuaJIT to give up on it. One instance stays.
            spoilers = populate(world, ["closures"], 1000)
            world.step(frames=300)
            for spoiler in spoilers[1:]:
                spoiler.destroy()
            yield against_floor("Spinning, beside a script that defeats the JIT", 1.6, world, populate(world, ["spin"]))
