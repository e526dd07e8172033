"""The spinning frame again, with the script in a mod; and how loading grows with the number of mods."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from harness import Row, best_seconds, project
from spinning import against_floor, populate

import venus

GAME = {
    "prefabs/tower.yaml": "components: [{type: light}]",
    "scripts/data/items.yaml": "sword: {damage: 12}",
    "scenes/main.yaml": "objects: [{prefab: tower}]",
}
INIT = """
local items = require("game:data.items")
local M = {}
function M.OnCreate(self)
  self.item, self.flag = items.sword, Prefab.Instantiate("flag", {parent = self.object})
end
return M
"""


def measure() -> Iterator[Row]:
    with project() as root:
        shutil.copytree(root / "scripts", root / "mods/extra/scripts")
        (root / "mods/extra/mod.yaml").write_text("{id: extra, version: 1}")
        for whose, script in (("the project's", "spin"), ("a mod's", "extra:spin")):
            with venus.World(root) as world:
                yield against_floor(f"10,000 instances of {whose} script", 1.3, world, populate(world, [script]))
    yield from many_mods()


def many_mods() -> Iterator[Row]:
    for kind, zipped in (("mods in folders", False), ("zipped mods", True)):
        with project() as few, project() as many:
            install(few, 50, zipped)
            install(many, 500, zipped)
            short, long = best_seconds(partial(load, few, 50), partial(load, many, 500), rounds=3)
        yield Row(f"Loading 500 {kind}, against 50", long / short, 12, "x", f"{long:.2f} s and {short:.2f} s")


def install(root: Path, count: int, zipped: bool) -> None:
    """Each has an `init.lua`, a prefab and a dependency, and all patch the same prefab and the same data module."""
    write(root, GAME)
    (root / "mods").mkdir()
    for number in range(count):
        files = {
            "mod.yaml": f"{{id: m{number}, version: 1, optional: [m{number - 1}]}}",
            "scripts/init.lua": INIT,
            "prefabs/flag.yaml": "components: [{type: mesh}]",
            "patches/game/tower.yaml": f"children: [{{name: Part{number}}}]",
            "patches/game/scripts/data/items.yaml": f"item{number}: {{damage: {number}}}",
        }
        if not zipped:
            write(root / f"mods/m{number}", files)
            continue
        with ZipFile(root / f"mods/m{number}.zip", "w", ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)


def write(top: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)


def load(root: Path, count: int) -> None:
    with venus.World(root) as world:
        world.load_scene("scenes/main.yaml")
        world.step()
        assert not world.errors
        assert len(world.find("/mods").children) == count == sum(not mod.problems for mod in world.mods)
