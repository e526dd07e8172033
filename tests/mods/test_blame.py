"""Whose a call, an error and a stretch of time are, when a mod's code and the game's call each other."""

import pytest
from mod_rig import script_mod

import venus

SHORT = venus.Limits(time=0.05, phase_time=0.3)
SPIN = "while true do end"
WORK = "local x = 0 for i = 1, 2e5 do x = x + i % 7 end WORKED = x"
HOOKED = "local hooks = require('hooks') function M.Update() hooks.run() print('alive') end"


def hook(game, function, caller=HOOKED, shared=""):
    game.script("hooks", shared)
    game.script("a", caller)
    script_mod(game, f"local hooks = require('game:hooks') hooks.run = {function}")


def halted(world):
    return [(each.message.split(", so ")[1], each.mod) for each in world.errors if each.message.endswith("is halted")]


THE_MOD = [("mods/extra/scripts/init.lua is halted", "extra")]


def callers(game, frames=1):
    world, seen = game.world(), []
    for name in ("Shop.Buy", "Buy"):
        world.expose(name)(lambda *_: seen.append(world.caller.mod))
    world.load_scene(game.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]"))
    world.step(frames=frames)
    assert not world.errors, str(world.errors[0])
    return seen


@pytest.mark.slow
@pytest.mark.parametrize(
    "function",
    [
        "Shop.Buy",
        "Buy",
        "function() return Shop.Buy() end",
        "function() hooks.buy() end",
        "function() return hooks.buy() end",
        "function() return hooks:buy 'x' end",
        "function() return hooks.buy(function() end) end",
        "function() return hooks.buy([[\n]]) end",
        "function() return pcall(hooks.buy) end",
        "function() local function go() return hooks.buy() end return go() end",
        "function() local function go() end go = hooks.buy return go() end",
        "function() do local function pcall() end end return pcall(hooks.buy) end",
        "function() return 1, hooks.buy() end",
        "function() return coroutine.wrap(hooks.buy)() end",
        "function() return hooks.later(hooks.buy) end",
        "coroutine.wrap(function() while true do hooks.buy() coroutine.yield() end end)",
        "setmetatable({}, {__call = function() return hooks.buy() end})",
        "loadstring('return require(\"game:hooks\").buy()')",
        "hooks.compile('return (...).buy()')",
        "function() local t = {} function t.go(n) if n == 0 then return hooks.buy() end return t.go(n - 1) end "
        "return t.go(1e5) end",
    ],
)
def test_a_mods_hook_never_passes_for_the_game(game, ample_time, function):
    shared = """
        function M.buy() Shop.Buy() end
        function M.later(fn) coroutine.wrap(function() coroutine.wrap(fn)() end)() end
        function M.compile(text) local fn = loadstring(text) return function() fn(M) end end
    """
    hook(game, function, "local hooks = require('hooks') function M.Update() hooks.run() hooks.buy() end", shared)
    assert callers(game, 3) == ["extra", "game"] * 3


def test_a_function_at_the_limit_of_upvalues_does_not_pass_for_the_game(game):
    names = [f"v{i}" for i in range(59)]
    function = f"(function() local {', '.join(names)} return function() local _ = {{{', '.join(names)}}} "
    hook(game, function + "return hooks.buy() end end)()", shared="function M.buy() Shop.Buy() end")
    assert callers(game) == ["extra"]


def test_a_listener_of_the_games_is_the_games_whoever_emits(game):
    game.script("a", "function M.OnCreate(self) self.behavior:Subscribe('buy', function() Shop.Buy() end) end")
    script_mod(game, "function M.Update() Events.Emit('buy') end")
    assert callers(game) == ["game"]


def test_a_hook_that_waits_is_still_the_mods_after_a_restore(game, tmp_path):
    caller = "function M.OnCreate(self) self.behavior:StartTask(function() require('hooks').run() Shop.Buy() end) end"
    hook(game, "function() return hooks.buy() end", caller, "function M.buy() Task.Wait(0.1) Shop.Buy() end")
    world, seen = game.world(), []
    world.expose("Shop.Buy")(lambda: seen.append(world.caller.mod))
    world.load_scene(game.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]"))
    world.save(tmp_path / "a.save")
    world.restore(tmp_path / "a.save")
    world.step(frames=10)
    assert (seen, world.errors) == (["extra", "game"], [])


def test_a_mods_copy_of_a_hosts_function_is_still_the_mods_after_a_restore(game, tmp_path):
    hook(game, "nil function M.OnCreate() hooks.run = Shop.Buy end")
    world, seen = game.world(), []
    world.expose("Shop.Buy")(lambda: seen.append(world.caller.mod))
    world.load_scene(game.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]"))
    world.save(tmp_path / "a.save")
    world.restore(tmp_path / "a.save")
    world.step()
    assert (seen, world.errors) == (["extra"], [])


@pytest.mark.slow
@pytest.mark.parametrize(
    "function",
    [
        f"function() {SPIN} end",
        "function() return hooks.spin() end",
        f"function() while true do pcall(function() {SPIN} end) end end",
        "function() hooks.stubborn() end",
        f"function() coroutine.wrap(function() {SPIN} end)() end",
        "function() while true do Events.Emit('ping') end end",
    ],
)
def test_an_endless_hook_halts_the_mod_and_is_an_ordinary_error_for_the_game(game, function):
    caller = """
        function M.OnCreate(self) self.behavior:Subscribe("ping", function() end) end
        function M.Update() print((pcall(require("hooks").run))) end
    """
    shared = f"function M.spin() {SPIN} end function M.stubborn() while true do pcall(M.spin) end end"
    hook(game, function, caller, shared)
    world = game.start({"A": "a"}, limits=SHORT)
    world.step(frames=5)
    assert (halted(world), len(world.errors), game.printed()) == (THE_MOD, 1, ["false"] * 5)
    assert world.errors[0].line == 1


def test_a_halted_or_broken_hook_does_not_park_its_caller(game):
    for function in (f"function() {SPIN} end", "function() error('oops') end"):
        hook(game, function, "function M.Update() print('alive') require('hooks').run() end")
        world = game.start({"A": "a"}, limits=SHORT)
        world.step(frames=8)
        assert game.printed() == ["alive"] * 8
        assert {each.mod for each in world.errors} == {"extra"}


def test_a_broken_hook_under_many_instances_is_reported_a_few_times_a_phase(project):
    caller = "function M.Update(self) require('hooks').run(self.object:GetName()) end"
    hook(project, "function(name) error(name == 'A299' and 'last' or 'oops') end", caller)
    world = project.start({f"A{i}": "a" for i in range(300)})
    world.step(frames=5)
    assert [each.message for each in world.errors] == (["oops"] * 20 + ["last"]) * 5


def test_a_mods_bad_events_do_not_park_the_games_listener(game):
    game.script("a", "function M.OnCreate(self) self.behavior:Subscribe('n', function(_, n) print(n + 1) end) end")
    script_mod(game, "function M.Update() Events.Emit('n', Time.FrameCount() > 5 and 1 or nil) end")
    game.start({"A": "a"}).step(frames=6)
    assert game.printed() == ["2"]


@pytest.mark.parametrize(
    "function",
    [f"function() {WORK} end", "function() BIG = BIG:reverse() end BIG = ('x'):rep(2e6)"],
    ids=["in Lua", "in C"],
)
def test_many_short_calls_of_a_hook_halt_the_mod(game, function):
    hook(game, function, "local hooks = require('hooks') function M.Update() for _ = 1, 1e6 do hooks.run() end end")
    world = game.start({"A": "a"}, limits=SHORT)
    world.step()
    assert halted(world) == THE_MOD


def test_the_games_own_slow_loop_is_the_games_though_it_calls_a_hook(game):
    caller = f"local hooks = require('hooks') function M.Update() while true do hooks.run() {WORK} end end"
    hook(game, "function() end", caller)
    world = game.start({"A": "a"}, limits=SHORT)
    world.step()
    assert halted(world) == [("scripts/a.lua is halted", "game")]


def test_a_mods_many_listeners_halt_the_mod_and_not_the_emitter(game):
    game.script("a", "function M.Update() Events.Emit('tick') print('alive') end")
    listen = "function M.OnCreate(self) for _ = 1, 3000 do self.behavior:Subscribe('tick', work) end end"
    script_mod(game, f"local function work() {WORK} end {listen}")
    world = game.start({"A": "a"}, limits=SHORT)
    world.step(frames=2)
    assert (halted(world), game.printed()) == (THE_MOD, ["alive"] * 2)


def test_a_hook_under_many_of_the_games_instances_runs_out_the_mods_phase_time(game):
    hook(game, f"function() {WORK} end", "local hooks = require('hooks') function M.Update() pcall(hooks.run) end")
    world = game.start({f"A{i}": "a" for i in range(2000)}, limits=venus.Limits(phase_time=0.15))
    world.step()
    assert halted(world) == THE_MOD


def test_the_games_listener_that_a_mod_sends_into_a_long_loop_goes_on_for_others(game):
    listener = "function(_, n) for _ = 1, n do end print('counted') end"
    game.script("a", f"function M.OnCreate(self) self.behavior:Subscribe('count', {listener}) end")
    script_mod(game, "function M.Update() Events.Emit('count', 1e15) end")
    world = game.start({"A": "a"}, limits=SHORT)
    world.step()
    world.emit("count", 3)
    assert (halted(world), game.printed()) == (THE_MOD, ["counted"])
    assert {each.mod for each in world.errors} == {"extra"}


def test_the_games_script_is_parked_on_a_mods_objects_and_goes_on_elsewhere(game):
    game.script("a", "function M.Update(self) for _ = 1, self.n or 1 do end print(self.object:GetName()) end")
    script_mod(game, "function M.OnCreate(self) for _ = 1, 3 do "
        "Behavior.Attach(GameObject.Create('Slow', self.object), 'game:a'):GetSelf().n = 1e15 end end")  # fmt: skip
    world = game.start({"A": "a"}, limits=SHORT)
    world.step(frames=2)
    (error,) = world.errors
    assert (error.mod, error.script, game.printed()) == ("extra", "scripts/a.lua", ["A", "A"])
    assert "parked" in error.message


@pytest.mark.parametrize(
    "text",
    ["not enough memory", "scripts/a.lua:1: ran past the time limit, so scripts/a.lua is halted", "stack overflow"],
)
def test_blame_is_not_read_from_the_text_of_an_error(game, text):
    hook(game, f"function() error('{text}', 0) end", "function M.Update() print('alive') require('hooks').run() end")
    world = game.start({"A": "a"})
    world.step(frames=5)
    assert (game.printed(), {each.mod for each in world.errors}) == (["alive"] * 5, {"extra"})


def test_an_error_that_names_a_mods_file_is_still_the_games(game):
    script_mod(game, "")
    error = game.lua_error("error('mods/extra/scripts/init.lua:1: so mods/extra/scripts/init.lua is halted', 0)")
    assert error.mod == "game"


@pytest.mark.parametrize("use", ["require('game:lib')", "Behavior.Attach(self.object, 'game:lib')"])
def test_a_mod_cannot_make_a_file_fail_for_the_game(game, use):
    game.script("inner", "")
    game.script("lib", "require('inner') M.answer = 42")
    both = "print(require('lib').answer, Behavior.Attach(self.object, 'lib') ~= nil)"
    game.script("a", f"function M.Update(self) {both} end")
    script_mod(game, f"""
        function M.OnCreate(self)
          local function dive() if not pcall(coroutine.wrap(dive)) then {use} end end
          pcall(dive)
        end
    """)  # fmt: skip
    world = game.start({"A": "a"})
    world.step()
    assert game.printed() == ["42\ttrue"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "slow",
    [
        "local _ = {" + "a < b, " * 4000 + "}",
        "local _ = a" + ":upper():lower()" * 1000,
        "if a > b then" + " elseif a > b then" * 4000 + " end",
    ],
    ids=["operators", "calls", "branches"],
)
def test_one_long_statement_is_stopped_before_its_end(game, slow):
    game.script("a", f"function M.Update() local a = ('x'):rep(8e6) local b = a .. 'b' {slow} ENDED = true end")
    world = game.start({"A": "a"}, limits=SHORT)
    world.step()
    (error,) = world.errors
    assert "time limit" in error.message
    assert error.traceback  # A guard stopped it, and not the end of the callback.


@pytest.mark.parametrize("results", ["BIG .. n", "1,\nBIG .. n", "1, BIG:sub(n % 9 + 1)", "1,\nBIG:sub(n % 9 + 1)"])
def test_the_time_that_a_hook_takes_over_its_results_is_the_mods(project, results):
    caller = "local hooks = require('hooks') function M.Update() for n = 1, 1e6 do A, B = hooks.run(n) end end"
    hook(project, f"function(n) return {results} end BIG = ('x'):rep(2e6)", caller)
    world = project.start({"A": "a"}, limits=SHORT)
    world.step()
    assert halted(world) == THE_MOD


def meddle(game, body, caller="function M.Update() Events.Emit('tick') end"):
    """The mod runs `body` once, with the game's behavior as `a`."""
    game.script("hooks", f"function M.spin() {SPIN} end function M.buy() Shop.Buy() end")
    game.script("a", caller)
    script_mod(game, f"""local hooks = require("game:hooks")
        function M.Update(self)
          local a = not self.done and Behavior.Get(GameObject.Find("A"), "game:a")
          self.done = true
          if a then {body} end
        end""")  # fmt: skip


@pytest.mark.parametrize("start", ["Every(0, hooks.spin)", "Subscribe('tick', hooks.spin)", "StartTask(hooks.spin)"])
def test_what_a_mod_starts_on_the_games_behavior_is_on_the_mods_clock(game, start):
    meddle(game, f"a:{start}")
    world = game.start({"A": "a"}, limits=SHORT)
    world.step(frames=4)
    assert (halted(world), {each.mod for each in world.errors}) == (THE_MOD, {"extra"})


def test_a_halted_mods_listeners_on_the_games_behavior_are_silent(project):
    meddle(project, f"for _ = 1, 500 do a:Subscribe('tick', function() print('heard') end) end {SPIN}")
    world = project.start({"A": "a"}, limits=SHORT)
    world.step(frames=3)
    assert (halted(world), len(world.errors), project.printed()) == (THE_MOD, 1, [])


def test_a_timer_that_the_games_code_starts_for_a_mod_outlasts_the_mod(project):
    caller = "function M.OnCreate(self) function self.hurt() self.behavior:After(0, function() print('up') end) end end"
    meddle(project, f"a:GetSelf().hurt() {SPIN}", caller)
    project.start({"A": "a"}, limits=SHORT).step(frames=3)
    assert project.printed() == ["up"]


@pytest.mark.slow
@pytest.mark.parametrize("start", ["After(0.1, hooks.buy)", "Subscribe('go', hooks.buy)", "StartTask(hooks.wait)"])
def test_what_a_mod_starts_on_the_games_behavior_is_the_mods_through_a_save_and_an_edit(game, start, tmp_path):
    meddle(game, f"a:{start}")
    shared = "function M.buy() %s end function M.wait() Task.Wait(0.1) M.buy() end"
    game.script("hooks", shared % "")
    world, seen = game.world(), []
    world.expose("Shop.Buy")(lambda: seen.append(world.caller.mod))
    world.create("A").attach("a")
    world.step(frames=2)
    world.save(tmp_path / "a.save")
    world.restore(tmp_path / "a.save")
    game.script("hooks", shared % "Shop.Buy()")
    assert world.reload("hooks")
    world.step(frames=10)
    world.emit("go")
    assert (seen, world.errors) == (["extra"], [])


def test_the_games_script_is_parked_where_a_mod_attached_it_even_after_a_restore(project, tmp_path):
    caller = "function M.Update(self) for _ = 1, Time.FrameCount() > 2 and self.n or 1 do end print(self.n) end"
    meddle(project, "Behavior.Attach(a:GetObject(), 'game:a'):GetSelf().n = 1e15", caller)
    world = project.start({"A": "a"}, limits=SHORT)
    world.step()
    world.save(tmp_path / "a.save")
    world.restore(tmp_path / "a.save")
    world.step(frames=3)
    project.printed()
    world.step()
    assert (halted(world), [each.mod for each in world.errors], project.printed()) == ([], ["extra"], ["nil"])


def test_a_host_that_runs_scripts_before_it_asks_is_still_told_of_the_mod(game):
    hook(game, "coroutine.wrap(function() Buy() end)")
    world, seen = game.world(), []

    @world.expose("Buy")
    def buy():
        world.create("Receipt").attach("hooks")
        world.emit("bought")
        seen.append(world.caller.mod)

    world.subscribe("bought", lambda: None)
    world.create("A").attach("a")
    world.step()
    assert (seen, world.errors) == (["extra"], [])


def test_scene_loads_that_a_mod_sets_off_wait_their_turn(project):
    listen = "self.behavior:Subscribe('next', function() Scene.Load('main') end)"
    project.script("a", f"function M.OnCreate(self) print('loaded') {listen} end")
    script_mod(project, "function M.Update() Events.Emit('next') end")
    project.start({"A": "a"}).step(frames=30)
    assert len(project.printed()) == 5


def test_a_mods_timers_on_the_games_behavior_are_the_mods_memory(project):
    project.script("a", "function M.Update() print('alive') end")
    script_mod(project, """function M.Update()
        local a, big = Behavior.Get(GameObject.Find("A"), "game:a"), ("x"):rep(1e6) .. Time.FrameCount()
        a:After(1e6, function() return big end)
    end""")  # fmt: skip
    world = project.start({"A": "a"}, limits=venus.Limits(memory=16))
    world.step(frames=40)
    assert (halted(world), project.printed()) == (THE_MOD, ["alive"] * 40)
    assert world.usage()["extra"].memory < 1e6
