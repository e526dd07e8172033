"""What a reload takes, and what many leave behind."""

import math
from collections.abc import Iterator

from harness import HERE, Row, best_seconds, project
from memory import resident
from spinning import against_floor, populate

import venus


def reload(world: venus.World, script: str, times: int) -> None:
    for _ in range(times):
        assert world.reload(script)
        world.step(frames=2)


def measure() -> Iterator[Row]:
    with venus.World(HERE.parent) as world:
        (load,) = best_seconds(lambda: world.load_scene("scenes/game.yaml"), rounds=1)
        world.step(frames=100)
        (taken,) = best_seconds(lambda: world.reload("game/gun"), rounds=5)
        detail = f"{taken * 1000:.0f} ms against {load * 1000:.0f} ms"
        yield Row("Reloading a script of the demo game, against loading the game", taken / load, math.inf, "x", detail)

    with project() as root:
        with venus.World(root) as world:
            objects = populate(world, ["spin"])
            before = against_floor("", 0, world, objects).value
            reload(world, "spin", 100)
            after = against_floor("", 0, world, objects).value
            detail = f"{after:.2f}x the floor against {before:.2f}x"
            yield Row("Spinning after 100 reloads, against before", after / before, 1.1, "x", detail)

        with venus.World(root) as world:
            populate(world, ["spin"], 200)
            reload(world, "spin", 200)
            before = resident()
            reload(world, "spin", 1000)
            yield Row(
                "Memory gained in 1,000 reloads", (resident() - before) / 1e6, 1, " MB", "resident, after 200 more"
            )
