"""What an exposed function's annotations check, and who it is told is calling."""

import functools
import sys
from typing import Optional

import numpy as np
import pytest

import venus


def buy(item: str, count: int, price: float = 2.5, gift: bool = False):
    return f"{item!r} {count!r} {price!r} {gift!r}"


def numbers(count: int, *rest: float):
    return count + sum(rest)


def floats(a: float, b: float):
    return f"{a!r} {b!r}"


def mixed(a: int, b: float):
    return f"{a!r} {b!r}"


def lazy(count: "int", other: "NotImported", note: "Optional[str]"):  # noqa: F821, UP045
    return f"{count} {other} {note}"


@pytest.fixture
def call(game):
    """What a call gives, or its error. It is made often enough to be compiled, and must always give the same."""
    world = game.world()
    for function in (buy, numbers, lazy, floats, mixed):
        world.expose(function.__name__)(function)
    world.expose("wrapped")(functools.cache(lazy))
    world.expose("array")(lambda a, b=np.ones(3): a + b.sum())  # noqa: B008
    world.expose("sum")(lambda a, b: a + b)
    world.expose("plain")(lambda a, b: f"{a!r} {b!r}")

    def call(arguments):
        game.script(
            "a",
            f"""function M.OnCreate(self)
            local first = select(2, pcall({arguments}))
            for _ = 1, 200 do assert(select(2, pcall({arguments})) == first or first:find(":2:")) end
            print(first)
        end""",
        )
        world.create("A").attach("a")
        assert world.errors == []
        return game.printed()[0].removeprefix("scripts/a.lua:2: ")

    return call


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "outcome"),
    [
        ("buy, 'a', 2", "'a' 2 2.5 False"),
        ("buy, 'a', 2, nil, true, nil", "'a' 2 2.5 True"),
        ("buy, 'a', 2, 3", "'a' 2 3.0 False"),
        ("buy, 1, 2", "buy: argument 1 (item) must be a string, got a number"),
        ("buy, 'a'", "buy: argument 2 (count) must be a whole number, got nil"),
        ("buy, 'a', '2'", "buy: argument 2 (count) must be a whole number, got a string"),
        ("buy, 'a', 2, Vector3.one", "buy: argument 3 (price) must be a number, got a Vector3"),
        ("buy, 'a', 2, 3, 1", "buy: argument 4 (gift) must be true or false, got a number"),
        ("buy, 'a', 2, 3, true, 5", "buy: it takes 4 arguments, and got 5"),
        ("numbers, 1, 0.5, 2", "3.5"),
        ("numbers, 1, 1, 1, 1, 1", "5"),
        ("numbers, 1.5", "numbers: argument 1 (count) must be a whole number, got 1.5"),
        ("numbers, true", "numbers: argument 1 (count) must be a whole number, got a boolean"),
        ("numbers, 2 ^ 60", "numbers: argument 1 (count) must be a whole number, got 1.1529215046068e+18"),
        ("numbers, 1, 2, false", "numbers: argument 3 (rest) must be a number, got a boolean"),
        ("sum, 2 ^ 53, 2", "sum: a whole number beyond 2^53 would not be exact in Lua"),
        ("lazy, 1, true", "1 True None"),
        ("lazy, 1, true, 3", "lazy: argument 3 (note) must be a string or nil, got a number"),
        ("wrapped, false", "wrapped: argument 1 (count) must be a whole number, got a boolean"),
        ("floats, 1, 0.5", "1.0 0.5"),
        ("mixed, 1, 2", "1 2.0"),
        ("array, 1", "4"),
        ("plain, 1", "1 None"),
        ("plain, -0.0, 1e300", "0 1e+300"),
    ],
)
def test_arguments(call, arguments, outcome):
    assert call(arguments) == outcome


def test_a_call_that_passed_does_not_let_other_types_through(game):
    world = game.world()
    world.expose("numbers")(numbers)
    game.script(
        "a", "function M.OnCreate() for _, n in ipairs({ 1, 1.5, 2, true }) do print((pcall(numbers, n))) end end"
    )
    world.create("A").attach("a")
    assert game.printed() == ["true", "false", "true", "false"]


def test_a_function_that_no_script_could_call_is_refused(project):
    with pytest.raises(TypeError, match="keyword-only argument 'mode'"):
        project.world().expose("F")(lambda *, mode: mode)


def test_the_caller(game):
    world, seen = game.world(), []
    world.expose("Who")(lambda: seen.append(world.caller))
    game.write("scripts/lib.lua", "return function() return Who() end")
    game.script("ear", "function M.OnCreate(self) self.behavior:Subscribe('ping', require('lib')) end")
    game.script("a", "Who() function M.Update() Who() Events.Emit('ping') Who() end")
    ear, a, b = (world.create(name) for name in "EAB")
    ear.attach("ear"), a.attach("a"), b.attach("a")
    world.step()
    turns = [("a", None), ("a", a), ("ear", ear), ("a", a), ("a", b), ("ear", ear), ("a", b)]
    assert seen == [venus.Caller("game", *turn) for turn in turns]
    assert world.caller is None


@pytest.mark.parametrize("body", ["Who()", "return Who()", "require('game:lib')()"])
def test_a_mods_function_on_the_games_timer_is_the_mods(game, body):
    game.write("mods/m/mod.yaml", "{id: m, version: 1}")
    game.write(
        "mods/m/scripts/sly.lua",
        f"""
        return {{ OnCreate = function(self)
          Who()
          Behavior.Get(self.object, "game:a"):After(0, function() {body} end)
        end }}
    """,
    )
    game.write("scripts/lib.lua", "return function() Who() end")
    game.script("a", "")
    world, seen = game.world(), []
    world.expose("Who")(lambda: seen.append(world.caller))
    subject = world.create("A")
    subject.attach("a"), subject.attach("m:sly")
    world.step()
    assert seen == [venus.Caller("m", "m:sly", subject)] * 2


@pytest.mark.parametrize(
    ("outcome", "printed"),
    [
        ("float('nan')", "true\tnan"),
        ("None", "true\tnil"),
        ("'held'", "true\theld"),
        ("2 ** 53", "true\t9007199254740992"),
        ("1 / 0", "false\tscripts/a.lua:1: F: ZeroDivisionError: division by zero"),
    ],
)
def test_a_call_gives_the_same_the_first_time_and_later(game, outcome, printed):
    world = game.world()
    world.expose("F")(lambda *_: eval(outcome))
    game.script("a", "function M.OnCreate() for _ = 1, 3 do print(pcall(F, 1, true, 0.5)) end end")
    world.create("A").attach("a")
    assert game.printed() == [printed] * 3


def test_a_request_to_exit_from_a_later_call_cannot_be_caught(game):
    world = game.world()
    world.expose("F")(lambda n: n < 3 or sys.exit(4))
    game.script("a", "function M.OnCreate() for n = 1, 5 do print(pcall(F, n)) end end")
    with pytest.raises(SystemExit):
        world.create("A").attach("a")
    assert game.printed() == ["true\ttrue"] * 2
