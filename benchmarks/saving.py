"""Saving and restoring scripted objects, beside loading a scene of as many that spin."""

import math
from collections.abc import Iterator
from pathlib import Path

from harness import Row, best_seconds, project
from spinning import COUNT, against_floor, speed

import venus

ROOMY = venus.Limits(memory=1024, phase_time=60)


def write_scene(root: Path, count: int, script: str) -> Path:
    entry = "  - {{name: Cube{0}, position: [{0}, 0, 0], components: [{{type: script, script: {2}, params: {1}}}]}}\n"
    path = root / f"{script}{count}.yaml"
    path.write_text(
        "objects:\n" + "".join(entry.format(index, {"speed": speed(index)}, script) for index in range(count))
    )
    return path


def seconds(root: Path, count: int, script: str, rounds: int) -> list[float]:
    """To load, to save and to restore."""
    scene, file = write_scene(root, count, script), root / f"{script}{count}.save"
    times = []
    for _ in range(rounds):
        with venus.World(root, limits=ROOMY) as world, venus.World(root, limits=ROOMY) as other:
            works = lambda: world.load_scene(scene), lambda: world.save(file), lambda: other.restore(file)
            times.append(best_seconds(*works, rounds=1))
            assert other.find(f"Cube{count - 1}").behavior(script) and not other.errors
    return list(map(min, zip(*times, strict=True)))


def first_save(root: Path, count: int) -> list[float]:
    """And the second. The first pays for compiling."""
    with venus.World(root) as world:
        world.load_scene(write_scene(root, count, "spin"))
        return best_seconds(*[lambda: world.save(root / "first.save")] * 2, rounds=1)


def after_a_restore(root: Path, work: str, script: str, count: int, frames: int) -> Row:
    with venus.World(root) as world, venus.World(root) as other:
        for _ in range(count):
            world.create("Thing").attach(script)
        world.step(frames=100)
        world.save(root / "going.save")
        other.restore(root / "going.save")
        other.step(frames=100)
        before, after = best_seconds(lambda: world.step(frames=frames), lambda: other.step(frames=frames), rounds=9)
    detail = f"{after / frames * 1e6:,.0f} µs a frame against {before / frames * 1e6:,.0f}"
    return Row(f"{work} after a restore, against before", after / before, 1.2, "x", detail)


def catalogue(root: Path, count: int) -> list[float]:
    """To load a data module, to save it, and to restore that after an edit."""
    rows = "".join(
        f'item{index} = {{ name = "Item {index}", price = {index}, tags = {{ "a" }} }},\n' for index in range(count)
    )
    path, file = root / "scripts/catalogue.lua", root / "catalogue.save"
    path.write_text(f"return {{ {rows} }}")
    with venus.World(root) as world, venus.World(root) as other:
        times = best_seconds(lambda: world.create("A").attach("catalogue"), lambda: world.save(file), rounds=1)
        path.write_text(path.read_text().replace("price = 1,", "price = 2,"))
        times += best_seconds(lambda: other.restore(file), rounds=1)
        assert not world.errors + other.errors
    return times


def measure() -> Iterator[Row]:
    with project() as root:
        load = seconds(root, COUNT, "spin", 3)[0]
        for script, what in (("spin", ""), ("patrol", " waiting tasks")):
            (_, *small), (_, *large) = seconds(root, COUNT, script, 3), seconds(root, 10 * COUNT, script, 1)
            size = (root / f"{script}{COUNT}.save").stat().st_size
            for verb, few, many in zip(("Saving", "Restoring"), small, large, strict=True):
                detail = f"{few:.2f} s against {load:.2f} s; {size / COUNT:.0f} bytes each"
                yield Row(f"{verb} 10,000{what}, against loading", few / load, 2, "x", detail)
                yield Row(f"{verb} 100,000{what}, against 10,000", many / few, 15, "x", f"{many:.1f} s")

        first, later = first_save(root, 1000)
        yield Row("A world's first save of 1,000, against its second", first / later, 5, "x", f"{first * 1e3:.0f} ms")

        load, *times = catalogue(root, 20_000)
        for work, taken in zip(("Saving", "Restoring an edit of"), times, strict=True):
            detail = f"{taken:.2f} s against {load:.2f} s"
            yield Row(f"{work} a module of 20,000 items, against loading it", taken / load, math.inf, "x", detail)

        yield after_a_restore(root, "2,000 closures", "counters", 1, 200)
        yield after_a_restore(root, "2,000 tasks", "patrol", 2000, 20)
        with venus.World(root) as world:
            world.load_scene(root / f"spin{COUNT}.yaml")
            cubes = [world.find(f"Cube{index}") for index in range(COUNT)]
            before = against_floor("", 0, world, cubes).value
            world.save(root / "spun.save")
            world.restore(root / "spun.save")
            after = against_floor("", 0, world, cubes).value
            detail = f"{after:.2f}x the floor against {before:.2f}x"
            yield Row("Spinning after a restore, against before", after / before, 1.1, "x", detail)
