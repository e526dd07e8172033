"""Each mod's settings."""

import json
from codecs import BOM_UTF8

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyglm import glm
from system_rig import symlink

from venus._base.errors import Refusal
from venus._tools.testing.scratch import Scratch
from venus._world.inspector import Inspector

FILE = "saves/prefs.game.json"


def run(game, body):
    """What it prints, in a world that is then closed."""
    game.script("a", f"function M.OnCreate(self) {body}\nend")
    with game.start({"A": "a"}) as world:
        assert not world.errors, str(world.errors[0])
    return game.printed()


def test_values_are_copied_both_ways_and_outlast_the_world(game):
    body = """local t = { 1, { on = false } }
      Prefs.Set("t", t); t[1] = 2; Prefs.Get("t")[1] = 3
      Prefs.Set("off", false); Prefs.Set("gone", 1); Prefs.Set("gone", nil); Prefs.Set("never", nil)
      Prefs.Set("v", Vector3.new(1, 2, 3)); Prefs.Get("v").x = 9; Prefs.Set("q", Quaternion.identity)
    """
    show = """print(Prefs.Get("t")[1], Prefs.Get("off", true), Prefs.Get("gone", "default"), Prefs.Get("v").x,
      Prefs.Get("q") == Quaternion.identity)"""
    assert run(game, body + show) == run(game, show) == ["1\tfalse\tdefault\t1\ttrue"]
    written = json.loads((game.root / FILE).read_text("utf-8"))
    assert (written["t"], written["v"], "gone" in written) == ([1, {"on": False}], {"$Vector3": [1, 2, 3]}, False)


NUMBERS = st.floats(allow_nan=False)
KEYS = st.text(max_size=3) | st.sampled_from(["$pairs", "$number", "$Color", "1"]) | NUMBERS
LEAVES = st.booleans() | st.text(max_size=5) | NUMBERS | st.builds(glm.dvec4, *[NUMBERS] * 4)
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=8)


@pytest.mark.slow
def test_any_plain_value_comes_back_from_the_file(project):
    project.script("put", "function M.OnCreate(self) Prefs.Set('v', self.v) end")
    project.script("get", "function M.OnCreate(self) self.v = Prefs.Get('v') end")

    @settings(max_examples=5)
    @given(st.lists(VALUES, min_size=30, max_size=30))
    def check(value):
        with project.world() as world:
            put = world.create("A").attach("put", {"v": value}).state["v"]
        with project.world() as world:
            assert world.create("A").attach("get").state["v"] == put

    check()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("1, 1", "must be a string"),
        ("'k', { print }", "cannot hold a function"),
        ("'k', self.object", "cannot hold a GameObject"),
        ("'k', { [true] = 1 }", "a string or a number"),
        ("'k', '\\255'", "UTF-8"),
        ("'\\237\\160\\128', 1", "UTF-8"),
        ("'k', (function() local t = {}; t.t = t; return t end)()", "contains itself"),
        ("'k', (function() local t = {}; for _ = 1, 30 do t = { t, t } end; return t end)()", "256 KB"),
        ("'k', ('x'):rep(200000)) Prefs.Set('l', ('x'):rep(200000)", "256 KB"),
    ],
)
def test_what_is_not_plain_or_is_too_large_is_an_error(project, arguments, cause):
    error = project.lua_error(f"Prefs.Set({arguments})")
    assert error.line == 1 and error.message.startswith("Prefs.Set: ") and cause in error.message


def test_each_mod_has_its_own(project):
    project.write("mods/hats/mod.yaml", "id: hats\nversion: 1.0.0\n")
    project.write("mods/hats/scripts/lib.lua", "return function(v) return Prefs.Set('k', v) end")
    assert run(project, "require('hats:lib')(2); print(Prefs.Get('k'))") == ["nil"]
    assert json.loads((project.root / "saves/prefs.hats.json").read_text("utf-8")) == {"k": 2}


def test_a_restore_leaves_them_as_they_are(project, tmp_path):
    project.script("a", "function M.Update() Prefs.Set('n', Prefs.Get('n', 0) + 1); print(Prefs.Get('n')) end")
    world = project.start({"A": "a"})
    world.save(tmp_path / "save")
    world.step(frames=2)
    world.restore(tmp_path / "save")
    world.step()
    assert project.printed() == ["1", "2", "3"]


def test_they_are_written_once_a_frame_and_tried_again_at_close(project):
    calls = []

    class Flaky(Scratch):
        def read(self, name):
            calls.append("read")

        def write(self, name, data):
            calls.append(json.loads(data))
            if len(calls) == 3:
                raise Refusal("the disk is full")

    project.script("a", "function M.Update() Prefs.Get('x'); Prefs.Set('a', 1); Prefs.Set('b', { 2 }) end")
    with project.start({"A": "a"}) as world:
        Inspector(world).route_outside(Flaky())
        world.step(frames=5)
    assert calls == ["read", *["read", {"a": 1, "b": [2]}] * 2]
    assert [(error.line, "the disk is full" in error.message) for error in world.errors] == [(1, True)]


def test_two_worlds_keep_each_others_settings(project):
    project.write(FILE, '{"old": 1, "gone": 2}')
    one, two = project.world(), project.world()
    project.run_in(one, "Prefs.Set('a', 1) Prefs.Set('gone', nil)")
    project.run_in(two, "Prefs.Set('b', 2)")
    one.step(), two.step()
    assert json.loads((project.root / FILE).read_text("utf-8")) == {"old": 1, "a": 1, "b": 2}


def test_a_file_that_was_edited_by_hand_is_read(project):
    project.write(FILE, BOM_UTF8 + b'{\r\n"a": 100000000000000000000, "b": null, "c": {}}\r\n')
    assert run(project, "print(Prefs.Get('a'), Prefs.Get('b', 2), #Prefs.Get('c'))") == ["1e+20\t2\t0"]


DAMAGED = [b"{", b"[1]", b'{"a": "\xff"}', b'{"a": {"$Color": [1]}}', b'{"a": {"$pairs": [[null, 1]]}}']


@pytest.mark.parametrize("data", [*DAMAGED, b'{"a": ' + b"[" * 50 + b"]" * 50 + b"}"])
def test_a_damaged_file_gives_defaults_and_is_kept(project, caplog, data):
    project.write(FILE, data)
    earlier = project.write(FILE + ".damaged-1", b"earlier")
    assert run(project, "print(Prefs.Get('a', 7)); Prefs.Set('b', 1)") == ["7"]
    assert "prefs.game.json: warning: these settings are damaged" in caplog.text
    assert (earlier.read_bytes(), (project.root / f"{FILE}.damaged-2").read_bytes()) == (b"earlier", data)
    assert json.loads((project.root / FILE).read_text("utf-8")) == {"b": 1}


def test_a_file_that_cannot_be_read_is_never_written(project, caplog):
    outside = project.write("outside.json", '{"a": 1}')
    (project.root / "saves").mkdir()
    symlink(project.root / FILE, outside)
    assert run(project, "print(Prefs.Get('a')); Prefs.Set('a', 2); print(Prefs.Get('a'))") == ["nil", "2"]
    assert (outside.read_text("utf-8"), "only for this run" in caplog.text) == ('{"a": 1}', True)
