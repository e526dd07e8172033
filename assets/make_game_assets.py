"""Writes the models, images and sounds of the demo game and its mods. Run it with no arguments. It needs Pillow."""

from pathlib import Path

import yaml
from game_art import buildings, creatures, items, nature
from game_art.images import images
from game_art.keeper import keeper
from game_art.land import Land
from game_art.palette import BLUE, RED
from game_art.rigs import Rig, glb
from game_art.shapes import Shape
from game_art.sky import sky
from game_art.sounds import sounds

ROOT = Path(__file__).parents[1]
GAME = "assets/game"


def level_map() -> str:
    objects = yaml.safe_load((ROOT / "scenes/game.yaml").read_text("utf-8"))["objects"]
    island = next(entry for entry in objects if entry.get("name") == "Island")
    return next(each["params"]["map"] for each in island["components"] if each["type"] == "script")


def models() -> dict[str, dict[str, Rig | Shape]]:
    """By folder and name."""
    land = Land(level_map())
    makers = (
        *(creatures.gloom, creatures.spitter, creatures.nest, items.spark, items.thorn, items.arrow, items.flame),
        *(nature.pine, nature.maple, nature.boulder, nature.flowers, nature.mushrooms),
        *(buildings.pillar, buildings.ruin, buildings.beacon, buildings.gate, buildings.gate_post, buildings.wall),
        *(land.island, land.sea, land.surf, sky),
    )
    keepers = {"keeper": keeper(RED), "keeper_blue": keeper(BLUE)}
    pickups = {"ember": items.floating(items.ember()), "heart": items.floating(items.heart())}
    return {
        GAME: {make.__name__: make() for make in makers} | keepers | pickups,
        "examples/mods/tide/assets": {"crab": creatures.crab(), "feather": items.floating(items.feather())},
        f"examples/mods/frost/patches/game/{GAME}": {"boulder": nature.ice()},
    }


def main() -> None:
    for folder, named in models().items():
        (ROOT / folder).mkdir(parents=True, exist_ok=True)
        for name, model in named.items():
            (ROOT / folder / f"{name}.glb").write_bytes(glb(model))
    for name, image in images().items():
        image.save(ROOT / GAME / f"{name}.png", optimize=True)
    for name, sound in sounds().items():
        (ROOT / GAME / f"{name}.wav").write_bytes(sound)


if __name__ == "__main__":
    main()
