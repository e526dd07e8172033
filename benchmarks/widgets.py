"""A frame with many widgets at rest, over one with few. The mouse is on one, another is selected, and a host draws."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from harness import Row, best_seconds, project

import venus

KINDS = (
    "button",
    "toggle",
    "slider",
    "dropdown",
    "text_field",
    "progress",
    "scroll",
    "draggable",
    "drop_target",
    "tooltip",
)
FRAMES = 200


def scene(count: int) -> str:
    entries = [
        {"position": [i % 40 * 32, i // 40 * 28], "size": [30, 26], "components": [{"type": KINDS[i % len(KINDS)]}]}
        for i in range(count)
    ]
    return json.dumps({"ui": [{"modal": True, "anchor": "fill", "children": entries}]})


def frames(world: venus.World, draws: bool) -> None:
    for _ in range(FRAMES):
        world.step()
        if draws:
            world.ui_draw_list()


def measure() -> Iterator[Row]:
    with project() as root, ExitStack() as stack:
        worlds = [stack.enter_context(venus.World(root)) for _ in range(2)]
        for world, count in zip(worlds, (10, 1000), strict=True):
            (root / "main.yaml").write_text(scene(count))
            world.load_scene("main.yaml")
            world.input.pointer("mouse", at=(40, 10))
        for draws, work in ((False, "1,000 widgets at rest, over 10"), (True, "The same, with the draw list read")):
            few, many = best_seconds(*(partial(frames, world, draws) for world in worlds), rounds=9)
            yield Row(work, many / few, 3, "x", f"{many / FRAMES * 1e3:.3f} ms a frame")
