"""Saving and restoring scripted objects, beside loading their scene."""

from collections.abc import Iterator
from pathlib import Path

from harness import Row, best_seconds, project
from spinning import COUNT, against_floor, speed

import venus


def write_scene(root: Path, count: int) -> Path:
    entry = "  - {{name: Cube{0}, position: [{0}, 0, 0], components: [{{type: script, script: spin, params: {1}}}]}}\n"
    path = root / f"{count}.yaml"
    path.write_text("objects:\n" + "".join(entry.format(index, {"speed": speed(index)}) for index in range(count)))
    return path


def seconds(root: Path, count: int, rounds: int) -> list[float]:
    """To load, to save and to restore."""
    scene, file = write_scene(root, count), root / f"{count}.save"
    times = []
    for _ in range(rounds):
        with venus.World(root) as world, venus.World(root) as other:
            works = lambda: world.load_scene(scene), lambda: world.save(file), lambda: other.restore(file)
            times.append(best_seconds(*works, rounds=1))
            assert other.find(f"Cube{count - 1}").behavior("spin") and not other.errors
    return list(map(min, zip(*times, strict=True)))


def measure() -> Iterator[Row]:
    with project() as root:
        (load, *small), (_, *large) = seconds(root, COUNT, 3), seconds(root, 10 * COUNT, 1)
        size = (root / f"{COUNT}.save").stat().st_size
        for verb, few, many in zip(("Saving", "Restoring"), small, large, strict=True):
            detail = f"{few:.2f} s against {load:.2f} s; {size / COUNT:.0f} bytes each"
            yield Row(f"{verb} 10,000, against loading their scene", few / load, 2, "x", detail)
            yield Row(f"{verb} 100,000, against 10,000", many / few, 15, "x", f"{many:.1f} s")

        with venus.World(root) as world:
            world.load_scene(root / f"{COUNT}.yaml")
            cubes = [world.find(f"Cube{index}") for index in range(COUNT)]
            before = against_floor("", 0, world, cubes).value
            world.save(root / "spun.save")
            world.restore(root / "spun.save")
            after = against_floor("", 0, world, cubes).value
            detail = f"{after:.2f}x the floor against {before:.2f}x"
            yield Row("Spinning after a restore, against before", after / before, 1.1, "x", detail)
