"""behavior:StartTask, and the waits."""

import pytest

import venus


def start(game, task, after="", **options):
    game.script("a", f"function M.OnCreate(self) self.task = self.behavior:StartTask({task}) {after} end")
    return game.start({"A": "a"}, **options)


def run(game, task, frames, after=""):
    world = start(game, task, after)
    world.step(frames=frames)
    assert world.errors == []
    return [line.replace("\t", " ") for line in game.printed()]


def test_each_wait(game):
    task = """function(self, a, b, c)
      print(a, b, c) Task.Wait() print(Time.FrameCount())
      print(pcall(function() Task.Wait(0.5) error("caught", 0) end)) print(Time.FrameCount())
      print(Task.WaitUntil(function(s) return s == self and "now" end), Time.FrameCount())
      Task.WaitUntil(function() return Time.FrameCount() == 40 end) print(Time.FrameCount())
      self.behavior:After(0, function() Events.Emit("go", 1, nil, 3) print("emitted") end)
      print(Task.WaitForEvent("go"))
    end, 1, nil, 3"""
    expected = ["1 nil 3", "started", "1", "false caught", "31", "now 31", "40", "1 nil 3", "emitted"]
    assert run(game, task, 50, "print('started')") == expected


def test_a_task_that_waits_again_hears_each_event_once(game):
    task = "function() while true do print(Task.WaitForEvent('e')) end end"
    assert run(game, task, 1, "Events.Emit('e', 1) Events.Send(self.object, 'e', 2)") == ["1", "2"]


@pytest.mark.parametrize("end", ["self.task:Cancel()", "self.behavior:CancelAll()", "self.object:Destroy()"])
@pytest.mark.parametrize("wait", ["Wait()", "WaitUntil(next)"])
def test_a_task_that_ends_itself_runs_on_to_its_next_wait(project, end, wait):
    assert run(project, f"function(self) Task.Wait() {end} print('on') Task.{wait} print('no') end", 4) == ["on"]


def test_a_task_rests_with_its_behavior(game):
    task = "function(self) self.behavior:SetEnabled(false) Task.Wait(0.05) print(Time.FrameCount()) end"
    world = start(game, task)
    world.step(frames=10)
    world.find("A").behavior("a").enabled = True
    world.step(frames=10)
    assert game.printed() == ["13"]


def test_a_task_of_a_behavior_that_has_not_started_waits_for_it(game):
    game.script("b", "function M.OnCreate() print('created') end")
    task = """function()
      local o = GameObject.Create("B") o:SetActive(false)
      Behavior.Attach(o, "b"):StartTask(function(_, word) print(word) end, "task")
      Task.Wait(0.1) o:SetActive(true)
    end"""
    assert run(game, task, 10) == ["created", "task"]


def test_coroutines_work_in_and_around_a_task(game):
    task = """function(self)
      local numbers = coroutine.wrap(function()
        self.behavior:StartTask(function() Task.Wait() print("inner") end)
        coroutine.yield(1) coroutine.yield(2)
      end)
      print(numbers(), coroutine.running(), coroutine.isyieldable()) Task.Wait() print(numbers())
    end"""
    assert run(game, task, 2) == ["1 nil false", "2", "inner"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("coroutine.yield()", "a task waits with Task.Wait()"),
        ("coroutine.wrap(function() Task.Wait() end)()", "coroutine of its own"),
        ("('x'):gsub('.', function() Task.Wait() end)", "a library calls"),
        ("table.sort({ 1, 2 }, function() Task.Wait() end)", "a library calls"),
        ("self.behavior:Subscribe('e', function() Task.Wait() end) Events.Emit('e')", "StartTask"),
        ("self.behavior:Subscribe('e', function() coroutine.yield() end) Events.Emit('e')", "a callback cannot yield"),
        ("Task.Wait(0/0)", "Task.Wait: argument 1 must be finite"),
        ("Task:Wait(1)", 'call it with "."'),
        ("Task.WaitUntil(true)", "must be a function"),
        ("error({ message = 'a table' })", "a table"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("local function f() self.behavior:StartTask(f) end f()", "depth limit"),
    ],
)
def test_mistakes(game, code, message):
    world = start(game, f"function(self) Task.Wait();\n{code}\nend")
    world.step(frames=3)
    (error,) = world.errors
    assert error.line in (game.overflow_lines if message == "stack overflow" else (2,))
    assert message in error.message


def test_waiting_outside_a_task_points_to_start_task(project):
    assert "StartTask" in project.lua_error("Task.Wait(1)").message


def test_a_fault_has_the_tasks_traceback_and_spares_its_starter(game):
    world = start(game, "function()\nlocal function dig() error('rock') end\ndig()\nend", "print('on')")
    (error,) = world.errors
    assert str(error) == "scripts/a.lua:2: rock (in a task of /A)"
    assert error.traceback == ("at scripts/a.lua:2 in dig", "at scripts/a.lua:3 in a task")
    assert game.printed() == ["on"]


@pytest.mark.usefixtures("work_clock")
def test_a_stuck_task_halts_its_script(game):
    task = "function() Task.Wait()\nwhile true do pcall(function() while true do end end) end end"
    world = start(game, task, "self.behavior:Every(0, print)", limits=venus.Limits(time=0.1))
    world.step(frames=3)
    (error,) = world.errors
    assert (error.line, error.callback, "time limit" in error.message, game.printed()) == (2, "a task", True, [])


def test_an_interrupt_ends_the_task_and_the_world_goes_on(game):
    game.script(
        "a",
        """function M.OnCreate(self)
          self.behavior:StartTask(function() Task.Wait() pcall(Stop) print("swallowed") end)
          self.behavior:After(0, function() print("later") end)
        end""",
    )
    world = game.world()

    @world.expose("Stop")
    def stop():
        raise KeyboardInterrupt

    world.create("A").attach("a")
    with pytest.raises(KeyboardInterrupt):
        world.step()
    world.step()
    assert (game.printed(), world.errors) == (["later"], [])


def test_the_trace_names_each_service(project, capsys):
    after = "self.behavior:After(0, function() Events.Emit('e') end) self.behavior:Subscribe('e', type)"
    start(project, "function() Task.Wait() end", after, trace=True).step()
    fired = [line.split(": ")[1].split(" of ")[0] for line in capsys.readouterr().err.splitlines()]
    assert fired == ["OnCreate", "a task", "a task", "an After timer", 'event "e", heard by 1', 'the "e" listener']
