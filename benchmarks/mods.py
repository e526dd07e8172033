"""The spinning frame again, with the script in a mod."""

import shutil
from collections.abc import Iterator

from harness import Row, project
from spinning import against_floor, populate

import venus


def measure() -> Iterator[Row]:
    with project() as root:
        shutil.copytree(root / "scripts", root / "mods/extra/scripts")
        (root / "mods/extra/mod.yaml").write_text("{id: extra, version: 1}")
        for whose, script in (("the project's", "spin"), ("a mod's", "extra:spin")):
            with venus.World(root) as world:
                yield against_floor(f"10,000 instances of {whose} script", 1.3, world, populate(world, [script]))
