"""Setting limits, and what a host sees of a halted script."""

import sys
from functools import partial

import pytest

import venus


@pytest.mark.parametrize(
    "wrong", [{"time": 0}, {"time": float("nan")}, {"memory": "1"}, {"depth": 1.5}, {"faults": True}]
)
def test_a_senseless_limit_is_refused(wrong):
    with pytest.raises(ValueError, match=f"the {next(iter(wrong))} limit must be"):
        venus.Limits(**wrong)


def test_mistakes_in_the_settings_are_located(project):
    project.write("venus.yaml", "limits:\n  tme: 1\n  memory: -1\n  depth: deep")
    with pytest.raises(venus.SceneError) as refused:
        project.world()
    assert [(problem.file, problem.line) for problem in refused.value.problems] == [
        ("venus.yaml", n) for n in (2, 3, 4)
    ]
    assert 'did you mean "time"' in str(refused.value)


def test_the_hosts_limits_replace_the_projects(project):
    project.write("venus.yaml", "limits: {objects: 1}")
    world = project.world(limits=venus.Limits(objects=2))
    world.create("A"), world.create("B")
    with pytest.raises(ValueError, match="limit of 2 objects"):
        world.create("C")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "value", "words"), [("--time-limit", 0.1, "of 0.1 s"), ("--memory-limit", 8, "of 8 MB")]
)
@pytest.mark.usefixtures("work_clock")
def test_a_flag_overrides_one_limit_of_the_project(project, flag, value, words):
    project.write("venus.yaml", "limits: {time: 50, memory: 400, objects: 1}")
    project.script(
        "a",
        """function M.OnCreate(self)
          print(pcall(GameObject.Create, "B"))
          for i = 1, 16 do self[i] = ("x"):rep(2^20) .. i end
          while true do end
        end""",
    )
    scene = project.write("s.yaml", "objects: [{components: [{type: script, script: a}]}]")
    done = project.venus("run", scene, flag, value)
    assert done.returncode == 1 and words in done.stderr and "limit of 1 objects" in done.stdout


def test_time_in_the_host_counts_but_is_not_interrupted(game, work_clock):
    game.script("a", "function M.Update(self)\nself.before = true\nHost.Nap()\nself.after = true end")
    world, finished = game.world(limits=venus.Limits(time=0.05)), []
    world.expose("Host.Nap")(lambda: finished.append(work_clock.sleep(0.3)))
    behavior = world.create("A").attach("a")
    world.step(frames=3)
    (error,) = world.errors
    assert (error.line, len(finished)) == (3, 1) and "time limit" in error.message
    assert "before" in behavior.state and "after" not in behavior.state


def test_time_between_frames_is_no_ones(game, work_clock):
    game.script("a", "function M.Update() for i = 1, 100 do end end")
    world = game.start({"A": "a"}, limits=venus.Limits(time=0.05, phase_time=0.05))
    for _ in range(2):
        world.step()
        work_clock.sleep(0.15)
    assert world.errors == []


def test_a_load_is_no_ones_time_though_the_watchdog_gets_no_turn_during_it(project, work_clock, request):
    project.script("a", "function M.Update(self) Nap() pcall(require, 'rows') Nap() self.done = true end")
    project.write("scripts/rows.yaml", "- {a: 1, b: [2, 3]}\n" * 40_000 + "- {")
    world = project.world(limits=venus.Limits(time=0.5))
    world.expose("Nap")(lambda: work_clock.sleep(0.02))
    behavior = world.create("A").attach("a")
    request.addfinalizer(partial(sys.setswitchinterval, sys.getswitchinterval()))
    sys.setswitchinterval(60)  # As on a busy machine, no other thread runs until this one waits.
    world.step()
    assert world.errors == [] and behavior.state["done"]


@pytest.mark.usefixtures("work_clock")
def test_none_of_a_halted_scripts_code_runs(game):
    game.script(
        "stuck",
        """
        function M.OnCreate(self) self.greet = function() print("hello") end end
        function M.Update() while true do end end
        function M.LateUpdate() print("late") end
        function M.OnDisable() print("disable") end
        function M.OnDestroy() print("destroy") end
        """,
    )
    game.script("caller", "function M.Update() Behavior.Get(GameObject.Find('A'), 'stuck'):GetSelf().greet() end")
    world = game.start({"A": "stuck", "B": "stuck", "C": "caller"}, limits=venus.Limits(time=0.05))
    world.step()
    world.close()
    halt, call = world.errors
    assert (halt.object, call.object) == ("/A", "/C") and "scripts/stuck.lua is halted" in call.message
    assert game.printed() == []


def test_a_memory_hogs_state_is_freed(game):
    game.script("hog", "function M.Update(self) self[#self + 1] = ('x'):rep(2^20) .. #self end")
    world = game.world(limits=venus.Limits(memory=8))
    behavior = world.create("A").attach("hog")
    world.step(frames=12)
    (error,) = world.errors
    assert (error.script, error.line) == ("scripts/hog.lua", 1) and "memory limit" in error.message
    assert dict(behavior.state) == {}
    assert world.create("B").attach("hog") is None


def test_a_value_from_the_host_may_be_past_the_memory_limit(game):
    game.script("a", "function M.Update(self) self.text = Host.Huge() end")
    world = game.world(limits=venus.Limits(memory=4))
    world.expose("Host.Huge")(lambda: "x" * 30_000_000)
    behavior = world.create("A").attach("a")
    with pytest.raises(ValueError, match="memory limit"):
        behavior.state["text"] = "y" * 30_000_000
    world.step(frames=2)
    (error,) = world.errors
    assert "memory limit" in error.message
