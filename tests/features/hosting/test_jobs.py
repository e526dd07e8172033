"""Exposed functions that run on worker threads."""

import subprocess
import sys
import threading
import time

import pytest
from waiting_rig import finish_jobs, step_until

import venus

ASK = """
    function M.OnCreate(self)
      self.handle = self.behavior:Request(self.job or "Job", self.arguments, function(_, result, failure)
        print(result, failure)
      end)
    end
    function M.OnPointerClick(self) self.handle:Cancel() end
"""


@pytest.fixture
def world(game):
    game.script("ask", ASK)
    return game.world()


@pytest.fixture
def gate():
    gate = threading.Event()
    yield gate
    gate.set()


def test_the_answer_comes_at_the_start_of_a_later_frame(game, world):
    world.expose("Job", job=True)(lambda *given: f"{given} {threading.current_thread().name} {world.caller.script}")
    game.script("b", "function M.FixedUpdate() print('step') end")
    world.create("B").attach("b")
    world.create("A").attach("ask", {"arguments": [1, None, "x"]})
    finish_jobs()
    assert game.printed() == []
    world.step(frames=2)
    assert game.printed() == ["(1, None, 'x') venus-job ask\tnil", "step", "step"]


@pytest.mark.parametrize(
    ("job", "error"),
    [
        (lambda: 1 / 0, "ZeroDivisionError: division by zero"),
        (lambda: sys.exit(3), "SystemExit: 3"),
        (lambda: object(), "a Python object cannot be passed to Lua"),
        (lambda: "x" * (17 << 20), "the result is over the limit of 16 MB"),
    ],
)
def test_a_failure_arrives_as_the_error(game, world, job, error):
    world.expose("Job", job=True)(job)
    world.create("A").attach("ask")
    finish_jobs()
    world.step()
    assert (game.printed(), world.errors) == ([f"nil\t{error}"], [])


@pytest.mark.parametrize("ends_before_the_frame", [False, True])
def test_a_timeout_arrives_once(game, world, gate, ends_before_the_frame):
    world.expose("Job", job=True, timeout=0.01)(gate.wait)
    world.create("A").attach("ask")
    time.sleep(0.02)
    if not ends_before_the_frame:
        world.step()
    gate.set()
    finish_jobs()
    world.step()
    assert game.printed() == ["nil\tTimeoutError: the job timed out after 0.01 s"]


@pytest.mark.parametrize(
    "end",
    [
        lambda world, asker: asker.destroy(),
        lambda world, asker: asker.behavior("ask").destroy(),
        lambda world, asker: asker.fire("OnPointerClick", "mouse"),
    ],
    ids=["object", "behavior", "cancel"],
)
def test_nothing_is_delivered_after(game, world, end):
    world.expose("Job", job=True)(lambda: 1)
    asker = world.create("A")
    asker.attach("ask")
    finish_jobs()
    end(world, asker)
    world.step(frames=2)
    assert (game.printed(), world.errors) == ([], [])


@pytest.mark.parametrize(("how", "answer"), [("reload", "1\tnil"), ("restore", "nil\tcancelled")])
def test_a_request_outlasts_a_reload_and_is_cancelled_by_a_restore(game, world, how, answer):
    world.expose("Job", job=True)(lambda: 1)
    world.create("A").attach("ask")
    finish_jobs()
    world.save(game.root / "a.save")
    world.reload("ask") if how == "reload" else world.restore(game.root / "a.save")
    world.step(frames=2)
    assert (game.printed(), world.errors) == ([answer], [])


def test_the_answer_waits_while_the_behavior_is_off(game, world):
    world.expose("Job", job=True)(lambda: 1)
    behavior = world.create("A").attach("ask")
    behavior.enabled = False
    finish_jobs()
    world.step(frames=3)
    assert game.printed() == []
    behavior.enabled = True
    world.step(frames=2)
    assert game.printed() == ["1\tnil"]


def test_a_script_has_32_outstanding_and_a_hung_job_holds_up_no_other(game, world, gate):
    world.expose("Job", job=True)(gate.wait)
    world.expose("Quick", job=True)(lambda: "quick")
    askers = [world.create("A") for _ in range(33)]
    for asker in askers:
        asker.attach("ask")
    (error,) = world.errors
    assert (error.line, error.message) == (
        2,
        "Request: scripts/ask.lua has 32 requests outstanding, which is the limit",
    )
    askers[0].destroy()
    world.create("B").attach("ask", {"job": "Quick"})
    assert step_until(world, game.printed) == ["quick\tnil"]


def test_requesting_and_cancelling_without_end_is_stopped_and_holds_up_no_other_script(game, world, gate):
    started = []
    world.expose("Job", job=True)(lambda: (started.append(1), gate.wait()))
    game.script("a", "function M.OnCreate(s) for _ = 1, 500 do s.behavior:Request('Job', {}, print):Cancel() end end")
    world.create("A").attach("a")
    world.create("B").attach("ask")
    gate.set()
    finish_jobs()
    world.step()
    assert ["64 jobs running" in error.message and error.script for error in world.errors] == ["scripts/a.lua"]
    assert (len(started), len(game.printed())) == (65, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("b:Request('Net.Fech', {}, print)", 'Request: the host has no job "Net.Fech"; did you mean "Net.Fetch"?'),
        ("b:Request('Net.Now', {}, print)", "Request: Net.Now is not a job; call it as Net.Now(...)"),
        ("b:Request('Net.Fetch', {'x'}, print)", "Request: argument 1 (page) must be a whole number, got a string"),
        ("b:Request('Net.Fetch', {page = 1}, print)", "Request: argument 2 must be a list"),
        ("b:Request('Net.Fetch', 1, print)", "Request: argument 2 must be a list of arguments, got a number"),
        ("b:Request('Net.Fetch', {print}, print)", "Request: a function cannot be passed to the host"),
        ("Net.Fetch(1)", 'Net.Fetch: it is a job, so ask for it with self.behavior:Request("Net.Fetch"'),
    ],
)
def test_mistakes(game, world, call, message):
    def fetch(page: int): ...

    world.expose("Net.Fetch", job=True)(fetch)
    world.expose("Net.Now")(time.time)
    game.script("a", f"function M.OnCreate(self) local b = self.behavior\n{call} end")
    world.create("A").attach("a")
    (error,) = world.errors
    assert error.line == 2 and error.message.startswith(message)


def test_an_error_in_the_answer_is_the_behaviors_fault(game, world):
    world.expose("Job", job=True)(lambda: 1)
    game.script("a", "function M.OnCreate(self) self.behavior:Request('Job', nil, function()\nerror('no') end) end")
    world.create("A").attach("a")
    finish_jobs()
    world.step()
    assert list(map(str, world.errors)) == ['scripts/a.lua:2: no (in the answer of "Job" of /A)']


def test_an_answer_past_the_memory_limit_costs_only_its_script(game):
    game.script("ask", "function M.OnCreate(s) s.behavior:Request('Job', {}, function(s, all) s.all = all end) end")
    game.script("b", "function M.Update() print('alive') end")
    world = game.world(limits=venus.Limits(memory=4))
    world.expose("Job", job=True)(lambda: "x" * (15 << 20))
    world.create("A").attach("ask"), world.create("B").attach("b")
    finish_jobs()
    world.step()
    assert ["memory limit" in error.message and error.script for error in world.errors] == ["scripts/ask.lua"]
    assert game.printed() == ["alive"]


@pytest.mark.parametrize("options", [{"timeout": 1}, {"job": True, "timeout": 0}])
def test_a_timeout_needs_a_job_and_a_length(project, options):
    with pytest.raises(ValueError, match="a timeout is a positive number"):
        project.world().expose("F", **options)(print)


@pytest.mark.slow
def test_a_job_that_hangs_does_not_keep_the_process(project):
    project.script("ask", ASK)
    program = """if True:
        import threading, venus
        world, begun = venus.World(), threading.Event()
        world.expose("Job", job=True)(lambda: (begun.set(), threading.Event().wait()))
        world.create("A").attach("ask")
        begun.wait()
    """
    done = subprocess.run([sys.executable, "-c", program], cwd=project.root, timeout=60, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
