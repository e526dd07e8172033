"""What accounts cost: each workload of realgame.py beside a mod, and as a mod, over the same with no mod."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Row, best_seconds
from realgame import lay_out
from realgame_works import WORKS, Work, crowd

import venus

ROUNDS, GOAL = 25, 1.05
IDLE = "return { Update = function(self) self.frames = (self.frames or 0) + 1 end }"
HOOK = """
local hooks = require("game:hooks")
local function limit(value) return math.min(value, 50) end
function hooks.damage(self, amount) return limit(amount * 2 + self.id % 3) end
return {}
"""
CALLER = """
local hooks = require("hooks")
function M.Update(self) self.health = (self.health or 100) - hooks.damage(self, Time.DeltaTime()) end
"""


def add_mod(root: Path, init: str) -> Path:
    folder = root / "mods/extra"
    (folder / "scripts").mkdir(parents=True, exist_ok=True)
    (folder / "mod.yaml").write_text("{id: extra, version: 1}")
    (folder / "scripts/init.lua").write_text(init)
    return folder


def frames(world: venus.World, work: Work, count: int) -> None:
    for _ in range(count):
        world.step()
        work.draw(world)


def compare(root: Path, work: Work, *set_ups: tuple[list[Path], str]) -> list[float]:
    """Each set-up is a world's mods and its scene."""
    with ExitStack() as stack:
        worlds = [stack.enter_context(venus.World(root, mods=mods)) for mods, _ in set_ups]
        for world, (_, scene) in zip(worlds, set_ups, strict=True):
            world.load_scene(scene)
            frames(world, work, work.warm)
        best = best_seconds(*(partial(frames, world, work, work.frames) for world in worlds), rounds=ROUNDS)
        assert not any(world.errors for world in worlds)
    return [each / work.frames for each in best]


def measure(*names: str) -> Iterator[Row]:
    for name in names or WORKS:
        with TemporaryDirectory() as folder:
            root, work = Path(folder), WORKS[name]
            lay_out(root, work)
            mod = add_mod(root, IDLE)
            for part in ("scripts", "scenes", "prefabs"):
                if (root / part).exists():
                    shutil.copytree(root / part, mod / part, dirs_exist_ok=True)
            alone, beside, inside = compare(
                root, work, ([], "scenes/main.yaml"), ([mod], "scenes/main.yaml"), ([mod], "extra:main")
            )
        yield Row(f"{name}, beside a mod", beside / alone, GOAL, "x", f"{alone * 1e3:.2f} ms with no mod")
        yield Row(f"{name}, as a mod", inside / alone, GOAL, "x", "")
    yield hooks()


def hooks() -> Row:
    with TemporaryDirectory() as folder:
        root = Path(folder)
        work = Work("", {"objects": crowd(10_000)}, CALLER, "", "", lambda _: [])
        lay_out(root, work)
        own = HOOK.replace('require("game:hooks")', "{}").replace("return {}", "return hooks")
        (root / "scripts/hooks.lua").write_text(own)
        ours, theirs = compare(root, work, ([], "scenes/main.yaml"), ([add_mod(root, HOOK)], "scenes/main.yaml"))
    detail = f"{(theirs - ours) * 1e5:.0f} ns more for each call"
    return Row("10,000 calls of a mod's hook, over the game's own", theirs / ours, float("inf"), "x", detail)
