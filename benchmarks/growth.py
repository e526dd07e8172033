"""Costs that have to follow the work."""

import json
import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Row, best_seconds, project

import venus

MOVE = "self.object:Translate(Vector3.new(0.005, 0, 0))"
LOOK = "assert(Physics.Raycast(self.object:GetPosition() - Vector3.up, -Vector3.up, 20))"
BODY = {"type": "collider"}, {"type": "rigid_body", "kind": "kinematic"}
SORTER = """
function M.OnCreate(self)
  local list = UIObject.Create("List")
  self.rows = {}
  for i = 1, self.count do self.rows[i] = UIObject.Create("Row", list) end
end
function M.Update(self)
  for i = 1, self.count do self.rows[i * 7 % self.count + 1]:SetSiblingIndex(i) end
end
"""


def write_script(root: Path, name: str, code: str) -> None:
    (root / f"scripts/{name}.lua").write_text(f"local M = {{}} {code} return M")


def write_scene(root: Path, objects: list[object]) -> Path:
    (root / "scene.yaml").write_text(json.dumps({"objects": objects}))
    return root / "scene.yaml"


def lookers(root: Path, name: str, code: str, *components: object) -> venus.World:
    write_script(root, name, code)
    parts = [*components, {"type": "script", "script": name}]
    things = [{"position": [i % 50 * 2, 5, i // 50 * 2], "components": parts} for i in range(200)]
    world = venus.World(root)
    world.load_scene(write_scene(root, [{"components": [{"type": "collider", "size": [1000, 1, 1000]}]}, *things]))
    return world


def compare(work: str, goal: float, one: venus.World, other: venus.World) -> Row:
    with one, other:
        ours, theirs = best_seconds(partial(one.step, frames=2), partial(other.step, frames=2), rounds=12)
        assert not one.errors and not other.errors
    return Row(work, ours / theirs, goal, "x", f"{ours * 500:.2f} ms against {theirs * 500:.2f} ms")


def sorter(root: Path, count: int) -> venus.World:
    write_script(root, "sorter", SORTER)
    world = venus.World(root)
    world.create("Sorter").attach("sorter", {"count": count})
    return world


def load_of(count: int, missing: bool) -> float:
    with project() as root:
        (root / "prefabs").mkdir()
        for i in range(count):
            write_script(root, f"s{i}", "function M.Update() end")
            (root / f"prefabs/p{i}.yaml").write_text(f"components: [{{type: script, script: s{i}{'x' * missing}}}]")
        scene = write_scene(root, [{"prefab": f"p{i}"} for i in range(count)])

        def load() -> None:
            with venus.World(root) as world:
                world.load_scene(scene)
                assert bool(world.errors) == missing

        return best_seconds(load, rounds=2)[0]


def measure() -> Iterator[Row]:
    with project() as root:
        together = lookers(root, "together", f"function M.FixedUpdate(self) {MOVE} {LOOK} end", *BODY)
        apart = lookers(
            root, "apart", f"function M.FixedUpdate(self) {MOVE} end function M.Update(self) {LOOK} end", *BODY
        )
        yield compare("A move and then a ray, against the two in different phases", 3, together, apart)
        large, small = (lookers(root, "look", f"function M.FixedUpdate(self) {LOOK} end") for _ in range(2))
        for _ in range(200_000):
            large.create("Pebble")
        yield compare("Rays among 200,000 objects with no physics, against none", 1.5, large, small)
        yield compare("Sorting 3,000 siblings, against 300", 30, sorter(root, 3000), sorter(root, 300))
    logging.disable()
    for work, missing in (("Loading 2,000 prefabs and scripts", False), ("The same with every script missing", True)):
        many, few = load_of(2000, missing), load_of(200, missing)
        yield Row(f"{work}, against 200", many / few, 15, "x", f"{many:.2f} s against {few:.2f} s")
    logging.disable(logging.NOTSET)
