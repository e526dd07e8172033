"""A tick of state machines, beside a frame of `Update`s with the same body.

Machines tick in run order, so a random mix of states changes function at nearly every one.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import Row, best_seconds, project
from spinning import python_calls

import venus

COUNT, FRAMES, ROUNDS, GOAL = 10_000, 10, 15, 3
STATES = ("a", "b", "c", "d")
BODIES = {
    "spinning": "self.angle = self.angle + self.speed * Time.DeltaTime() "
    "self.object:SetLocalRotation(Quaternion.AngleAxis(self.angle, Vector3.up))",
    "one addition": "self.angle = self.angle + self.speed * Time.DeltaTime()",
}


def write_scripts(root: Path, body: str) -> None:
    """Each state has a function of its own, as it would in a game."""
    states = "\n".join(f"M.{state} = {{ update = function(self) {body} end }}" for state in STATES)
    attach = """
        function M.OnCreate(self) FixedUpdateFSM.Attach(self.behavior, self.state) end
        function M.OnMouseClick(self) FixedUpdateFSM.Get(self.object):Request("b") end
    """
    (root / "scripts/machine.lua").write_text(f"local M = {{}}\n{attach}\n{states}\nreturn M\n")
    by_hand = "function M.Update(self) M[self.state].update(self) end"
    (root / "scripts/by_hand.lua").write_text(f"local M = {{}}\n{by_hand}\n{states}\nreturn M\n")
    (root / "scripts/plain.lua").write_text(f"return {{ Update = function(self) {body} end }}\n")


def populate(world: venus.World, script: str, states: Sequence[str]) -> list[venus.Behavior]:
    objects = [world.create(f"Cube{index}") for index in range(len(states))]
    params = ({"angle": 0, "speed": 90, "state": state} for state in states)
    return [cube.attach(script, each) for cube, each in zip(objects, params, strict=True)]


def against_updates(work: str, root: Path, plain: venus.World, states: Sequence[str], move: bool = False) -> Row:
    with venus.World(root) as world:
        behaviors = populate(world, "machine", states)
        if move:
            world.step(frames=FRAMES)
            for behavior in behaviors:
                behavior.object.fire("OnMouseClick")
        works = (lambda: world.step(frames=FRAMES), lambda: plain.step(frames=FRAMES))
        ours, updates = best_seconds(*works, rounds=ROUNDS)
        assert not world.errors
        assert all(abs(each.state["angle"] - 90 * world.time) < 1e-6 for each in behaviors[::97])
    per_instance = 1e9 / (FRAMES * COUNT)
    return Row(work, ours / updates, GOAL, "x", f"{ours * per_instance:.1f} ns against {updates * per_instance:.1f} ns")


def measure() -> Iterator[Row]:
    one, mixed = ["a"] * COUNT, random.Random(0).choices(STATES, k=COUNT)
    with project() as root:
        for name, body in BODIES.items():
            write_scripts(root, body)
            with venus.World(root) as plain:
                populate(plain, "plain", one)
                yield against_updates(f"10,000 machines against `Update`s: {name}", root, plain, one)
                yield against_updates("The same, once all have changed state", root, plain, one, move=True)
                yield against_updates("The same, at random in four states", root, plain, mixed)
            with venus.World(root) as by_hand:
                populate(by_hand, "by_hand", mixed)
                yield against_updates("The same, against `Update`s that pick the state", root, by_hand, mixed)

        with venus.World(root) as world, venus.World(root) as small:
            populate(world, "machine", mixed)
            populate(small, "machine", ["a"])
            many, few = python_calls(world), python_calls(small)
            detail = f"{many} in a frame of 10,000, {few} in a frame of 1"
            yield Row("Python calls per machine", (many - few) / COUNT, 0, "", detail)
