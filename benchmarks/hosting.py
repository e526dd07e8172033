"""A script's call to an exposed function, beside one from bare LuaJIT that does nothing; and a host's writes."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import spinning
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
    yield from field_writes()
    yield from bulk_writes()


def field_writes() -> Iterator[Row]:
    with project() as root, venus.World(root) as world:
        (lamp := world.create("Lamp")).patch({"light": {}})
        (crate := world.create("Crate")).patch({"collider": {}})
        (label := world.create_ui("Label")).patch({"text": {}})

        def writes(handle: object, name: str, values: list[object]) -> Callable[[], None]:
            def write() -> None:
                for value in values * 500:
                    setattr(handle, name, value)

            return write

        triples = [(1.0, 0.5, 0.25), (0.25, 0.5, 1.0)]
        for kind, handle, name, values in (
            ("number", lamp.component("light"), "intensity", [1.5, 2.5]),
            ("color", lamp.component("light"), "color", triples),
            ("collider's vector", crate.component("collider"), "size", triples),
            ("text", label.component("text"), "text", ["Ready", "Go"]),
        ):
            ours, floor = best_seconds(writes(handle, name, values), writes(lamp, "position", triples), rounds=15)
            detail = f"{ours * 1e3:.1f} µs against {floor * 1e3:.1f} µs"
            yield Row(f"Writing a {kind} field, against `position`", ours / floor, 2, "x", detail)


def bulk_writes() -> Iterator[Row]:
    with project() as root, venus.World(root) as spun, venus.World(root) as world:
        spinning.populate(spun, ["spin"])
        spun.step(frames=20)
        places = np.random.default_rng(0).normal(size=(spinning.COUNT, 3))
        (rig := world.create("Rig")).rotation = 0, 30, 0
        for kind, parent in (("roots", None), ("children", rig)):
            objects = [world.create("Cube", parent) for _ in places]
            ours, floor = best_seconds(partial(world.set_positions, objects, places), spun.step, rounds=60)
            assert np.allclose(objects[-1].position, places[-1]) and not spun.errors
            detail = f"{ours * 1e6:.0f} µs against {floor * 1e6:.0f} µs"
            yield Row(f"`set_positions` of 10,000 {kind}, against a spinning frame", ours / floor, 3, "x", detail)

        def shuffled() -> None:
            objects.append(objects.pop(0))
            world.set_positions(objects, places)

        ours, floor = best_seconds(shuffled, spun.step, rounds=60)
        detail = f"{ours * 1e6:.0f} µs against {floor * 1e6:.0f} µs"
        yield Row("The same, with a list that has changed since the last call", ours / floor, 3, "x", detail)
