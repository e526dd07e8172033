"""`load` and `loadstring`: what they compile is guarded, saved and reloaded as a file's own code is."""

import pytest

import venus

# As tween and entity libraries do it: one makes code as it loads, and the other when a file that is loading asks.
LIBRARY = """
    local lib = { easing = {} }
    for name, body in pairs({ quad = "p * p", cubic = "p * p * p" }) do
      lib.easing[name] = loadstring("return function(p) return " .. body .. " end")()
    end
    function lib.filter(key)
      return (loadstring or load)(("return function(e) return e[%q] ~= nil end"):format(key))()
    end
    return lib
"""
USER = """
    local lib = require("lib")
    local has_hp, box = lib.filter("hp"), { n = 0 }
    local count = load("n = n + 1 return n, print", "=count", "t", box)
    local counter = load("local n = ... return function() n = n + 1 return n end")
    local walk = load("for i = 1, 9 do Task.Wait(); (...).step = i end")
    function M.OnCreate(self)
      self.ease, self.next, self.set = lib.easing.cubic, counter(10), { [has_hp] = "key" }
      self.behavior:StartTask(walk)
    end
    function M.Update(self)
      print(self.ease(2), has_hp({ hp = 1 }), self.next(), self.step, self.set[has_hp], count())
    end
"""


def restore(world, project):
    world.save(project.root / "a.save")
    world.restore(project.root / "a.save")


def restore_edited(world, project):
    world.save(project.root / "a.save")
    for name in ("lib", "a"):
        path = project.root / f"scripts/{name}.lua"
        path.write_text("-- a note\n" + path.read_text("utf-8"))
    world.restore(project.root / "a.save")


@pytest.mark.slow
@pytest.mark.parametrize(
    "interrupt",
    [
        lambda *_: None,
        restore,
        restore_edited,
        lambda world, _: world.reload("lib"),
        lambda world, _: world.reload("a"),
    ],
)
def test_generated_functions_go_on_through_saves_and_edits(project, caplog, interrupt):
    project.write("scripts/lib.lua", LIBRARY)
    project.script("a", USER)
    world = project.start({"A": "a"})
    for _ in range(4):
        world.step()
        interrupt(world, project)
    assert not caplog.messages
    assert project.printed() == [f"8\ttrue\t{11 + n}\t{n or 'nil'}\tkey\t{n + 1}\tnil" for n in range(4)]


def test_the_hash_is_the_same_across_a_restore(project):
    project.write("scripts/lib.lua", LIBRARY)
    project.script("a", USER)
    world = project.start({"A": "a"}, deterministic=True)
    world.step(frames=2)
    digest = world.hash()
    restore(world, project)
    assert world.hash() == digest


@pytest.mark.parametrize("by_restore", [False, True])
def test_an_edit_of_the_text_reaches_the_game(project, caplog, by_restore):
    project.write("scripts/lib.lua", LIBRARY)
    project.script("a", 'local lib = require("lib") function M.Update() print(lib.easing.quad(3)) end')
    world = project.start({"A": "a"})
    world.save(project.root / "a.save")
    project.write("scripts/lib.lua", LIBRARY.replace('quad = "p * p"', 'quad = "p + p"'))
    world.restore(project.root / "a.save") if by_restore else world.reload("lib")
    world.step()
    assert (project.printed(), caplog.messages) == (["6"], [])


def test_a_held_function_whose_text_is_gone_is_nil_with_a_warning(project, caplog):
    script = "local f = load('return %d') function M.OnCreate(self) self.f = f end"
    project.script("a", script % 1 + " function M.Keep() return f end")
    world = project.start({"A": "a"})
    world.save(project.root / "a.save")
    project.script("a", "function M.Update(self) print(self.f) end")
    world.restore(project.root / "a.save")
    world.step()
    assert project.printed() == ["nil"]
    assert any("scripts/a.lua:1" in each and "`load`" in each for each in caplog.messages)


def test_it_reaches_no_more_than_its_caller(project):
    project.script(
        "a",
        """mine = 5
        print(load("return mine, io, getfenv, _G == ...")(_G))
        print(load("\\27LJ"), load("end, os, function()"), load("return print", nil, nil, {})())""",
    )
    assert not project.start({"A": "a"}).errors
    assert project.printed() == ["5\tnil\tnil\ttrue", "nil\tnil\tnil"]


def test_mistakes_name_the_line_of_the_load(project):
    project.script("a", '\nprint(select(2, load("\\nx =")))\nlocal f = load("\\n\\nerror(\'oh\')")\nM.Update = f')
    world = project.start({"A": "a"})
    world.step()
    assert project.printed()[0].startswith("scripts/a.lua:1: generated code:2: unexpected symbol")
    (error,) = world.errors
    assert (error.script, error.line, error.message) == ("scripts/a.lua", 2, "generated code:3: oh")


def test_a_later_call_raises_and_warns_even_under_pcall(project, caplog):
    assert project.lua("print((pcall(load, 'return 1')))") == ["false"]
    (warning,) = caplog.messages
    assert warning.startswith("scripts/a.lua:1: warning: load: code can be made only while a file loads")


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize(
    ("code", "limit"),
    [
        ("M.Update = load('while true do end')", "time limit"),
        (
            "M.Update = load('for i = 1, 1e9 do kept[i] = {} end', nil, nil, { kept = {} })",
            "memory",
        ),
        ("for i = 1, 1e9 do load('return ' .. i .. (' '):rep(1e5)) end", "may generate"),
    ],
)
def test_it_is_held_to_the_limits(game, work_clock, code, limit):
    game.script("a", code)
    game.script("b", "local kept = {} for i = 1, 1e4 do kept[i] = {} end function M.Update() print(#kept) end")
    world = game.start({"B": "b", "A": "a"}, limits=venus.Limits(time=0.2 if "time" in limit else 20, memory=32))
    world.step(frames=2)
    (error,) = world.errors
    assert (error.script, limit in error.message, game.printed()) == ("scripts/a.lua", True, ["10000"] * 2)


def test_a_halted_files_generated_code_runs_for_no_one(project, work_clock):
    project.script("a", "M.f = load('return 1') function M.Update() while true do end end")
    project.script("b", "local f = require('a').f function M.LateUpdate() print(f()) end")
    world = project.start({"A": "a", "B": "b"}, limits=venus.Limits(time=0.05))
    world.step()
    assert not project.printed() and "is halted" in world.errors[-1].message
