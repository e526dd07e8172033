"""Instantiating and destroying prefabs. It reads /proc, so it needs Linux."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from harness import Row, best_seconds, project
from memory import resident

import venus

COUNT, WARM_UP, ROUNDS = 1000, 100, 1000
SPAWNER = f"""
return {{ Update = function(self)
  local made = {{}}
  for i = 1, {COUNT} do made[i] = Prefab.Instantiate(self.prefab, {{ position = Vector3.new(i, 0, 0) }}) end
  for i = 1, {COUNT} do made[i]:Destroy() end
end }}
"""


def spawner(root: Path, script: str) -> venus.World:
    """A world that instantiates and destroys a one-object prefab `COUNT` times in each frame."""
    (root / "prefabs").mkdir(exist_ok=True)
    (root / f"prefabs/{script}.yaml").write_text(
        f"components: [{{type: script, script: {script}, params: {{speed: 5}}}}]"
    )
    (root / "scripts/spawner.lua").write_text(SPAWNER)
    world = venus.World(root)
    world.create("Spawner").attach("spawner", {"prefab": script})
    return world


def against_python(work: str, script: str) -> Row:
    with project() as root, spawner(root, script) as world, venus.World(root) as other:

        def by_hand() -> None:
            made = [other.create("Cube") for _ in range(COUNT)]
            for cube in made:
                cube.attach(script, {"speed": 5})
            for cube in made:
                cube.destroy()

        ours, python = best_seconds(world.step, by_hand, rounds=15)
        assert world.errors == other.errors == []
    return Row(work, ours / python, 2, "x", f"{ours * 1e3:.1f} ms against {python * 1e3:.1f} ms from Python")


def peaks() -> list[tuple[int, int]]:
    """The most resident memory and Lua heap in the frames just after the warm-up, and in the last ones."""
    with project() as root, spawner(root, "player") as world:
        found = []
        for skipped in (WARM_UP, ROUNDS - 2 * WARM_UP):
            world.step(frames=skipped)
            heap = 0
            for _ in range(WARM_UP):
                world.step()
                heap = max(heap, world._engine.game.runtime._bridge._heap.used())
            found.append((resident(), heap))
        assert world.errors == []
        return found


def measure() -> Iterator[Row]:
    yield against_python("Instantiating and destroying 1,000 one-object prefabs", "spin")
    yield against_python("The same, with a declared param", "player")
    # In a new process, where no freed memory lies ready to be used again.
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        early, late = pool.submit(peaks).result()
    for work, before, after in zip(("Resident memory", "The Lua heap's peak"), early, late, strict=True):
        detail = f"{after / 1e6:.1f} MB against {before / 1e6:.1f} MB after warm-up"
        yield Row(f"{work} after 1,000,000 spawns and destroys", after / before, 1.1, "x", detail)
