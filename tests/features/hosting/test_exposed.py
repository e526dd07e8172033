"""Python functions that scripts call, and the values that cross."""

import math

import numpy as np
import pytest
from pyglm import glm

import venus

LOOP = []
LOOP.append(LOOP)


class UnprintableError(Exception):
    def __str__(self):
        raise TypeError


@pytest.fixture
def world(game):
    return game.world()


@pytest.fixture
def run(game, world):
    """Exposes a function as Host.F, runs Lua in an Update of /A, and gives what that printed."""

    def run(function, body):
        world.expose("Host.F")(function)
        game.script("a", f"function M.Update(self) {body} end")
        world.create("A").attach("a")
        world.step()
        return [line.replace("\t", " ") for line in game.printed()]

    return run


@pytest.mark.parametrize(
    ("lua", "python"),
    [
        ("2.0, 2.5, -2^53, 2^60, math.huge", (2, 2.5, -(2**53), 2.0**60, math.inf)),
        (r'"é\0", "\255", true, false', ("é\0", "\ufffd", True, False)),
        ("nil, 1, nil", (None, 1, None)),
        ('{}, {1, "a", {2}}, {a = {}}, {[2] = 1}', ([], [1, "a", [2]], {"a": []}, {2: 1})),
        ("setmetatable({}, {__index = error, __pairs = error})", ([],)),
        ("Vector2.new(1, 2), Vector3.up", (glm.dvec2(1, 2), glm.dvec3(0, 1, 0))),
        ("Quaternion.new(1, 2, 3, 4), Color.new(1, 0, 0)", (glm.dquat(4, 1, 2, 3), glm.dvec4(1, 0, 0, 1))),
    ],
)
def test_what_python_gets(run, lua, python):
    calls = []
    run(lambda *arguments: calls.append(arguments), f"Host.F({lua})")
    assert repr(calls) == repr([python])


@pytest.mark.parametrize(
    ("python", "check"),
    [
        (None, "v == nil"),
        (False, "v == false"),
        (2**53, "v == 2^53"),
        (math.nan, "v ~= v"),
        ("é\0", r'v == "é\0"'),
        ((1, [2]), "#v == 2 and v[2][1] == 2"),
        ({"a": {1: True}, "b": None}, "v.a[1] == true and v.b == nil"),
        ([np.float32(0.5), np.int64(3), np.True_], "v[1] == 0.5 and v[2] == 3 and v[3] == true"),
        (glm.vec3(1, 2, 3), "v == Vector3.new(1, 2, 3)"),
        (glm.quat(), "v == Quaternion.identity"),
    ],
)
def test_what_lua_gets(run, python, check):
    assert run(lambda: python, f"local v = Host.F() print({check})") == ["true"]


def test_handles_cross_as_themselves(run, world):
    seen = []
    body = "local v = Host.F({self.object, self.behavior, UIObject.Create('U')})"
    check = "print(rawequal(v[1], self.object), rawequal(v[2], self.behavior), v[3]:GetName())"
    assert run(lambda value: seen.extend(value) or value, f"{body} {check}") == ["true true U"]
    assert seen == [world.find("A"), world.find("A").behavior("a"), world.find("U")]


def test_values_are_copies(run):
    kept = [1]
    body = "local mine = {} Host.F(mine)[1] = 9 print(#mine)"
    assert run(lambda theirs: theirs.append(1) or kept, body) == ["0"]
    assert kept == [1]


@pytest.mark.parametrize("value", [object(), print, {1}, b"x", 1j, 2**53 + 1, LOOP, {None: 1}, [{"deep": object}]])
def test_any_other_result_is_a_string_error(run, value):
    assert run(lambda: value, "local ok, why = pcall(Host.F) print(ok, type(why))") == ["false string"]


@pytest.mark.parametrize("lua", ["print", "coroutine.create(print)", "{{print}}", "{[{}] = 1}", "loop"])
def test_any_other_argument_is_an_error_before_the_call(run, world, lua):
    assert run(lambda _: print("called"), f"local loop = {{}} loop[1] = loop\nHost.F({lua})") == []
    assert [(error.line, error.message[:7]) for error in world.errors] == [(2, "Host.F:")]


@pytest.mark.parametrize(
    ("error", "text"),
    [(KeyError("sword"), "KeyError: 'sword'"), (ValueError(), "ValueError"), (UnprintableError(), "UnprintableError")],
    ids=["plain", "empty", "unprintable"],
)
def test_an_exception_reaches_the_script_as_a_string(run, world, error, text):
    def fail():
        raise error

    (caught,) = run(fail, "local _, why = pcall(Host.F) print(type(why), why)\nHost.F()")
    assert caught.startswith("string ")
    assert caught.endswith(text)
    assert [(each.line, each.message) for each in world.errors] == [(2, f"Host.F: {text}")]


@pytest.mark.parametrize("kind", [KeyboardInterrupt, SystemExit])
def test_a_script_cannot_catch_a_request_to_exit(run, game, world, kind):
    def leave():
        raise kind

    with pytest.raises(kind):
        run(leave, 'if Time.FrameCount() == 1 then pcall(Host.F) end print("on")')
    world.step()
    assert (game.printed(), world.errors) == (["on"], [])


def test_a_colon_for_a_dot_says_so(run, world):
    assert run(print, "Host:F(1)") == []
    assert '"."' in world.errors[0].message


def test_a_function_may_use_the_world(run, game, world):
    game.script("b", 'function M.OnCreate(self) print(self.word) end function M.OnMouseUp() print("up") end')

    def spawn(parent):
        crowd = [world.create("Extra") for _ in range(3000)]  # Enough to move the arrays that Lua is reading.
        crowd[0].destroy()
        child = world.create("Child", parent)
        child.position = (1, 2, 3)
        child.attach("b", {"word": "made"})
        child.fire("OnMouseUp")
        return child

    assert run(spawn, "print(Host.F(self.object):GetPosition())") == ["made", "up", "Vector3(1, 2, 3)"]


def test_a_function_may_destroy_its_caller(run, world):
    body = "Host.F(self.object) print(GameObject.Exists(self.object), self.object:GetName())"
    assert run(venus.GameObject.destroy, body) == ["false A"]
    assert world.find("A") is None


@pytest.mark.parametrize(("method", "arguments"), [("step", ()), ("load_scene", ("e.yaml",)), ("close", ())])
def test_a_function_may_not_step_load_or_close(run, game, world, method, arguments):
    game.write("e.yaml", "")
    run(lambda: getattr(world, method)(*arguments), "Host.F()")
    assert "a function that a script calls cannot" in world.errors[0].message
    assert (world.frame, world.find("A").exists) == (1, True)


def test_functions_are_there_at_file_scope_and_in_their_own_world_only(game, world):
    assert world.expose("Shop.Size")(len) is len
    world.expose("Shop.Least")(min)
    world.expose("Most")(max)
    game.script("a", "print(Shop and Shop.Size('abc') + Shop.Least(10, 20) + Most(100, 200))")
    for each in (world, game.world()):
        each.create("A").attach("a")
    assert game.printed() == ["213", "nil"]


@pytest.mark.parametrize("name", ["", "a b", "A.B.C", "A.end", "print", "Time.Now", "Shop", "Shop.Buy", "Log.Line"])
def test_a_name_that_is_invalid_or_taken_is_refused(project, name):
    world = project.world()
    world.expose("Shop.Buy")(print)
    world.expose("Log")(print)
    with pytest.raises(ValueError, match=r"not a Lua name|cannot be exposed"):
        world.expose(name)(print)


def test_expose_needs_a_name_and_comes_before_the_first_script(run, world):
    with pytest.raises(TypeError, match="takes the name"):
        world.expose(print)
    run(print, "")
    with pytest.raises(RuntimeError, match="before the first script"):
        world.expose("Late")(print)
