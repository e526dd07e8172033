"""Loading a scene that many mods patch."""

import logging
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Row, project

import venus

_SCENE = "objects: [{prefab: hero, components: [{type: rigid_body}]}, {name: House}]"
_HATS = "children: [{name: Hat#}, {name: Cape#, components: [{type: light}]}]"
_HUTS = "objects: [{name: House, children: [{name: Hut#}]}, {name: Tree#}]"
# The file, a sound patch, and a wrong one for every tenth mod.
_CASES = {
    "a prefab": ("hero", _HATS, _HATS),
    "a scene": ("scenes/patched", _HUTS, _HUTS),
    "a prefab, a tenth clashing": ("hero", _HATS, "components: [{type: kinematic_controller}]"),
    "a scene, a tenth clashing": (
        "scenes/patched",
        _HUTS,
        "objects: [{name: Hero, components: [{type: kinematic_controller}]}]",
    ),
}


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _seconds(mods: int, file: str, sound: str, wrong: str) -> float:
    with project() as root:
        _write(root / "prefabs/hero.yaml", "name: Hero")
        _write(root / "scenes/patched.yaml", _SCENE)
        for number in range(mods):
            patch = (sound if number % 10 else wrong).replace("#", str(number))
            _write(root / f"mods/m{number}/mod.yaml", f"{{id: m{number}, version: 1}}")
            _write(root / f"mods/m{number}/patches/game/{file}.yaml", patch)
        times = []
        for _ in range(3):
            with venus.World(root) as world:
                start = time.thread_time()
                world.load_scene("scenes/patched.yaml")
                times.append(time.thread_time() - start)
        return min(times)


def measure() -> Iterator[Row]:
    logging.disable()
    try:
        for name, case in _CASES.items():
            few, many = (_seconds(mods, *case) for mods in (50, 500))
            detail = f"{many * 1000:.0f} ms against {few * 1000:.0f} ms"
            yield Row(f"500 mods against 50 that patch {name}", many / few, 12, "x", detail)
    finally:
        logging.disable(logging.NOTSET)
