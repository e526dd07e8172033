"""State machines: states, requests and their place in the lifecycle."""

import sys

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from machine_rig import LIFECYCLE, NOISY, TRANSITION, menu, noisy, step
from paths import ROOT

import venus


def test_a_machine_from_start_to_teardown(game):
    world = noisy(game, LIFECYCLE + "function M.update_a(self, fsm) fsm:Request('b') end")
    assert game.printed() == ["OnCreate", "OnEnable", "enter_a"]
    assert step(game, world, 2) == ["update_a", "can_a b", "exit_a b", "enter_b a", "update_b"]
    world.close()
    assert game.printed() == ["OnDisable", "exit_b", "OnDestroy"]


def test_machines_tick_at_their_place_in_the_frame(game):
    game.script(
        "m",
        """
        for _, name in ipairs({ "FixedUpdate", "Update", "LateUpdate" }) do M[name] = function() print(name) end end
        M.a = { update = function(self, _, _, time, dt) print(self.object:GetName(), time * 60, dt * 60) end }
        """,
    )
    entry = "components: [{type: script, script: m, fsm: a}]"
    world = game.load(f"{{objects: [{{name: A, {entry}}}], ui: [{{name: U, {entry}}}]}}")
    assert step(game, world, dt=1 / 30) == [
        *("FixedUpdate", "A\t1\t1", "FixedUpdate", "A\t2\t1"),
        *("Update", "Update", "U\t2\t2", "LateUpdate", "LateUpdate"),
    ]


def test_fixed_time_does_not_drift(game):
    game.script("m", "M.a = { update = function(self, _, _, time) self.time = time end }")
    world = game.load("objects: [{name: A, components: [{type: script, script: m, fsm: a}]}]")
    world.step(frames=600)
    assert world.find("A").behavior("m").state["time"] == 10


def test_data_and_time_belong_to_one_stay_in_a_state(game):
    body = """
        M.a = {
          enter = function(_, _, data) data.n = (data.n or 0) + 1 end,
          update = function(_, fsm, data, time)
            print(data.n, time)
            if time == 2 then fsm:Reset("a") fsm:Request("b", false) end
          end,
          can_transition = function(_, _, data) print("asked", data) return 0 end,
          exit = function(_, _, data) print("exit", data.n) end,
        }
        M.b = { update = function(_, _, data, time) print(data, time) end }
    """
    expected = ["1\t1", "1\t2", "exit\t1", "asked\tfalse", "exit\t1", "false\t1", "false\t2"]
    assert step(game, menu(game, body), 4, dt=1) == expected


def test_requests_apply_in_order_and_later_ones_wait(game):
    hooks = """
        function M.enter_a(self, fsm) for _, to in ipairs({ "a", "b", "b", "c" }) do fsm:Request(to) end end
        function M.enter_b(self, fsm) fsm:Request("a") end
    """
    world = noisy(game, hooks)
    assert step(game, world) == ["can_a b", "exit_a b", "enter_b a", "can_b c", "exit_b c", "enter_c b", "update_c"]
    assert step(game, world) == ["can_c a", "exit_c a", "enter_a c", "update_a"]


@pytest.mark.parametrize("answer", ["return false", "return", "error('no')"])
def test_a_refusal_drops_a_request_but_not_a_reset(game, answer):
    hooks = f"function M.can_a() {answer} end function M.update_a(_, fsm) fsm:Request('b') fsm:Reset('c') end"
    assert step(game, noisy(game, hooks), 2) == ["update_a", "can_a b", "exit_a c", "enter_c a", "update_c"]


def test_states_are_captured_at_load_and_may_be_inherited(game):
    body = """
        local base = { update = function() print("inherited") end }
        setmetatable(M, { __index = { a = setmetatable({}, { __index = base }) } })
        M.__index, M.update, M.settings = M, print, { enter = 1 }
        M.strict = setmetatable({}, { __index = function() error("no such field") end })
        function M.OnCreate(self)
          base.update, M.late = nil, { enter = print }
          print(select(2, pcall(UIFsm.Request, self.object, "late")))
        end
    """
    world = menu(game, body)
    assert game.printed()[0].endswith('scripts/m.lua has no state "late"; choose from a')
    assert (step(game, world), world.errors) == (["inherited"], [])


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("OnCreate", ["OnCreate", "attached", "OnEnable", "enter_a"]),
        ("OnEnable", ["OnCreate", "OnEnable", "attached", "enter_a"]),
        ("Update", ["OnCreate", "OnEnable", "enter_a", "attached"]),
    ],
)
def test_attach_enters_once_on_enable_is_past(game, where, expected):
    attach = f"""
        local before = M.{where} or type
        function M.{where}(self) before(self) FSM.Attach(self.behavior, "a") print("attached") end
    """
    game.script("m", NOISY + LIFECYCLE + attach)
    world = game.world()
    world.create_ui("U").attach("m")
    world.step()
    assert game.printed() == [*expected, "update_a"]


def test_a_machine_attached_while_off_waits_and_never_exits_what_it_did_not_enter(game):
    game.script("m", NOISY)
    body = """
        for _, wake in ipairs({ false, true }) do
          local behavior = Behavior.Attach(self.object, "m")
          behavior:SetEnabled(false)
          print(FixedUpdateFSM.Attach(behavior, "b"):GetState())
          behavior:SetEnabled(wake)
          behavior:Destroy()
          print(FixedUpdateFSM.Attach(behavior, "b"))
        end
    """
    assert game.lua(body) == ["b", "nil", "b", "enter_b", "nil", "exit_b"]


def test_a_machine_rests_while_its_behavior_is_off(game):
    world = menu(game, "M.a = { update = function(_, _, _, time) print(time) end, enter = function() print('in') end }")
    assert step(game, world, 2, dt=1) == ["1", "2"]
    world.find("Menu").active = False
    assert step(game, world, 2, dt=1) == []
    world.find("Menu").active = True
    world.step(dt=1)
    assert game.printed() == ["3"]


@pytest.mark.parametrize("done", [1, 2, 3])
@pytest.mark.parametrize("stop", ["self.behavior:SetEnabled(false)", "self.object:SetActive(false)"])
def test_a_transition_that_is_switched_off_goes_on_later(game, stop, done):
    hook = TRANSITION[done - 1].split()[0]
    world = noisy(game, f"function M.enter_a(_, fsm) fsm:Request('b') end function M.{hook}(self) {stop} return 1 end")
    assert step(game, world, 3) == TRANSITION[:done]
    world.find("Menu").active = world.find("Menu").behavior("m").enabled = True
    world.step()
    assert game.printed() == [*TRANSITION[done:], "update_b"]


@pytest.mark.parametrize(("done", "last"), [(1, ["exit_a"]), (2, []), (3, ["exit_b"])])
@pytest.mark.parametrize("victim", ["behavior", "object"])
def test_a_transition_that_is_destroyed_leaves_no_state_open(game, victim, done, last):
    hook = f"function M.{TRANSITION[done - 1].split()[0]}(self) self.{victim}:Destroy() return 1 end"
    world = noisy(game, f"function M.enter_a(_, fsm) fsm:Request('b') fsm:Request('c') end {hook}")
    assert (step(game, world, 2), world.errors) == (TRANSITION[:done] + last, [])


def test_machines_tick_in_run_order_whenever_they_were_attached(game):
    body = """
        function M.OnMouseClick(self) FixedUpdateFSM.Attach(self.behavior, "a") end
        M.a = { update = function(self, _, _, time) print(self.object:GetName() .. time * 60) end }
    """
    game.script("late", body)
    game.script("early", "Script.Order(-1)" + body)
    world = game.start({"A": "late", "B": "late", "C": "late", "D": "late", "E": "early"})
    for name in "DBE":
        world.find(name).fire("OnMouseClick")
    assert step(game, world) == ["E1", "B1", "D1"]
    world.find("A").fire("OnMouseClick")
    world.find("B").active = False
    world.find("B").active = True
    assert step(game, world) == ["E2", "A1", "D2", "B2"]


def test_a_handle_is_one_value_and_goes_stale_for_good(game):
    game.script("m", NOISY)
    game.script(
        "user",
        """
        function M.Update(self)
          local fresh = FSM.Attach(Behavior.Attach(UIObject.Create("U"), "m"), "a")
          local old = self.old
          if old then
            old:Request("b") old:Reset("nonsense") UIFsm.Request(self.gone, "b")
            print(type(old), old, old:GetState(), FSM.Get(self.gone), UIFsm.GetState(self.gone))
          end
          self.old, self.gone = fresh, UIObject.Find("U")
          print(fresh, rawequal(fresh, FSM.Get(self.gone)))
          self.gone:Destroy()
        end
        """,
    )
    world = game.start({"A": "user"})
    life = ["enter_a", "FSM(a)\ttrue", "exit_a"]
    assert step(game, world, 2) == [*life, life[0], "userdata\tFSM(destroyed)\tnil\tnil\tnil", *life[1:]]
    assert "old" not in list(world.find("A").behavior("user").state)


def test_of_several_machines_the_first_that_fits_is_meant(game):
    game.script("none", "function M.LateUpdate(self) UIFsm.Request(self.object, 'x') end")
    game.script("m", "M.a = { update = function(self) print(UIFsm.GetState(self.object), FSM.Get(self.object)) end }")
    game.script("n", "M.w = { enter = type } M.x = { enter = function() print('x') end }")
    entries = "{type: script, script: none}, {type: script, script: m, fsm: a}, {type: script, script: n, fsm: w}"
    assert step(game, game.load(f"ui: [{{components: [{entries}]}}]"), 2) == ["a\tFSM(a)", "a\tFSM(a)", "x"]


def test_the_trace_shows_functions_and_transitions(project, capsys):
    body = "M.a = { update = function(_, fsm) fsm:Request('b') end } M.b = { enter = type }"
    menu(project, body, trace=True).step(frames=3)
    lines = ["0: transition (start) -> a", "1: a.update", "2: transition a -> b", "2: b.enter"]
    assert capsys.readouterr().err.splitlines() == [f"frame {line} of /Menu (scripts/m.lua)" for line in lines]


def test_more_machines_make_no_more_python_calls(project):
    body = "M.a = { update = function(_, fsm) fsm:Reset('a') end, enter = type }"
    project.script("m", body + " function M.OnCreate(self) FSM.Attach(self.behavior, 'a') end")
    world = project.world()

    def python_calls(more):
        for _ in range(more):
            world.create_ui("U").attach("m")
        world.step(frames=2)
        events = []
        sys.setprofile(lambda frame, event, _: events.append(frame.f_code.co_name))
        world.step()
        sys.setprofile(None)
        return len(events)

    assert python_calls(1) == python_calls(100)


# Each function of two machines takes the next deed from one shared list, and so does a bystander in each frame.
CHAOS = """
    local deeds, crowd = {}, {}
    local acts = {
      request = function(self, to) self.fsm:Request(to) end,
      reset = function(self, to) self.fsm:Reset(to) end,
      fail = function() error("oops") end,
      disable = function(self) self.behavior:SetEnabled(false) end,
      enable = function(self) self.behavior:SetEnabled(true) self.object:SetActive(true) end,
      hide = function(self) self.object:SetActive(false) end,
      blink = function(self) self.behavior:SetEnabled(false) self.behavior:SetEnabled(true) end,
      destroy = function(self, to) (to == "a" and self.behavior or self.object):Destroy() end,
    }
    local function act()
      local deed = table.remove(deeds, 1)
      local victim = deed and crowd[deed[2]]
      if victim and victim.behavior:GetObject() then acts[deed[1]](victim, deed[3]) end
      return not deed or deed[1] ~= "hide"
    end
    for _, name in ipairs({ "a", "b", "c" }) do
      for _, key in ipairs({ "enter_", "update_", "exit_", "can_" }) do M[key .. name] = act end
    end
    function M.OnCreate(self)
      if self.deeds then deeds = self.deeds return end
      crowd[self.id] = self
      self.fsm = FSM.Attach(self.behavior, "a")
    end
    function M.Update(self) if self.deeds then pcall(act) end end
    function M.OnEnable(self) if self.id then say(self, "on") act() end end
    function M.OnDisable(self) if self.id then say(self, "off") act() end end
"""
DEEDS = st.tuples(
    st.sampled_from([*["request", "reset", "enable"] * 3, "fail", "disable", "hide", "blink", "destroy"]),
    st.sampled_from("xy"),
    st.sampled_from("abc"),
)


# Shrinking a list this long takes minutes.
@pytest.mark.slow
@settings(max_examples=30, phases=[Phase.generate])
@given(deeds=st.lists(DEEDS, min_size=15, max_size=50))
def test_enter_and_exit_pair_up_whatever_happens(game, deeds):
    game.script("m", NOISY + CHAOS)
    with venus.World(game.root, jit=game.jit) as world:
        world.create_ui("Bystander").attach("m", {"deeds": [list(deed) for deed in deeds]})
        for name in "xy":
            world.create_ui(name).attach("m", {"id": name})
        world.step(frames=len(deeds))
    assert {error.message for error in world.errors} <= {"oops"}
    inside, running = {"x": None, "y": None}, {}
    for name, event, *other in map(str.split, game.printed()):
        kind, _, state = event.partition("_")
        if kind in ("on", "off"):
            running[name] = kind == "on"
            continue
        assert running[name] == (kind != "exit" or bool(other))
        assert inside[name] == (None if kind == "enter" else state)
        inside[name] = None if kind == "exit" else state
    assert inside == {"x": None, "y": None}


@pytest.mark.parametrize("escape", ["runs", "vanishes"])
def test_the_example_guard_patrols_chases_and_returns(game, escape):
    with venus.World(ROOT, jit=game.jit) as world:
        world.load_scene("scenes/guard.yaml")
        guard, player = world.find("Guard"), world.find("Player")
        world.step(frames=240)
        assert sum((guard.position - player.position) ** 2) == pytest.approx(1, abs=0.15)
        if escape == "runs":
            player.position = (50, 1, 50)
        else:
            player.destroy()
        world.step(frames=180)
        assert guard.position.z == pytest.approx(0)
    assert [line.split("Guard ")[1] for line in game.printed()] == ["patrols", "gives chase", "goes back", "patrols"]
    assert world.errors == []
