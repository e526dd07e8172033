"""The class `Debug`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyglm import glm


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("nil", "nil"),
        ("{3, 2, b = 1, a = {}, [10] = 0.5, ['end'] = true}", '{3, 2, [10] = 0.5, a = {}, b = 1, ["end"] = true}'),
        (r"'a\n\"\27'", r'"a\n\"\027"'),
        ("{2 ^ 53, 0 / 0, 1 / 0}", "{9007199254740992, nan, inf}"),
        ("{[{2}] = 1, [{1}] = 2}", "{[{1}] = 2, [{2}] = 1}"),
        ("{Vector2.new(1, 2), GameObject.Find}", "{Vector2(1, 2), <function GameObject.Find>}"),
        (
            "(function() local t, s = {}, {1} t.me, t.a, t.b = t, s, s return t end)()",
            "{a = {1}, b = {1}, me = <cycle>}",
        ),
        ("setmetatable({1}, {__index = error, __tostring = error, __pairs = error})", "{1}"),
        ("{{{1}}}, 2", "{{{...}}}"),
        ("{a = {('x'):rep(70)}, b = 1}", '{\n  a = {\n    "' + "x" * 70 + '"\n  },\n  b = 1\n}'),
    ],
)
def test_inspect(project, code, text):
    assert project.world().eval(f"Debug.Inspect({code})") == text


@pytest.mark.slow
def test_inspected_data_reads_back(project):
    world, held = project.world(), []
    world.expose("Held")(held.pop)
    leaves = st.booleans() | st.integers(-(2**53), 2**53) | st.text(max_size=30)

    @given(st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner, min_size=1)))
    def check(value):
        held.append(value)
        assert world.eval(world.eval("Debug.Inspect(Held())")) == value

    check()


@pytest.mark.parametrize("grow", ["for i = 1, 60 do t = {t, t} end", "for i = 1, 1e5 do t = {t} end"])
def test_inspect_is_bounded(project, grow):
    text = project.world().eval(f"local t = {{}} {grow} return Debug.Inspect(t)")
    assert "..." in text and len(text) < 1.1 * 2**20


def test_traceback(project):
    printed = project.lua("local function inner()\nprint(Debug.Traceback())\nend\ninner()")
    assert printed == ["at scripts/a.lua:2 in inner", "at scripts/a.lua:4 in OnCreate"]


def test_a_shape_lasts_one_frame_or_its_seconds(game):
    game.script(
        "a",
        """
        function M.Update()
          if Time.FrameCount() > 1 then return end
          Debug.DrawLine(Vector3.zero, Vector3.one)
          Debug.DrawSphere(Vector3.one, 2, Color.new(1, 0, 0, 1), 0.5)
          Debug.DrawText(Vector2.new(3, 4), {1})
        end
        """,
    )
    world = game.start({"A": "a"})
    world.step(0.25)
    shapes = world.debug_shapes()
    assert shapes.lines.tolist() == [[0, 0, 0, 1, 1, 1, 1, 1, 1, 1]]
    assert shapes.spheres.tolist() == [[1, 1, 1, 2, 1, 0, 0, 1]]
    assert shapes.texts == [(glm.dvec2(3, 4), "{1}", glm.dvec4(1))]
    world.eval("Debug.DrawText(Vector3.one, 'between frames')")
    for expected in ((0, 1, 1), (0, 0, 0)):
        world.step(0.25)
        shapes = world.debug_shapes()
        assert (len(shapes.lines), len(shapes.spheres), len(shapes.texts)) == expected


def test_the_oldest_shapes_give_way_and_a_new_scene_has_none(project):
    world = project.load("objects: []")
    world.eval(
        """for i = 1, 10001 do
          local at = Vector3.new(i, 0, 0)
          Debug.DrawLine(at, at, nil, math.huge) Debug.DrawSphere(at, 1) Debug.DrawText(at, ("x"):rep(999))
        end"""
    )
    shapes = world.debug_shapes()
    assert (len(shapes.lines), len(shapes.spheres), len(shapes.texts)) == (10_000, 1_000, 200)
    assert (shapes.lines[0, 0], len(shapes.texts[0].text)) == (2, 200)
    world.load_scene("scenes/main.yaml")
    assert not len(world.debug_shapes().lines)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("Debug.DrawLine(1)", "Debug.DrawLine: argument 1 must be a Vector3, got a number"),
        ("Debug.DrawLine(Vector3.one, Vector3.one, 'red')", "argument 3 must be a Color"),
        ("Debug.DrawSphere(Vector3.one, -1)", "argument 2 cannot be negative"),
        ("Debug.DrawText(Vector3.one, 'a', nil, 0 / 0)", "argument 4 must be"),
    ],
)
def test_a_wrong_argument(project, code, message):
    assert message in project.lua_error(code).message


def test_a_script_or_a_host_keeps_its_own_debug(project):
    project.script("own", "Debug = {Log = print} function M.Update() Debug.Log('own') end")
    project.script("guest", "function M.Update() Debug.Log('host') end")
    world = project.world()
    world.eval("1")
    world.expose("Debug.Log")(lambda text: print(text.upper()))
    for name in ("own", "guest"):
        world.create(name).attach(name)
    world.save(project.root / "one.sav")
    world.restore(project.root / "one.sav")
    world.step()
    assert (project.printed(), world.console.run("{Debug.Inspect}")) == (["own", "HOST"], "{}")
