"""Writes the demo game's models, images and sounds into assets/game/. Run it with no arguments. It needs Pillow."""

import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import yaml
from game_art import buildings, creatures, items, nature
from game_art.images import images
from game_art.keeper import keeper
from game_art.land import Land
from game_art.palette import BLUE, RED
from game_art.rigs import glb
from game_art.sky import sky
from game_art.sounds import sounds

FOLDER = Path(__file__).parent / "game"
SCENE = Path(__file__).parents[1] / "scenes/game.yaml"
MOD = Path(__file__).parents[1] / "examples/mods/tide/assets"
MODELS = (
    *(creatures.gloom, creatures.spitter, creatures.nest),
    *(items.spark, items.thorn, items.arrow, items.flame),
    *(nature.pine, nature.tree, nature.boulder, nature.grass, nature.flowers, nature.mushrooms, sky),
    *(buildings.pillar, buildings.ruin, buildings.beacon, buildings.lamp),
    *(buildings.gate, buildings.gate_post, buildings.wall),
)


def write_model(name: str, sides: int, profile: Sequence[tuple[float, float]]) -> None:
    """A flat-shaded OBJ: a profile of (radius, height), from the bottom up, turned about Y."""
    angles = np.linspace(0, math.tau, sides + 1)
    rings = [[np.array([r * math.sin(a), y, r * math.cos(a)]) for a in angles] for r, y in profile]
    lines = []
    faces = 0
    for low, high in pairwise(rings):
        for i in range(sides):
            for a, b, c in (low[i], low[i + 1], high[i + 1]), (low[i], high[i + 1], high[i]):
                normal = np.cross(b - a, c - a)
                if normal.any():  # At a tip, half of the quad has no area.
                    faces += 1
                    lines += ["v {:.3f} {:.3f} {:.3f}".format(*corner) for corner in (a, b, c)]
                    lines.append("vn {:.3f} {:.3f} {:.3f}".format(*normal / np.linalg.norm(normal)))
                    lines.append("f " + " ".join(f"{3 * faces - back}//{faces}" for back in (2, 1, 0)))
    (FOLDER / f"{name}.obj").write_text("\n".join(lines) + "\n", "utf-8")


def level_map() -> str:
    objects = yaml.safe_load(SCENE.read_text("utf-8"))["objects"]
    island = next(entry for entry in objects if entry.get("name") == "Island")
    return next(each["params"]["map"] for each in island["components"] if each["type"] == "script")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    models = {"keeper": keeper(RED), "keeper_blue": keeper(BLUE)} | {make.__name__: make() for make in MODELS}
    models |= {"ember": items.floating(items.ember()), "heart": items.floating(items.heart())}
    land = Land(level_map())
    models |= {"island": land.island(), "sea": land.sea(), "surf": land.surf()}
    for name, model in models.items():
        (FOLDER / f"{name}.glb").write_bytes(glb(model))
    MOD.mkdir(parents=True, exist_ok=True)
    (MOD / "crab.glb").write_bytes(glb(creatures.crab()))
    (MOD / "feather.glb").write_bytes(glb(items.floating(items.feather())))
    for name, image in images().items():
        image.save(FOLDER / f"{name}.png", optimize=True)
    for name, sound in sounds().items():
        (FOLDER / f"{name}.wav").write_bytes(sound)
    write_model("cone", 7, [(0, 0), (0.5, 0), (0, 1)])
    write_model("gem", 5, [(0, -0.5), (0.33, 0.05), (0, 0.5)])
    write_model("rock", 5, [(0.42, 0), (0.55, 0.4), (0.33, 0.9), (0, 1)])


if __name__ == "__main__":
    main()
