"""A frame of particles with their arrays read, beside one of 10,000 spinning scripts."""

import math
from collections.abc import Iterator
from pathlib import Path

from harness import Row, best_seconds, project
from spinning import populate

import venus

FRAMES, ROUNDS, SPARKS = 10, 15, 20
LOOK = "lifetime: 1, spread: 180, gravity: [0, -9, 0], end_size: 0, end_color: '#ff000000'"
SPAWNER = """return { Update = function()
  for i = 1, %d do
    local spark = Prefab.Instantiate("%s", { position = Vector3.new(i, 0, 0) })
    local particles = Particles.Get(spark)
    if particles then particles:Burst(30) end
    spark:Destroy()
  end
end }
"""


def emitters(count: int, each: int) -> str:
    entries = (
        f"{{position: [{x}, 0, 0], components: [{{type: particles, rate: {each}, max: {each}, {LOOK}}}]}}"
        for x in range(count)
    )
    return f"objects: [{', '.join(entries)}]"


def spawning(root: Path, prefab: str, component: str) -> str:
    (root / "prefabs").mkdir(exist_ok=True)
    (root / f"prefabs/{prefab}.yaml").write_text(f"components: [{component}]")
    (root / f"scripts/{prefab}.lua").write_text(SPAWNER % (SPARKS, prefab))
    return f"objects: [{{components: [{{type: script, script: {prefab}}}]}}]"


def against(other: venus.World, root: Path, work: str, scene: str, goal: float, read: bool = True) -> Row:
    (root / "main.yaml").write_text(scene)
    with venus.World(root) as world:
        world.load_scene("main.yaml")
        world.step(frames=90)

        def frames() -> None:
            for _ in range(FRAMES):
                world.step()
                if read:
                    world.particles()

        best = best_seconds(frames, lambda: other.step(frames=FRAMES), rounds=ROUNDS)
        assert not world.errors
        alive = sum(map(len, world.particles()))
    ours, theirs = (seconds / FRAMES * 1e3 for seconds in best)
    return Row(work, ours / theirs, goal, "x", f"{ours:.2f} ms against {theirs:.2f} ms; {alive:,} particles")


def measure() -> Iterator[Row]:
    with project() as root, venus.World(root) as spinning, venus.World(root) as plain:
        populate(spinning, ["spin"])
        spinning.step(dt=1, frames=20)
        yield against(spinning, root, "100,000 particles of one emitter", emitters(1, 100_000), 12)
        yield against(spinning, root, "1,000 emitters of 100 each", emitters(1000, 100), 12)
        yield against(spinning, root, "The same, with no arrays read", emitters(1000, 100), math.inf, read=False)
        sparks = spawning(root, "sparks", f"{{type: particles, rate: 0, {LOOK}}}")
        yield against(spinning, root, f"{SPARKS} emitters a frame that burst 30 and go", sparks, 12)
        (root / "plain.yaml").write_text(spawning(root, "cubes", "{type: mesh}"))
        plain.load_scene("plain.yaml")
        plain.step(frames=90)
        yield against(plain, root, "The same unread, beside as many meshes that come and go", sparks, 3, read=False)
