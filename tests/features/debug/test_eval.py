"""`world.eval`, and `world.console`."""

import subprocess
import sys
from textwrap import dedent

import pytest
from mod_rig import folder_mod
from pyglm import glm

import venus

HERO = "hero = Behavior.Get(GameObject.Find('A'), 'a'):GetSelf()"


@pytest.fixture
def world(project):
    project.script("a", "SECRET = 1 function M.OnCreate(self) self.gold = 7 end")
    world = project.start({"A": "a"})
    world.eval(HERO)
    return world


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("1 + 2", 3),
        ("1 + 2 -- a sum", 3),
        ("\ufeff'é'", "é"),
        ("", None),
        ("x = 1", None),
        ("false", False),
        ("hero.gold", 7),
        ("local n = 2\r\nreturn {n, SECRET == nil, io == nil}", [2, True, True]),
        ("1, nil, 3", (1, None, 3)),
        ("Vector3.new(1, 2, 3)", glm.dvec3(1, 2, 3)),
    ],
)
def test_it_gives_an_expression_or_what_is_returned(world, code, value):
    assert world.eval(code) == value


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("1 +", "(eval):1: unexpected symbol near '<eof>'"),
        ("x = = 1", "(eval):1: unexpected symbol near '='"),
        ("local a\nerror('no')", "(eval):2: no"),
        ("end, function()", "(eval):1: "),
        ("error({})", "not a message"),
        ("GameObject.Find(1)", "GameObject.Find: argument 1 must be a string"),
        ("function() end", "the code ran, but a function cannot be passed"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("coroutine.yield()", "yield"),
        ("\x1bLJ", "(eval)|bytecode|incompatible|wrong mode"),
    ],
)
def test_a_failure_raises_and_is_not_logged(world, code, message):
    with pytest.raises(ValueError) as failure:
        world.eval(code)
    assert any(each in str(failure.value) for each in message.split("|"))
    assert (world.eval("hero.gold"), world.errors) == (7, [])


def test_it_prints_requires_and_destroys(project, world):
    project.write("scripts/lib.lua", "return {n = 1}")
    world.eval("lib = require('lib') print('hello', lib.n)")
    assert project.printed() == ["hello\t1"]
    project.write("scripts/lib.lua", "return {n = 2}")
    assert world.reload("lib")
    assert world.eval("lib.n") == 2
    world.eval("hero.object:Destroy()")
    assert world.find("A") is None


def test_a_time_limit_ends_only_that_call(project, work_clock):
    project.write("scripts/lib.lua", "return function() while true do end end")
    world = project.world(limits=venus.Limits(time=0.1))
    world.eval("function double(n) return 2 * n end")
    for code in ("while true do pcall(function() while true do end end) end", "require('lib')()"):
        with pytest.raises(ValueError, match="time limit"):
            world.eval(code)
    assert (world.eval("double(2)"), world.errors) == (4, [])


def test_garbage_that_only_compiled_code_holds_costs_no_globals(project):
    project.script("a", "function M.OnCreate(self) self.bulk = ('x'):rep(9e6) end")
    world = project.world(limits=venus.Limits(memory=16, time=20))
    world.create("A").attach("a")
    world.eval("kept = 7")
    # The compiled loop has `add` as a constant, and through it the list.
    with pytest.raises(ValueError, match=r"memory limit of 16 MB$"):
        world.eval("local t = {} local function add(i) t[i] = {i} end for i = 1, 1e9 do add(i) end")
    assert (world.eval("kept"), world.errors) == (7, [])


def test_a_memory_limit_drops_no_more_than_it_must(project):
    project.script("a", "function M.OnCreate(self) self.bulk = ('x'):rep(9e6) end function M.Update() print('on') end")
    program = """
        import sys, venus
        if sys.platform == "linux":
            import resource
            resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
        world = venus.World(".", limits=venus.Limits(memory=16, time=20))
        world.create("A").attach("a")
        world.eval("kept = {}")
        for start in ("local t = {}", "t = {}", "local t = kept"):
            try:
                world.eval(start + " for i = 1, 1e9 do t[i] = {i} end")
            except ValueError as error:
                print(str(error).partition(" MB")[2], world.eval("kept ~= nil, t == nil"))
        world.step()
        print(world.errors)
    """
    done = subprocess.run([sys.executable, "-c", dedent(program)], cwd=project.root, capture_output=True, timeout=60)
    assert done.stdout.decode().splitlines() == [
        " (True, True)",
        ", so the globals that it set are as they were (True, True)",
        ", so all the globals, timers, tasks and listeners of typed code are dropped (False, True)",
        "on",
        "[]",
    ], done.stderr


def test_an_exposed_function_can_call_it(project, work_clock):
    project.script("a", "function M.OnCreate(self) print(Host.Eval('1 + 1'), Host.Eval('while true do end')) end")
    world = project.world(limits=venus.Limits(time=0.2))
    assert world.eval("Host") is None

    @world.expose("Host.Eval")
    def evaluate(code):
        try:
            return world.eval(code)
        except ValueError as error:
            return str(error)

    world.create("A").attach("a")
    assert (project.printed(), world.errors) == (["2\tthe code ran past the time limit of 0.2 s"], [])
    assert "depth limit" in world.eval("again = 'Host.Eval(again)' return Host.Eval(again)")


@pytest.mark.slow
@pytest.mark.parametrize("mod", [False, True])
def test_a_runaway_spares_the_script_that_reached_it_until_that_keeps_on(project, work_clock, mod):
    script = """return {
      OnCreate = function() print((pcall(Host.Eval, "while true do end"))) end,
      Update = function() while true do pcall(Host.Eval, "while true do end") end end,
    }"""
    project.write("scripts/a.lua", script)
    mods = [folder_mod(project, "m", {"scripts/a.lua": script})] * mod
    world = project.world(limits=venus.Limits(time=0.1, phase_time=0.4), mods=mods)
    world.expose("Host.Eval")(lambda code: world.eval(code))
    world.create("A").attach("m:a" if mod else "a")
    assert (project.printed(), world.errors) == (["false"], [])
    world.step()
    (error,) = world.errors
    assert "a.lua is halted" in error.message and world.eval("1 + 1") == 2


LEFT = """
    hero.hook = function() return 1 end
    hero.behavior:Every(0.01, function(self) self.gold = self.gold + 1 end)
    hero.behavior:StartTask(function(self) while true do Task.Wait(0.01) self.turns = (self.turns or 0) + 1 end end)
    hero.thread = coroutine.wrap(function() coroutine.yield() end) hero.thread()
    hero.borrowed = {math.random, require, Vector3, _G}
"""


def test_what_it_leaves_in_the_game_goes_on_through_a_reload(project, world):
    world.eval(LEFT)
    world.step(frames=2)
    project.script("a", "function M.Update(self) self.edited = self.hook() end")
    assert world.reload("a")
    before = world.eval("{hero.gold, hero.turns}")
    world.step(frames=2)
    assert world.eval("{hero.gold - 2, hero.turns - 2, hero.edited}") == [*before, 1]
    assert world.errors == []


def test_a_save_and_a_restore_say_what_they_leave_out(project, world, caplog):
    world.eval(LEFT + "count, at = 3, Vector2.new(1, 2)")
    world.step()
    assert world.hash() == world.hash() and not caplog.text
    world.save(project.root / "one.sav")
    assert "(eval):3: warning: a save holds no code" in caplog.text
    caplog.clear()
    world.restore(project.root / "one.sav")
    assert "a function that was typed is nil" in caplog.text and "are nil: hero" in caplog.text
    assert world.eval("count, at, hero") == (3, glm.dvec2(1, 2), None)
    gold = world.eval(HERO + " return hero.gold")
    world.step(frames=3)
    assert (world.eval("hero.gold, hero.hook"), world.errors) == ((gold, None), [])


def test_an_error_in_a_typed_timer_is_logged_at_its_line(world):
    world.eval("hero.behavior:After(0, function()\nerror('late') end)")
    world.step()
    assert [(each.script, each.line, each.message) for each in world.errors] == [("(eval)", 2, "late")]


def test_reading_changes_neither_the_hash_nor_a_save(project):
    project.script("a", "function M.Update(self) self.n = math.random() end")
    worlds = [project.start({"A": "a"}, deterministic=True) for _ in range(2)]
    worlds[0].eval(HERO + " x = math.random() Debug.DrawSphere(Vector3.zero, 1, nil, 9)")
    for world in worlds:
        world.step()
    assert worlds[0].hash() == worlds[1].hash()


def test_it_is_refused_in_edit_mode_and_once_closed(project):
    with pytest.raises(RuntimeError, match="edit mode"):
        project.world(mode="edit").eval("1")
    world = project.world()
    with pytest.raises(TypeError):
        world.eval(b"1")
    world.close()
    with pytest.raises(RuntimeError, match="closed"):
        world.eval("1")


def test_a_handle_that_python_has_no_class_for_comes_as_text(world):
    assert "ServiceHandle" in world.eval("hero.behavior:After(1, print)")


@pytest.mark.parametrize(
    ("text", "begun", "names"),
    [
        ("x = her", "her", ["hero"]),
        ("'é' .. hero.", "", ["behavior", "gold", "object"]),
        ("a..hero.object:getna", "getna", ["GetName"]),
        ("Vector3.ze", "ze", ["zero"]),
        ("at.", "", ["x", "y"]),
        ("trap.no.", "", []),
        ("f().x", "x", []),
    ],
)
def test_completion(world, text, begun, names):
    world.eval("at, trap = Vector2.zero, setmetatable({}, {__index = function() error('ran') end})")
    assert world.console.complete(text) == (len(text) - len(begun), names)


def test_the_console_words_values_and_behaviors(project, world):
    assert world.console.run("1, 'a', nil, {print}") == '1, "a", nil, {<function>}'
    assert world.console.run("x = 1") == ""
    project.script("b", "M.idle = {update = function() end} function M.OnCreate(self) self.bag = {2} end")
    world.find("A").attach("b").enabled = False
    assert world.console.behaviors(world.find("A")) == [
        ("a", None, None, ["gold = 7"]),
        ("b", "disabled", None, ["bag = {2}"]),
    ]
