"""State machines that go wrong: mistakes, faults and limits."""

import pytest
from machine_rig import TRANSITION, menu, noisy, step

import venus


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("fsm:Request('opne')", 'Request: scripts/m.lua has no state "opne"; did you mean "open"?'),
        ("fsm:Reset('zzz')", 'Reset: scripts/m.lua has no state "zzz"; choose from idle, open'),
        ("UIFsm.Request(ui, 'opne')", 'UIFsm.Request: scripts/m.lua has no state "opne"; did you mean "open"?'),
        ("FSM.Attach(Behavior.Attach(ui, 'm'), 'idel')", 'did you mean "idle"?'),
        ("FixedUpdateFSM.Attach(self.behavior, 'idle')", "a state is a table in the script's table"),
        ("FSM.Attach(self.behavior, 'idle')", "is on a GameObject, so use FixedUpdateFSM.Attach"),
        ("FixedUpdateFSM.Attach(behavior, 'idle')", "is on a UIObject, so use FSM.Attach"),
        ("FSM.Attach(behavior, 'open')", "already has a state machine"),
        ("FSM.Attach(ui, 'open')", "argument 1 must be a Behavior, such as self.behavior, got a UIObject"),
        ("FSM.Get(self.object)", "got a GameObject, whose machine FixedUpdateFSM.Get gives"),
        ("UIFsm.GetState()", "argument 1 must be a UIObject, got nil"),
        ("UIFsm.Request(UIObject.Create('V'), 'open')", "the object has no state machine"),
        ("fsm:Request(1)", "Request: argument 1 must be a string, got a number"),
        ("fsm.Request('open')", 'call it with ":", not "."'),
        ("FSM:Request('open')", "get the FSM first"),
        ("for _ = 1, 1000 do fsm:Request('open') end\nfsm:Reset('open')", "Reset: the machine already has 1000"),
    ],
)
def test_a_mistake_is_an_error_at_the_callers_line(project, call, message):
    project.script("m", "M.idle, M.open = { enter = type }, { enter = type }")
    setup = "local ui = UIObject.Create('U') local behavior = Behavior.Attach(ui, 'm')"
    error = project.lua_error(f"{setup} local fsm = FSM.Attach(behavior, 'idle')\n{call}")
    assert (error.script, error.line) == ("scripts/a.lua", 2 + call.count("\n"))
    assert message in error.message


def test_an_unknown_state_in_a_scene_is_reported_there(project):
    project.script("m", "M.idle = { enter = print } function M.OnEnable(self) print(FSM.Get(self.object)) end")
    (error,) = project.load("ui:\n  - components:\n      - {type: script, script: m, fsm: idel}").errors
    assert (error.script, error.line, project.printed()) == ("scenes/main.yaml", 3, ["nil"])
    assert error.message == 'fsm: scripts/m.lua has no state "idel"; did you mean "idle"?'


@pytest.mark.parametrize(("hook", "label"), [("exit_a", "a.exit"), ("enter_b", "b.enter"), ("update_b", "b.update")])
def test_an_error_is_a_fault_and_the_transition_goes_on(game, hook, label):
    world = noisy(game, f"function M.enter_a(_, fsm) fsm:Request('b') end\nfunction M.{hook}() error('oops') end")
    assert step(game, world) == [*TRANSITION, "update_b"]
    assert [str(error) for error in world.errors] == [f"scripts/m.lua:2: oops (in {label} of /Menu)"]


def test_a_failing_update_parks_only_its_own_behavior(game):
    body = """
        function M.OnCreate(self) self.n = 0 FixedUpdateFSM.Attach(self.behavior, "walk") end
        M.walk = { update = function(self)
          self.n = self.n + 1
          if self.bad and self.n > 5 then error("oops") end
        end }
    """
    game.script("m", body)
    world = game.world()
    crowd = [world.create(f"O{index}").attach("m", {"bad": index == 150}) for index in range(200)]
    world.step(frames=20)
    assert [each.state["n"] for each in crowd] == [20] * 150 + [8] + [20] * 49
    assert not crowd[150].enabled
    assert [(each.callback, each.traceback) for each in world.errors] == 3 * [
        ("walk.update", ("at scripts/m.lua:4 in walk.update",))
    ]


def test_a_tail_call_is_blamed_on_the_state_functions_first_line(game):
    world = menu(game, "M.a = {}\nfunction M.a.update(_, fsm)\nreturn fsm:Request('zzz') end")
    world.step()
    assert [error.line for error in world.errors] == [2]


@pytest.mark.slow
@pytest.mark.parametrize("key", ["can_transition", "exit", "enter", "update"])
@pytest.mark.usefixtures("work_clock")
def test_a_state_function_that_never_returns_is_halted(game, key):
    state = "a" if key in ("can_transition", "exit") else "b"
    body = f"M.a = {{ enter = function(_, fsm) fsm:Request('b') end }} M.b = {{}}\nM.b.exit = type M.{state}.{key} ="
    spin = f" function(self) self.n = (self.n or 0) + 1 while self.n > {int(key == 'update')} do end end"
    world = menu(game, body + spin, limits=venus.Limits(time=0.1))
    world.step(frames=4)
    (error,) = world.errors
    assert (error.line, error.callback) == (2, f"{state}.{key}")
    assert "time limit" in error.message


@pytest.mark.parametrize(
    "hoard",
    [
        "update = function(_, _, data) data[#data + 1] = chunk() end",
        "update = function(_, fsm) kept[#kept + 1] = chunk() end",
        "update = function(_, fsm) for _ = 1, 40 do fsm:Request('a', chunk()) end end",
    ],
    ids=["data", "upvalue", "requests"],
)
def test_a_machines_data_is_its_scripts_memory_and_is_freed(project, hoard):
    chunk = "local kept = {} local function chunk() return ('x'):rep(2^20) .. math.random() end "
    project.script("hog", chunk + f"M.a = {{ {hoard} }}")
    late = "if Time.FrameCount() == 40 then for i = 1, 10 do self[i] = chunk() end print('room') end"
    project.script("late", chunk + f"function M.Update(self) {late} end")
    entries = "{type: script, script: hog, fsm: a}, {type: script, script: late}"
    world = project.load(f"ui: [{{components: [{entries}]}}]", limits=venus.Limits(memory=16, time=20))
    assert step(project, world, 42) == ["room"]
    assert [(each.script, "memory limit" in each.message) for each in world.errors] == [("scripts/hog.lua", True)]
