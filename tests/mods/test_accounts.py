"""What each mod is charged for, and who pays when a limit is reached."""

import logging
import re
import time

import pytest
from mod_rig import script_mod

import venus

SMALL = venus.Limits(memory=16, time=20)
GROW = "{0}[#{0} + 1] = ('x'):rep(2e5) .. #{0}"
CHURN = "for i = 1, 5 do LAST = ('x'):rep(2e5) .. i .. Time.FrameCount() end"


def halted(world):
    return [each.message.split(", so ")[1].split()[0] for each in world.errors if each.message.endswith("is halted")]


def hoard(count, name="Junk"):
    return f"for _ = 1, {count} do if not pcall(GameObject.Create, {name!r}) then break end end"


@pytest.mark.parametrize("steady", [6e6, 13e6])
def test_a_growing_mod_pays_before_a_larger_steady_script_of_the_games(game, steady):
    fill = f"self.map = {{}} for i = 1, {steady} / 1e5 do self.map[i] = ('m'):rep(1e5) .. i end"
    game.script("a", f"function M.OnCreate(self) {fill} end")
    script_mod(game, f"local kept = {{}} function M.Update() {GROW.format('kept')} end")
    world = game.start({"A": "a"}, limits=SMALL)
    world.step(frames=100)
    assert halted(world) == ["mods/extra/scripts/init.lua"]


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize(
    "body",
    [
        f"local items = require('game:registry').items function M.Update() {GROW.format('items')} end",
        f"require('game:registry').hook = function(items) {GROW.format('items')} end",
        "function M.Update() Events.Emit('keep', ('x'):rep(2e5) .. Time.FrameCount()) end",
        "function M.Update() local items = Behavior.Get(GameObject.Find('A'), 'game:a'):GetSelf().items "
        f"{GROW.format('items')} end",
    ],
    ids=["a module", "a hook", "an event", "a self"],
)
def test_a_mod_that_fills_the_games_tables_pays_and_the_game_goes_on_through_a_save(game, body, tmp_path):
    game.script("registry", "M.items = {} function M.hook() end")
    game.script("a", f"""
        local registry = require("registry")
        function M.OnCreate(self)
          self.items = {{}}
          self.behavior:Subscribe("keep", function(_, value) table.insert(self.items, value) end)
        end
        function M.Update(self) {CHURN} pcall(registry.hook, self.items) self.frame = Time.FrameCount() end
    """)  # fmt: skip
    script_mod(game, body)
    world = game.start({"A": "a"}, limits=SMALL)
    world.step(frames=150)
    world.save(tmp_path / "a.save")
    world.restore(tmp_path / "a.save")
    world.step(frames=50)
    assert halted(world) == ["mods/extra/scripts/init.lua"]
    assert world.find("/A").behavior("a").state["frame"] == 200


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [f"function M.Update() {CHURN} end", "require('game:registry').hook = function() return {} end"],
    ids=["garbage", "a hook"],
)
def test_an_innocent_mod_does_not_pay_for_the_games_leak(game, body):
    game.script("registry", "function M.hook() end")
    game.script("a", f"local kept = {{}} function M.Update() {GROW.format('kept')} require('registry').hook() end")
    script_mod(game, body)
    world = game.start({"A": "a"}, limits=SMALL)
    world.step(frames=120)
    assert halted(world) == ["scripts/a.lua"]


@pytest.mark.parametrize("greed", ["local _ = ('x'):rep(1e9)", "local s = ('x'):rep(5e6) S = " + "s .. " * 30 + "s"])
def test_a_hook_that_asks_for_too_much_at_once_is_the_one_that_is_halted(game, greed):
    game.script("hooks", "")
    game.script("a", "function M.Update() print('alive') require('hooks').run() end")
    script_mod(game, f"require('game:hooks').run = function() {greed} end")
    world = game.start({"A": "a"}, limits=SMALL)
    world.step(frames=5)
    assert (halted(world), game.printed()) == (["mods/extra/scripts/init.lua"], ["alive"] * 5)


def test_mods_cannot_have_the_games_reserve_of_memory(game):
    script_mod(game, f"local kept = {{}} function M.Update() if #kept < 76 then {GROW.format('kept')} end end")
    world = game.load("objects: []", limits=SMALL)
    world.step(frames=90)
    assert halted(world) == ["mods/extra/scripts/init.lua"]


def test_the_games_behaviors_on_a_mods_objects_are_the_mods_to_pay_for(game):
    game.script("a", "function M.OnCreate(self) self.data = ('x'):rep(2e5) .. math.random() end")
    script_mod(game, "function M.Update() Behavior.Attach(GameObject.Create('Copy'), 'game:a') end")
    world = game.start({"A": "a"}, limits=SMALL)
    world.step(frames=100)
    assert (halted(world), {each.mod for each in world.errors}) == ([], {"extra"})
    assert world.find("/A").behavior("a").state["data"]


def test_freeing_a_mod_leaves_the_games_data_that_it_returned(game):
    game.write("scripts/numbers.lua", "return {answer = 42}")
    game.script("a", "function M.Update(self) self.answer = require('numbers').answer end")
    script_mod(game, "function M.Update() require('hog') end")
    game.write("mods/extra/scripts/hog.lua", "A, B = ('a'):rep(9e6), ('b'):rep(9e6) return require('game:numbers')")
    world = game.start({"A": "a"}, limits=SMALL)
    world.step(frames=3)
    assert {each.mod for each in world.errors} == {"extra"}
    assert world.find("/A").behavior("a").state["answer"] == 42


def test_mods_cannot_have_the_games_reserve_of_objects(project):
    script_mod(project, f"function M.Update() {hoard(500)} end")
    world = project.load("objects: []", limits=venus.Limits(objects=200))
    world.step()
    for _ in range(45):
        world.create("Mine")
    world.step()
    usage = world.usage()
    assert (usage["extra"].objects, usage["game"].objects, world.errors) == (150, 46, [])


@pytest.mark.parametrize("needy", ["game", "modest"])
def test_at_the_limit_a_mod_with_more_than_its_share_loses_its_newest_objects(project, needy, tmp_path):
    need = "function M.Update() if Time.FrameCount() == 2 then for _ = 1, 40 do GameObject.Create('Needed') end end end"
    script_mod(project, f"function M.Update() if Time.FrameCount() == 1 then {hoard(500)} end end", "greedy")
    script_mod(project, need if needy == "modest" else "", "modest")
    project.script("a", need if needy == "game" else "")
    world = project.start({"A": "a"}, limits=venus.Limits(objects=200))
    for _ in range(30):
        world.create("Mine")
    world.step()
    world.save(tmp_path / "a.save")
    world.restore(tmp_path / "a.save")
    before = world.usage()
    world.step()
    usage = world.usage()
    assert usage[needy].objects == before[needy].objects + 40
    assert usage["greedy"].objects < before["greedy"].objects
    assert sum(each.objects for each in usage.values()) <= 200
    assert [each.mod for each in world.errors] == ["greedy"]


def test_a_mod_cannot_fill_host_memory_through_the_games_objects(project):
    script_mod(project, """
        function M.Update()
          for _, object in ipairs(GameObject.FindAllWithTag("mine")) do
            for i = 1, 60 do pcall(object.AddTag, object, ("t"):rep(1000) .. i) end
          end
        end
    """)  # fmt: skip
    world = project.load(f"objects: [{'{tags: [mine]}, ' * 50}]", limits=venus.Limits(host_memory=1))
    world.step()
    for _ in range(200):
        world.create("n" * 1000)
    assert world.usage()["game"].objects == 251


@pytest.mark.slow
def test_usage_follows_the_code_and_the_objects(game, ample_time):
    game.script("hooks", "function M.spawn() GameObject.Create('Spawned') end")
    game.script("gun", "function M.Update() GameObject.Create('Bullet') end")
    game.script("a", "function M.Update() require('hooks').run() end")
    script_mod(game, """
        local hooks = require("game:hooks")
        function hooks.run()
          local x = 0 for i = 1, 1e7 do x = x + i % 7 end
          print(x > 0)
          return hooks.spawn()
        end
        function M.OnCreate(self) self.hoard = ("x"):rep(3e6) Behavior.Attach(self.object, "game:gun") end
    """)  # fmt: skip
    world = game.start({"A": "a"})
    world.profiling = True
    world.step(frames=6)
    ours, theirs = world.usage().values()
    assert (ours.objects, theirs.objects, ours.output, theirs.output) == (2, 13, 0, 30)
    assert ours.memory < 1e6 < 3e6 < theirs.memory
    assert theirs.host_memory > ours.host_memory > 0
    assert theirs.seconds > 0


def test_the_profile_shows_the_accounts(project):
    script_mod(project, "function M.Update() end")
    project.write("scenes/main.yaml", "objects: []")
    said = project.venus("run", "scenes/main.yaml", "--frames", 2, "--profile").stderr
    assert re.search(r"objects .* mod\n(.*\n)?.* 1 +0 +0 +0 +0  extra\n", said), said


@pytest.mark.slow
def test_a_mod_that_keeps_frames_slow_is_named_once(project, caplog):
    script_mod(project, "function M.Update() Work.For(0.06) end", "heavy")
    script_mod(project, "function M.Update() end", "light")
    world = project.world()

    @world.expose("Work.For")
    def work(seconds: float):
        until = time.thread_time() + seconds
        while time.thread_time() < until:
            pass

    world.step(frames=24)
    (warning,) = [each.message for each in caplog.records if each.levelno == logging.WARNING]
    assert re.fullmatch(r"mods/heavy: warning: it keeps frames slow: it takes \d+% .*\[mod heavy\]", warning)


def test_a_mod_prints_within_an_allowance_and_the_game_as_it_likes(project, caplog):
    flood = "local line = ('x'):rep(1e6) function M.Update() for _ = 1, 5 do print({}, line) end end"
    project.script("a", flood.format("'game'"))
    script_mod(project, flood.format("'mod'"))
    project.start({"A": "a"}).step(frames=4)
    whose = [line.split()[0] for line in project.printed()]
    assert (whose.count("game"), whose.count("mod")) == (20, 8)
    assert "prints past its limit" in caplog.text


def test_a_mods_errors_do_not_crowd_the_games_out_of_the_log(project, caplog):
    project.script("a", "function M.LateUpdate() error('mine') end")
    script_mod(project, """
        function M.Update(self)
          for i = 1, 6000 do self.behavior:StartTask(function() error("scripts/a.lua:" .. i .. ": forged", 0) end) end
        end
    """)  # fmt: skip
    project.start({"A": "a"}, limits=venus.Limits(faults=10**6, time=20)).step()
    assert "mine" in caplog.text
    assert len(caplog.records) < 300


def test_a_mods_scene_loads_wait_their_turn_and_yield_to_the_games(project):
    for name in ("theirs", "ours"):
        project.write(f"scenes/{name}.yaml", "objects: []")
    project.script("a", "function M.Update() Scene.Load('ours') end")
    script_mod(project, "Script.Order(1) function M.Update() Scene.Load('game:theirs') end")
    world, loaded = project.start({"A": "a"}), []
    world.subscribe("venus:scene_loaded", loaded.append)
    world.step(frames=100)
    assert loaded == ["ours"] + ["theirs"] * 5
    assert world.usage()["extra"].loads == 5
