"""A frame of 10,000 tweens, beside one of 10,000 spinning scripts.

Each tween has a behavior and an object of its own, and a length of its own, so that they are at every stage at once.
"""

import math
from collections.abc import Iterator
from pathlib import Path

from harness import Row, project
from services import COUNT, FRAMES, race
from spinning import populate, python_calls

import venus

SCRIPT = """return { OnCreate = function(self)
  self.x = 0
  self.behavior:Tween(%s, 1 + self.index / 9973, { loops = 0, yoyo = true, ease = "%s" })
end }
"""
POSITION = "self.object, { position = Vector3.up }"
# The work, whether it is on UI objects, the target and goals, the ease, and the goal.
WORKS = (
    ("10,000 tweens of 3D positions", False, POSITION, "in_out_quad", 3),
    ("Of UI opacity", True, "self.object, { opacity = 0 }", "in_out_quad", 3),
    ("Of a number in a table", False, "self, { x = 1 }", "in_out_quad", 3),
    ("Of rotations", False, "self.object, { rotation = Quaternion.Euler(10, 90, 0) }", "in_out_quad", 3),
    ("Of a component's color", False, "Mesh.Attach(self.object), { color = '#ff0000' }", "in_out_quad", 3),
    ("Of UI positions", True, "self.object, { position = Vector2.new(90, 30) }", "in_out_quad", math.inf),
    ("Of 3D positions, by the slowest ease", False, POSITION, "in_out_elastic", math.inf),
)


def fill(world: venus.World, ui: bool, count: int) -> None:
    for index in range(count):
        (world.create_ui if ui else world.create)(f"Thing{index}").attach("tweening", {"index": index})
    world.step(dt=0.7, frames=9)


def against(spinning: venus.World, root: Path, work: str, ui: bool, what: str, ease: str, goal: float) -> Row:
    (root / "scripts/tweening.lua").write_text(SCRIPT % (what, ease))
    with venus.World(root) as world, venus.World(root) as small:
        fill(world, ui, COUNT)
        fill(small, ui, 1)
        ours, theirs = (seconds * 1e9 / COUNT for seconds in race(world, spinning, FRAMES))
        calls = python_calls(world) - python_calls(small)
    return Row(work, ours / theirs, goal, "x", f"{ours:.1f} ns against {theirs:.1f} ns; {calls} more Python calls")


def measure() -> Iterator[Row]:
    with project() as root, venus.World(root) as spinning:
        populate(spinning, ["spin"])
        for work in WORKS:
            yield against(spinning, root, *work)
