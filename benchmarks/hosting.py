"""A script's call to an exposed function, beside a call from bare LuaJIT to a Python function that does nothing."""

from collections.abc import Iterator

from harness import Row, best_seconds, project
from lupa.luajit21 import LuaRuntime

import venus

CALLS = 10_000


def add(a: float, b: float) -> float:
    return a + b


def measure() -> Iterator[Row]:
    bare = LuaRuntime().execute(f"local f = ... return function() for _ = 1, {CALLS} do f() end end", lambda: None)
    with project() as root, venus.World(root) as world:
        world.expose("Host.Add")(add)
        state = world.create("Caller").attach("adder", {"calls": CALLS}).state
        ours, floor = best_seconds(world.step, bare, rounds=60)
        assert state["sum"] == CALLS / 2 and not world.errors
    detail = f"{ours / CALLS * 1e9:.0f} ns against {floor / CALLS * 1e9:.0f} ns"
    yield Row("A call with two numbers, both checked", ours / floor, 6, "x", detail)
