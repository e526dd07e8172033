"""Frames of 5,000 UI objects beside frames of 50, and a frame with a moving pointer."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from harness import Row, best_seconds, project

import venus

MANY, FEW, FRAMES, ROUNDS = 5000, 50, 100, 10
PER_ROW = 50

SCRIPTS = {
    "watch": "function M.OnTransformChanged(self) self.moved = true end",
    "hover": "function M.OnPointerOver(self) self.over = true end",
    "resize": "function M.Update(self) self.object:SetSize(Vector2.new(10 + Time.FrameCount() % 2, 6)) end",
    "tint": "function M.Update(self) Panel.Get(self.object):SetColor(Color.new(Time.FrameCount() % 2, 0, 0)) end",
}


def populate(world: venus.World, root: Path, objects: int, script: str = "") -> None:
    """A stack of rows, each a stack of panels, with a pointer resting on one."""
    components = "{type: panel}" + f", {{type: script, script: {script}}}" * bool(script)
    cells = ", ".join([f"{{name: Cell, size: [20, 6], components: [{components}]}}"] * PER_ROW)
    row = f"{{size: [1280, 7], components: [{{type: stack, direction: horizontal}}], children: [{cells}]}}"
    rows = ", ".join([row] * (objects // PER_ROW))
    scene = root / "ui.yaml"
    scene.write_text(f"ui: [{{anchor: fill, components: [{{type: panel}}, {{type: stack}}], children: [{rows}]}}]")
    world.load_scene(scene)
    world.input.pointer("mouse", at=(5, 3))


def growth(root: Path, work: str, on_all: str = "", on_one: str = "") -> Row:
    with venus.World(root) as large, venus.World(root) as small:
        for world, objects in ((large, MANY), (small, FEW)):
            populate(world, root, objects, on_all)
            if on_one:
                world.find("Cell").attach(on_one)
        many, few = best_seconds(lambda: large.step(frames=FRAMES), lambda: small.step(frames=FRAMES), rounds=ROUNDS)
        assert not large.errors
    return Row(work, many / few, 3, "x", f"{many * 1e6 / FRAMES:.0f} µs a frame against {few * 1e6 / FRAMES:.0f} µs")


def moving_pointer(root: Path) -> Row:
    with venus.World(root) as world:
        populate(world, root, MANY)
        steps = count()

        def sweep() -> None:
            for _ in range(FRAMES):
                step = next(steps)
                world.input.pointer("mouse", at=(step % 997, step % 691))
                world.step()

        (seconds,) = best_seconds(sweep, rounds=ROUNDS)
    return Row("A frame with a moving pointer", seconds * 1e3 / FRAMES, 1, " ms", "Among 5,000 UI objects")


def measure() -> Iterator[Row]:
    with project() as root:
        for name, body in SCRIPTS.items():
            (root / f"scripts/{name}.lua").write_text(f"local M = {{}} {body} return M")
        yield growth(root, "A still frame of 5,000 UI objects, against 50")
        yield growth(root, "The same, each with `OnTransformChanged`", on_all="watch")
        yield growth(root, "The same, each with `OnPointerOver`", on_all="hover")
        yield growth(root, "The same, resizing one in a row of 50", on_one="resize")
        yield growth(root, "The same, recoloring one", on_one="tint")
        yield moving_pointer(root)
