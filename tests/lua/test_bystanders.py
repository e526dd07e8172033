"""A script that runs away, or a run that is interrupted, costs no other script anything."""

import os
import signal
import subprocess
import sys
import time

import pytest
from system_rig import posix
from test_limits import halted, run

from venus._vm.timesheet import Verdict
from venus._vm.watchdog import Watchdog

MEMORY = {"memory": 16, "time": 20}
GROW = "t[#t + 1] = ('x'):rep(2^17) .. #t"
LITTER = "for j = 1, 300 do junk = ('y'):rep(2000) .. j end"


def holder(megabytes):
    return f"function M.OnCreate(self) for i = 1, {megabytes} do self[i] = ('b'):rep(2^20) .. i end end"


@pytest.mark.slow
@pytest.mark.parametrize(
    "hog",
    [
        f"function M.OnCreate() local t = {{}} while true do {GROW} coroutine.wrap(function() {LITTER} end)() end end",
        "function M.OnCreate() local function f(n) local s = ('x'):rep(2e4) .. n return f(n + 1) + #s end f(1) end",
    ],
    ids=["under a coroutine", "far down the stack"],
)
def test_locals_out_of_sight_are_charged_to_their_script(project, hog):
    starter = "function M.OnCreate(self) Behavior.Attach(self.object, 'hog') end"
    done = run(project, MEMORY, extra={"hog": hog}, a=holder(4), b=holder(4).replace("'b'", "'c'"), starter=starter)
    assert halted(done) == ["hog"]


@pytest.mark.slow
def test_the_deep_levels_of_a_waiting_coroutine_are_charged_to_their_script(project):
    hog = """
        local function f(n)
          local s = ("x"):rep(2e4) .. n
          if n % 50 == 0 then coroutine.yield() end
          return f(n + 1) + #s
        end
        local resume = coroutine.wrap(f)
        function M.Update() resume(1) end
    """
    assert halted(run(project, MEMORY, 20, hog=hog, a=holder(5))) == ["hog"]


@pytest.mark.slow
def test_a_script_that_returns_a_module_s_table_is_not_charged_for_it(project):
    extra = {"base": "M.t = {} function M.Update() end"}
    filler = "function M.OnCreate() local t = require('base').t while true do " + GROW + " end end"
    assert halted(run(project, MEMORY, extra=extra, thin="M = require('base')", filler=filler))[0] == "base"


@pytest.mark.slow
def test_a_module_s_locals_are_not_charged_to_a_callback_that_it_sets_off(project):
    extra = {
        "maker": """
            function M.make(o)
              local t = {}
              for i = 1, 13 do t[i] = ("x"):rep(2^20) .. i end
              Behavior.Attach(o, "small")
              return #t
            end
        """,
        "small": holder(5),
    }
    done = run(project, MEMORY, extra=extra, hog="function M.Update(self) require('maker').make(self.object) end")
    assert halted(done) == ["hog"]


@pytest.mark.slow
def test_freeing_a_script_spares_the_module_whose_table_it_returned(project):
    done = run(
        project,
        MEMORY,
        20,
        {"base": "function M.Update(self) self[#self + 1] = ('x'):rep(2e6) .. #self end function M.help() end"},
        hog="M = require('base')",
        user="local base = require('base') function M.Update() base.help() end",
    )
    assert halted(done) == ["hog"] and "user.lua" not in done.stderr


@pytest.mark.slow
def test_a_callback_that_a_module_made_is_freed_with_its_script(project):
    factory = """
        M.made = setmetatable({}, {__mode = "v"})
        function M.make()
          local t = {}
          M.made[1] = t
          return function() t[#t + 1] = ("x"):rep(2e6) .. #t end
        end
    """
    watcher = "function M.OnDestroy() print('left:', #require('factory').made) end"
    done = run(project, MEMORY, 20, {"factory": factory}, hog="M.Update = require('factory').make()", watcher=watcher)
    assert halted(done) == ["hog"] and "left:\t0" in done.stdout


@pytest.mark.slow
def test_a_module_that_is_freed_while_it_loads_says_so(project):
    extra = {"hog": f"t = {{}} while true do {GROW} end"}
    done = run(project, MEMORY, extra=extra, user="function M.OnCreate() require('hog') end")
    assert "require: scripts/hog.lua is halted: it ran past the memory limit" in done.stderr


@pytest.mark.slow
def test_an_error_s_tostring_cannot_swallow_the_memory_limit(project):
    text = "function() local s = ('x'):rep(4e6) return " + " .. ".join("s" * 20) + " end"
    done = run(project, MEMORY, hog=f"function M.Update() error(setmetatable({{}}, {{__tostring = {text}}})) end")
    assert halted(done) == ["hog"]


@pytest.mark.slow
@pytest.mark.usefixtures("work_clock")
def test_a_halt_is_shown_after_any_number_of_errors_at_its_line(project):
    body = "function M.Update() local n = Time.FrameCount() while n == 15 do end error(n .. '!') end"
    assert halted(run(project, {"time": 0.2, "faults": 100}, 20, bad=body)) == ["bad"]


def start(project, *options, **scripts):
    for name, body in scripts.items():
        project.script(name, body)
    entries = ", ".join(f"{{components: [{{type: script, script: {name}}}]}}" for name in scripts)
    command = [sys.executable, "-u", "-m", "venus", "run", project.write("s.yaml", f"objects: [{entries}]"), *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "first",
    [
        "function M.OnDestroy() print('ready') while true do end end",
        "function M.Update() print('ready') require('long') while true do end end",
    ],
    ids=["in the last teardown", "in a long file"],
)
@posix("signals between processes")
def test_every_script_is_torn_down_after_ctrl_c(project, first):
    project.write("scripts/long.lua", b"local x\n" + b"x = x\n" * 500_000)
    with start(project, "--time-limit", "1000", a=first, b="function M.OnDestroy() print('torn down') end") as child:
        try:
            assert child.stdout.readline() == "ready\n"
            time.sleep(0.2)
            child.send_signal(signal.SIGINT)
            out, err = child.communicate(timeout=20)
        finally:
            child.kill()
    assert (child.returncode, out, err) == (130, "torn down\n", "interrupted\n")


@pytest.mark.slow
@posix("signals between processes")
def test_time_in_which_the_process_is_suspended_is_no_script_s(project):
    project.script("a", "function M.OnCreate() Suspend() end")
    host = """if True:
        import os, signal, time, venus
        with venus.World() as world:
            world.expose("Suspend")(lambda: (time.sleep(0.1), os.kill(os.getpid(), signal.SIGSTOP), time.sleep(0.1)))
            world.create("A").attach("a")
            print(world.errors)
    """
    with subprocess.Popen([sys.executable, "-c", host], cwd=project.root, stdout=subprocess.PIPE, text=True) as child:
        try:
            os.waitpid(child.pid, os.WUNTRACED)
            time.sleep(1.2)
            child.send_signal(signal.SIGCONT)
            assert child.communicate(timeout=20)[0] == "[]\n"
        finally:
            child.kill()


@pytest.mark.parametrize("body", ["M.Update = print M.a = { enter = tostring }", "M.a = { update = print }"])
def test_a_verdict_that_comes_when_its_script_has_no_instance_left(project, monkeypatch, body):
    project.script("late", body)
    project.script("other", "function M.LateUpdate() print('went on') end")
    world = project.load("objects: [{name: A, components: [{type: script, script: late, fsm: a}]}]")
    world.create("B").attach("other")
    world.find("A").destroy()
    start = Watchdog.start

    def start_with_a_verdict(watchdog):
        start(watchdog)
        watchdog._verdict = Verdict(1, "ran past the time limit")
        watchdog.raise_alarm()

    monkeypatch.setattr(Watchdog, "start", start_with_a_verdict)
    world.step()
    assert [error.message for error in world.errors] == ["ran past the time limit, so scripts/late.lua is halted"]
    assert project.printed() == ["went on"]
