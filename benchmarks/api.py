"""What one use of the API adds to an `Update`. A script that defeats the JIT makes the same calls first.

The ratio is to a frame of 1,000 of the same script with no call. `o` is its object, `s` a number, `v` and `w` vectors,
`q` a quaternion, and `deep` an object with ten ancestors. The walk to the root is inlined for the first eight.
"""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import HERE, Row, best_seconds, project

import venus

MESSAGES = '{play: Play, coins: "{name} has {n, plural, one {# coin} other {# coins}}"}'
COUNT, FRAMES, ROUNDS = 1000, 2, 15
# `o` is the object, `s` a number, `v` and `w` vectors, `q` a quaternion and `deep` an object with ten ancestors.
CALLS = (
    "o:SetLocalPosition(o:GetLocalPosition() + v)",
    "o:SetRotation(o:GetRotation() * q)",
    "o:Translate(v) o:Rotate(q)",
    "o:LookAt(v)",
    "deep:SetPosition(deep:GetPosition())",
    "r = o:GetLocalEulerAngles().x",
    "r = v:Normalized():Cross(w):Lerp(w, s):MoveTowards(v, s):ClampLength(1).x",
    "r = Quaternion.Slerp(q, Quaternion.Euler(v), s).x",
    "r = Quaternion.LookRotation(v, w).x",
    "r = Color.Hex('#ff8800').r",
    "r = Input.Axis('w')",
    "r = Input.GetPressed()",
    "r = Locale.Text('play')",
    "r = Locale.Text('coins', {name = 'Ann', n = 3})",
    "r = Locale.Text('coins', {name = 'Ann', n = math.random()})",
    "r = o:HasTag('enemy') or o:GetName()",
    "r = GameObject.Find('Deep') and o:Find('Gun')",
    "r = Behavior.Get(o, 'spin') or Light.Get(o)",
    "r = o:GetChildren()",
    "Events.Emit('heard', s)",
    "r = Mesh.Get(o):GetColor()",
    "Mesh.Get(o):SetColor(Color.new(s, 0, 0))",
)


def fill(world: venus.World, root: Path, call: str) -> None:
    template, parent = (HERE / "api.lua").read_text(), None
    for depth in range(11):
        parent = world.create("Deep" if depth == 10 else "Above", parent)
    for script, closure in (("spoiler", "self.closure = function() return v end"), ("caller", "")):
        (root / f"scripts/{script}.lua").write_text(template.replace("-- The call", f"{closure} {call}"))
        objects = [world.create("Thing") for _ in range(COUNT)]
        for number, each in enumerate(objects):
            each.attach(script, {"number": number})
        world.step(frames=100 if closure else 10)
        for each in objects if closure else ():
            each.destroy()
    assert not world.errors


def measure() -> Iterator[Row]:
    with project() as root, venus.World(root) as plain:
        (root / "locale").mkdir()
        (root / "locale/en.yaml").write_text(MESSAGES)
        fill(plain, root, "")
        for call in CALLS:
            with venus.World(root) as world:
                fill(world, root, call)
                ours, usual = best_seconds(
                    *(partial(each.step, frames=FRAMES) for each in (world, plain)), rounds=ROUNDS
                )
            added = max(ours - usual, 0) * 1e9 / (FRAMES * COUNT)
            yield Row(f"`{call}`", ours / usual, math.inf, "x", f"{added:,.0f} ns more")
