"""Timers and tasks that wait, beside a frame without them; and events, beside `Update`s with the same body.

Listeners run in the order they subscribed, so a mix of scripts or closures changes function at each one.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import Row, best_seconds, project
from machines import BODIES
from spinning import python_calls

import venus

COUNT, FRAMES, ROUNDS = 10_000, 10, 15
EARS = ("ear0", "ear1", "ear2", "ear3")
SUBSCRIBING = "function(self) self.behavior:Subscribe('tick', %s) end"
WAITING = """function(self)
  self.behavior:After(1e6, print)
  self.behavior:Every(1e6, print)
  self.behavior:StartTask(function() Task.Wait(1e6) end)
end"""


def write(root: Path, name: str, callback: str, function: str, before: str = "") -> None:
    (root / f"scripts/{name}.lua").write_text(f"{before}\nreturn {{ {callback} = {function} }}\n")


def populate(world: venus.World, scripts: Sequence[str], count: int = COUNT) -> list[venus.Behavior]:
    objects = [world.create(f"Cube{index}") for index in range(count)]
    params = {"angle": 0, "speed": 90}
    return [cube.attach(scripts[index % len(scripts)], params) for index, cube in enumerate(objects)]


def race(ours: venus.World, other: venus.World, frames: int) -> list[float]:
    """The seconds that a frame of each takes."""
    best = best_seconds(lambda: ours.step(frames=frames), lambda: other.step(frames=frames), rounds=ROUNDS)
    assert not ours.errors
    return [seconds / frames for seconds in best]


def waiting(root: Path) -> Row:
    write(root, "waiting", "OnCreate", WAITING)
    write(root, "idle", "OnCreate", "function() end")
    with venus.World(root) as world, venus.World(root) as idle:
        populate(world, ["waiting"])
        populate(idle, ["idle"])
        ours, empty = race(world, idle, 200)
    detail = f"{ours * 1e6:.1f} µs against {empty * 1e6:.1f} µs"
    return Row("A frame with 10,000 behaviors waiting on timers and tasks", ours / empty, 2, "x", detail)


def emitting(work: str, root: Path, ears: Sequence[str]) -> Row:
    with venus.World(root) as world, venus.World(root) as plain:
        behaviors = populate(world, ears)
        world.create("Mouth").attach("mouth")
        populate(plain, ["plain"])
        ours, updates = race(world, plain, FRAMES)
        assert all(abs(each.state["angle"] - 90 * world.time) < 1e-6 for each in behaviors[::97])
    return Row(work, ours / updates, 3, "x", f"{ours * 1e9 / COUNT:.1f} ns against {updates * 1e9 / COUNT:.1f} ns")


def measure() -> Iterator[Row]:
    with project() as root:
        yield waiting(root)
        write(root, "mouth", "Update", "function() Events.Emit('tick', 1) end")
        for name, body in BODIES.items():
            write(root, "plain", "Update", f"function(self) {body} end")
            listener = f"function(self) {body} end"
            for ear in EARS:
                write(root, ear, "OnCreate", SUBSCRIBING % "hear", f"local hear = {listener}")
            write(root, "closure", "OnCreate", SUBSCRIBING % listener)
            yield emitting(f"An event with 10,000 listeners against `Update`s: {name}", root, EARS[:1])
            yield emitting("The same, from four scripts in turn", root, EARS)
            yield emitting("The same, from one script, each a closure of its own", root, ["closure"])

        with venus.World(root) as world, venus.World(root) as deaf:
            populate(world, EARS)
            for each in (world, deaf):
                each.create("Mouth").attach("mouth")
            many, none = python_calls(world), python_calls(deaf)
            yield Row("Python calls per event", many - none, 0, "", f"{many} in its frame, {none} with no listener")
