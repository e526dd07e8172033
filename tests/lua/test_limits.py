"""Scripts that run away, each in a child process that is capped in time and, on POSIX, in memory."""

import json
import os
import signal
import subprocess
import sys

import pytest
from system_rig import posix

import venus

# It keeps state at file scope and on self, makes garbage, and says at teardown that all of it is intact.
WITNESS = """
    local kept = {}
    for i = 1, 5000 do kept[i] = {i} end
    function M.Update(self) self.frames = (self.frames or 0) + 1; for i = 1, 500 do self.junk = {i} end end
    function M.OnDestroy(self) print("witness", self.frames == Time.FrameCount(), #kept) end
"""
SPIN = "local function spin() while true do end end "


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def run(project, limits, frames=5, extra=(), **scripts):
    """Runs an object for each script, named like it, between two witnesses. `extra` ones are only written."""
    project.write("venus.yaml", json.dumps({"limits": limits}))
    for name, body in {**scripts, **dict(extra), "before": WITNESS, "after": WITNESS}.items():
        project.script(name, body)
    names = ("before", *scripts, "after")
    objects = [{"name": name, "components": [{"type": "script", "script": name}]} for name in names]
    scene = project.write("scenes/main.yaml", json.dumps({"objects": objects}))
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    capped = cap if os.name == "posix" else None
    done = project.venus("run", scene, "--frames", frames, timeout=40, preexec_fn=capped, env=environment)
    assert done.stdout.splitlines().count("witness\ttrue\t5000") == 2, done.stderr
    assert "before.lua" not in done.stderr and "after.lua" not in done.stderr
    return done


def halted(done):
    return [line.split(", so scripts/")[1].split(".lua")[0] for line in done.stderr.splitlines() if ", so " in line]


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize(
    "body",
    [
        "self.t = {} while true do self.t[#self.t + 1] = ('x'):rep(1000) .. #self.t end",
        "local t = {} while true do t[#t + 1] = {} end",
        "local s = 'x' while true do s = s .. s end",
        "self.s = ('x'):rep(2^30)",
        "pcall(string.rep, 'x', 2^30) print('swallowed')",
        "coroutine.resume(coroutine.create(function() local s = 'x' while true do s = s .. s end end))",
        "hoard = hoard or {} for i = 1, 3e4 do hoard[#hoard + 1] = Vector3.one end",
        "for i = 1, 2e4 do kept = {next = kept} end",
        "for i = 1, 2e4 do local before = kept; kept = function() return before end end",
        "math.kept = math.kept or {} math.kept[#math.kept + 1] = ('x'):rep(2^20) .. Time.FrameCount()",
        "setmetatable(self, {getmetatable(self), ('x'):rep(2^20) .. Time.FrameCount()})",
        "local t = {} for i = 1, 2^17 do t[i] = i end for i = 1, 2^17 do t[i] = nil end kept = {kept, t}",
        "kept = kept or coroutine.wrap(function() local t = {} while true do"
        " for i = 1, 2e4 do t[#t + 1] = {} end coroutine.yield() end end) kept()",
        "for i = 1, 500 do local c = coroutine.create(coroutine.yield) kept = {kept, c} end"
        " for i = 1, 2000 do local c = coroutine.wrap(function() coroutine.yield() end) c() kept = {kept, c} end",
        "local s = ('x'):rep(2^20) .. Time.FrameCount() kept = {kept, coroutine.create(function() return s end)}",
        "local c = coroutine.wrap(function(...) coroutine.yield() end) c(('x'):rep(2^20) .. math.random())"
        " kept = {kept, c}",
        "local function f(n) if n == 0 then coroutine.yield() else f(n - 1) end end"
        " for i = 1, 5 do local c = coroutine.wrap(f) c(9000) kept = {kept, c} end",
        "local s = ('x'):rep(4e6) local t = {s .. 1, s .. 2, s .. 3, s .. 4, s .. 5, s .. 6, s .. 7, s .. 8, s .. 9,"
        " s .. 10, s .. 11, s .. 12, GameObject.Create('x'):GetPath()}",
    ],
)
def test_a_memory_hog_is_halted_alone(project, body):
    done = run(project, {"memory": 16, "time": 20}, 40, hog=f"local kept function M.Update(self) {body} end")
    assert (done.returncode, halted(done)) == (1, ["hog"])
    assert "scripts/hog.lua:1: ran past the memory limit of 16 MB" in done.stderr
    assert "swallowed" not in done.stdout


@pytest.mark.slow
def test_the_holder_is_blamed_and_not_the_one_that_tips_the_heap_over(project):
    done = run(
        project,
        {"memory": 16},
        holder="function M.OnCreate(self) self.t = {} for i = 1, 11 do self.t[i] = ('x'):rep(2^20) .. i end end",
        small="""
            function M.Update(self) self[#self + 1] = ("y"):rep(1.4e6) .. #self end
            function M.OnDestroy(self) print(#self) end
        """,
    )
    assert halted(done) == ["holder"] and "5" in done.stdout.splitlines()


@pytest.mark.slow
def test_each_of_several_hogs_is_halted_and_its_memory_can_be_used_again(project):
    hog = "local t = {} function M.Update() t[#t + 1] = ('x'):rep(2^20) .. math.random() end"
    late = """
        function M.Update(self)
          if Time.FrameCount() == 39 then for i = 1, 10 do self[i] = ("z"):rep(2^20) .. i end end
        end
    """
    assert sorted(halted(run(project, {"memory": 16}, 40, a=hog, b=hog, c=hog, late=late))) == ["a", "b", "c"]


@pytest.mark.slow
def test_a_hog_is_freed_though_another_script_keeps_its_function_and_its_self(project):
    done = run(
        project,
        {"memory": 16},
        40,
        hog="""
            local t = {}
            function M.OnCreate(self) local mine = {} self.add = function(s) mine[#mine + 1] = s end end
            function M.Update(self) self.add(("x"):rep(2^20) .. Time.FrameCount()) end
        """,
        fan="""
            function M.OnCreate(self)
              self.idol = Behavior.Get(GameObject.Find("hog"), "hog"):GetSelf()
              self.add = self.idol.add
            end
            function M.Update(self)
              if Time.FrameCount() == 39 then for i = 1, 8 do self[i] = ("z"):rep(2^20) .. i end end
            end
            function M.OnDestroy(self) print(pcall(self.add, "x")) end
        """,
    )
    assert halted(done) == ["hog"]
    assert "false\tscripts/hog.lua:2: scripts/hog.lua is halted" in done.stdout


@pytest.mark.slow
def test_a_script_whose_instances_fill_the_heap_is_halted(project):
    done = run(
        project,
        {"memory": 8},
        20,
        {"idle": ""},
        spawner="function M.Update(self) for i = 1, 2000 do Behavior.Attach(self.object, 'idle') end end",
    )
    assert halted(done) == ["idle"]


@pytest.mark.slow
def test_garbage_is_not_counted(project):
    body = """
        local kept = {}
        for i = 1, 40 do kept[i] = ("x"):rep(2^20) .. i end
        function M.Update(self) for i = 1, 1000 do self.junk = ("y"):rep(100000) .. i .. #kept end end
    """
    assert run(project, {"memory": 64, "time": 20}, litterer=body).returncode == 0


@pytest.mark.slow
def test_params_past_the_memory_limit_halt_their_script(project):
    project.write("venus.yaml", "limits: {memory: 4}")
    project.script("a", "function M.OnCreate() print('ran') end")
    rows = "".join(f", r{n}: &r{n} [{', '.join([f'*r{n - 1}'] * 8)}]" for n in range(1, 7))
    entry = f"{{type: script, script: a, params: {{r0: &r0 []{rows}}}}}"
    done = project.venus("run", project.write("s.yaml", f"objects: [{{components: [{entry}]}}]"))
    assert (done.returncode, done.stdout, halted(done)) == (1, "", ["a"])


WAKE = "function M.Update() local o = GameObject.Find('inner') o:SetActive(false) o:SetActive(true) "


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize(
    ("outer", "inner", "culprit"),
    [
        (WAKE + "print('on') end", SPIN + "M.OnDisable = spin", "inner"),
        (WAKE + "while true do o:SetActive(not o:IsActive()) end end", "function M.OnDisable() end", "outer"),
        (
            WAKE + "while true do o:SetActive(not o:IsActive()) end end",
            "function M.OnDisable(self) for i = 1, 1e5 do self.x = math.sin(i) end end",
            "outer",
        ),
        (
            "function M.Update() pcall(Behavior.Get(GameObject.Find('inner'), 'inner'):GetSelf().spin) end",
            SPIN + "function M.OnCreate(self) self.spin = spin end",
            "outer",
        ),
        ("function M.Update() pcall(require, 'stuck') end", "", "outer"),
        ("function M.Update(self) Behavior.Attach(self.object, 'stuck') print('on') end", "", "stuck"),
    ],
)
@pytest.mark.usefixtures("work_clock")
def test_the_callback_that_used_the_time_is_the_one_halted(project, outer, inner, culprit):
    done = run(project, {"time": 0.2}, extra={"stuck": "while true do end"}, inner=inner, outer=outer)
    assert halted(done) == [culprit] and "time limit of 0.2 s" in done.stderr
    assert done.stdout.count("on\n") == (0 if culprit == "outer" else 5)


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize(
    "body",
    [
        "local s, n = ('x'):rep(2e7), 0 " + "n = #s:upper():lower() " * 20_000,
        "local function f() pcall(f) while true do pcall(f) end end f()",
        "local function f() Behavior.Attach(GameObject.Create('x'), 'twice') end f()",
        "while true do GameObject.Create('x', self.object) end",
        "while true do pcall(GameObject.Find, ('a/../'):rep(1e7)) end",
        "while true do Behavior.Get(self.object, 'missing' .. math.random()) end",
        "local t = {} for i = 1, 50 do t = {t, t} end while true do pcall(Light.Attach, self.object, t) end",
    ],
    ids=["straight", "brim", "fork", "create", "find", "lookup", "copy"],
)
@pytest.mark.usefixtures("work_clock")
def test_time_is_limited_however_it_is_spent(project, body):
    twice = "function M.OnCreate(self) for i = 1, 2 do pcall(Behavior.Attach, self.object, 'twice') end end"
    done = run(project, {"time": 0.2}, 1, {"twice": twice}, slow=f"function M.Update(self) {body} end")
    assert halted(done) in (["slow"], ["slow", "twice"], ["twice"])


@pytest.mark.slow
@pytest.mark.usefixtures("work_clock")
def test_instances_that_are_slow_together_are_halted(project):
    done = run(
        project,
        {"phase_time": 0.3},
        3,
        {"slow": "function M.Update(self) for i = 1, 1e6 do self.x = math.sin(i) end end"},
        maker="function M.OnCreate(self) for i = 1, 5000 do Behavior.Attach(self.object, 'slow') end end",
    )
    assert halted(done) == ["slow"] and "scripts/slow.lua:1: its instances ran past the phase time" in done.stderr


@pytest.mark.slow
@pytest.mark.usefixtures("work_clock")
def test_a_teardown_that_never_ends_is_halted(project):
    phoenix = """
        function M.OnEnable(self) if Time.FrameCount() > 0 then self.object:Destroy() end end
        function M.Update(self) self.object:Destroy() end
        function M.OnDestroy() Behavior.Attach(GameObject.Create("x"), "phoenix") end
    """
    assert halted(run(project, {"phase_time": 0.3}, phoenix=phoenix)) == ["phoenix"]


@pytest.mark.slow
def test_a_script_that_respawns_at_teardown_lets_the_world_close(project):
    phoenix = "function M.OnDestroy() Behavior.Attach(GameObject.Create('x'), 'phoenix') end"
    assert run(project, {}, phoenix=phoenix).returncode == 0


@pytest.mark.slow
def test_a_script_at_the_end_of_its_stack_harms_no_other(project):
    deep = """
        local function f(target)
          pcall(f, target)
          pcall(target.SetActive, target, not target:IsActive())
          pcall(target.GetPath, target)
          pcall(print)
        end
        function M.Update() f(GameObject.Find("victim")) end
    """
    victim = """
        local function sum(n) return n > 0 and n + sum(n - 1) or 0 end
        function M.OnEnable(self) assert(not self.on and sum(100)) self.on = true end
        function M.OnDisable(self) assert(self.on) self.on = false end
    """
    assert run(project, {"time": 20}, 1, victim=victim, deep=deep).returncode == 0


@pytest.mark.slow
@pytest.mark.thorough
@pytest.mark.parametrize(
    ("limits", "body", "words"),
    [
        ({"depth": 10}, "local function f() coroutine.wrap(f)() end f()", "depth limit of 10"),
        ({"depth": 200}, "Behavior.Attach(GameObject.Create('x'), 'bad')", "depth limit of 200"),
        ({"objects": 50}, "while true do GameObject.Create('x') end", "limit of 50 objects"),
        (
            {"hierarchy_depth": 5},
            "local o while true do o = GameObject.Create('x', o) end",
            "hierarchy depth limit of 5",
        ),
        ({}, "self.object:SetName(('x'):rep(1e6))", "limit of 1,024 characters"),
        ({}, "for i = 1, 100 do self.object:AddTag('t' .. i) end", "limit of 64 tags"),
        ({"host_memory": 1}, "while true do GameObject.Create(('x'):rep(1000)) end", "host_memory limit of 1 MB"),
        (
            {"host_memory": 1},
            "while true do Mesh.Attach(GameObject.Create('x')):SetModel(('x'):rep(1000)) end",
            "host_memory limit of 1 MB",
        ),
        ({"faults": 1}, "error('once')", "parked"),
    ],
)
def test_other_limits_give_an_ordinary_error(project, limits, body, words):
    done = run(project, limits, bad=f"function M.OnCreate(self)\n{body} end")
    assert done.returncode == 1 and halted(done) == []
    assert "scripts/bad.lua:2: " in done.stderr and words in done.stderr


@pytest.mark.slow
def test_the_host_memory_limit_counts_only_what_is_held(project):
    churn = """
        function M.Update(self)
          for i = 1, 100 do
            local o, text = GameObject.Create("x"), ("x"):rep(1000)
            o:SetName(text) o:AddTag(text) o:RemoveTag(text) o:AddTag(text)
            Mesh.Attach(o, {model = text}):SetModel(text) Mesh.Detach(o) Mesh.Attach(o, {model = text})
            o:Destroy()
          end
        end
    """
    assert run(project, {"host_memory": 1}, 30, churn=churn).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "body", ["while true do end", "while true do pcall(spin) end", "while true do GameObject.Find('A') end", ""]
)
@posix("signals between processes")
def test_ctrl_c_ends_a_run_with_teardown(project, body):
    project.script(
        "a",
        f"""{SPIN}
        function M.Update() if Time.FrameCount() == 1 then print("ready") end {body} end
        function M.OnDestroy() print("torn down") end
        """,
    )
    scene = project.write("s.yaml", "objects: [{name: A, components: [{type: script, script: a}]}]")
    command = [sys.executable, "-u", "-m", "venus", "run", scene, "--time-limit", "1000", "--frames", "1000000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "ready\n"
            child.send_signal(signal.SIGINT)
            out, err = child.communicate(timeout=20)
        finally:
            child.kill()
    assert (child.returncode, out, err) == (130, "torn down\n", "interrupted\n")


@pytest.mark.slow
@posix("signals between processes")
def test_ctrl_c_reaches_a_host_whose_world_goes_on(project):
    project.script("a", "function M.Update(self) self.n = Frame() while self.n == 1 do pcall(next) end end")
    host = """if True:
        import os, signal, threading, venus
        world = venus.World(limits=venus.Limits(time=1000, phase_time=1000))
        @world.expose("Frame")
        def frame():
            if world.frame == 1:
                threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            return world.frame
        behavior = world.create("A").attach("a")
        try:
            world.step()
        except KeyboardInterrupt:
            world.step()
            print(behavior.state["n"], world.errors)
    """
    done = subprocess.run([sys.executable, "-c", host], cwd=project.root, capture_output=True, text=True, timeout=30)
    assert done.stdout == "2 []\n", done.stderr


def test_garbage_is_collected_as_the_frames_go_by(project):
    """No frame doubles the heap, so all of it is left to the collection between phases."""
    project.script(
        "a",
        """local held, watched = ("x"):rep(4e6), setmetatable({}, { __mode = "k" })
        function M.Update(self)
          watched[{ held, ("y"):rep(4e5) .. Time.FrameCount() }], self.alive = true, 0
          for _ in pairs(watched) do self.alive = self.alive + 1 end
        end""",
    )
    world = project.world()
    state = world.create("A").attach("a").state
    world.step(frames=200)
    assert (world.errors, state["alive"] < 30) == ([], True)


def test_the_engines_own_code_takes_nothing_of_the_memory_limit(game):
    game.script("a", "function M.OnCreate(self) for i = 1, 32 do self[i] = ('x'):rep(1e5) .. i end end")
    world = game.start({"A": "a"}, limits=venus.Limits(memory=4))
    world.step(frames=3)
    assert world.errors == []
