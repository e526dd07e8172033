"""behavior:After and behavior:Every, and what all services share."""

from fractions import Fraction
from math import ceil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paths import ROOT

import venus

SAY = "local function say(what) return function() print(what .. ' ' .. Time.FrameCount()) end end "


def start(game, body, more="", **options):
    game.script("a", f"{SAY} function M.OnCreate(self) local b = self.behavior; {body} end {more}")
    return game.start({"A": "a"}, **options)


def run(game, body, frames, more="", dt=1 / 60):
    world = start(game, body, more)
    world.step(dt, frames)
    assert world.errors == []
    return game.printed()


def test_timers_fire_by_time_then_in_order_of_starting(game):
    body = """b:After(0.5, say"half") b:Every(0.1, function() if Time.FrameCount() == 18 then say"beat"() end end)
      b:After(0.3, say"tie") b:After(0.295, say"sooner") b:After(0, say"zero") b:After(-1, say"past")"""
    assert run(game, body, 40) == ["zero 1", "past 1", "sooner 18", "beat 18", "tie 18", "half 30"]


def test_none_fires_in_the_frame_that_started_it(game):
    more = """function M.FixedUpdate(self) if Time.FrameCount() == 1 then self.behavior:After(0, say"step") end end
      function M.Update(self) if Time.FrameCount() == 1 then self.behavior:After(0, say"update") end end"""
    body = """local function again() say"again"() b:After(0, again) end b:After(0, again)"""
    assert run(game, body, 2, more, dt=1 / 30) == ["again 1", "step 2", "step 2", "update 2", "again 2"]


def test_every_does_not_drift(project):
    body = "b:Every(0.1, function() assert(Time.FrameCount() % 6 == 0) self.n = (self.n or 0) + 1 end)"
    world = start(project, body)
    world.step(frames=6000)
    assert (world.errors, world.find("A").behavior("a").state["n"]) == ([], 1000)


def test_every_drops_the_beats_of_a_long_frame(game):
    world = start(game, 'b:Every(1, say"beat")')
    for dt in (3.5, 0.25, 0.25, 0.5):
        world.step(dt)
    assert game.printed() == ["beat 1", "beat 3"]


@pytest.mark.parametrize("period", ["0", "1e-320", "0.001"])
def test_a_short_period_is_every_frame(project, period):
    assert run(project, f'b:Every({period}, say"x")', 3) == ["x 1", "x 2", "x 3"]


def test_cancel_holds_for_one_that_is_due_and_is_harmless_later(game):
    body = """local second, own
      local first = b:After(0, function() second:Cancel() second:Cancel() end)
      second = b:After(0, say"never")
      own = b:Every(0, function() own:Cancel() b:After(0, say"new") first:Cancel() own:Cancel() print(own) end)"""
    assert run(game, body, 4) == ["ServiceHandle(ended)", "new 2"]


def test_cancel_all_ends_every_kind(game):
    body = """b:Every(0, say"timer") b:Subscribe("e", say"listener") b:StartTask(function() Task.Wait() say"task"() end)
      b:CancelAll() Events.Emit("e") b:After(0, say"later")"""
    assert run(game, body, 3) == ["later 1"]


def test_a_stale_behavior_starts_nothing(game):
    body = """local other = Behavior.Attach(GameObject.Create("B"), "b")
      other:After(0, say"never") other:Destroy()
      b:After(0, function() other:Every(0, say"never"):Cancel() print(other:StartTask(say"never")) end)"""
    game.script("b", "")
    assert run(game, body, 3) == ["ServiceHandle(ended)"]


def test_ui_timers_go_by_real_time_through_a_pause(game):
    game.script("a", SAY + "function M.OnCreate(self) self.behavior:After(0.05, say(self.object:GetName())) end")
    game.script("pause", "function M.OnCreate() Time.SetTimeScale(0.5) Time.SetPaused(true) end")
    game.script("resume", "function M.OnCreate() Time.SetPaused(false) end")
    world = game.start({"A": "a", "P": "pause"})
    world.create_ui("U").attach("a")
    world.step(frames=10)
    world.create("R").attach("resume")
    world.step(frames=10)
    assert game.printed() == ["U 3", "A 16"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("b:After(0/0, print)", "After: argument 1 must be finite"),
        ("b:Every(-1, print)", "Every: argument 1 must be 0 or more, got -1"),
        ("b:After(1)", "After: argument 2 must be a function, got nil"),
        ("b.After(1, print)", 'call it with ":"'),
        ("b:After(1, print).Cancel()", 'call it with ":"'),
        ("b:After(1, print).due = 0", 'cannot set "due" on a ServiceHandle'),
    ],
)
def test_mistakes(project, call, message):
    error = project.lua_error(f"local b = self.behavior\n{call}")
    assert error.line == 2
    assert message in error.message


def test_faults_are_the_behaviors_and_park_it(game):
    world = start(game, "b:Every(0, function()\nerror('late') end)")
    world.step(frames=10)
    assert list(map(str, world.errors)) == ["scripts/a.lua:2: late (in an Every timer of /A)"] * 3


@pytest.mark.parametrize(
    "starter",
    [
        "b:After(9, print)",
        "b:Subscribe('e' .. i, print)",
        "local s = ('x'):rep(1e5) .. i b:After(9, function() return s end)",
        "b:StartTask(function() local s = ('x'):rep(1e5) .. i Task.Wait(9) print(s) end)",
        "local s = ('x'):rep(1e5) .. i b:StartTask(function() Task.WaitUntil(function() return not s end) end)",
    ],
)
def test_what_services_hold_is_counted_and_freed(project, starter):
    project.script("a", f"function M.Update(self) local b = self.behavior for i = 1, 1e9 do {starter} end end")
    project.script("b", "function M.Update(self) self.kept = ('y'):rep(4e6) print('alive') end")
    world = project.start({"A": "a", "B": "b"}, limits=venus.Limits(memory=16, time=20))
    world.step(frames=2)
    assert [(each.script, "memory limit" in each.message) for each in world.errors] == [("scripts/a.lua", True)]
    assert project.printed() == ["alive", "alive"]


@pytest.mark.slow
def test_what_is_cancelled_does_not_pile_up(project):
    body = """local last = b:Subscribe("e", print)
      for i = 1, 1e5 do
        b:After(9, print):Cancel() b:Subscribe("e" .. i, print):Cancel()
        local new = b:Subscribe("e", print) last:Cancel() last = new
      end"""
    assert start(project, body, limits=venus.Limits(memory=4, time=600, phase_time=600)).errors == []


steps = st.one_of(
    st.tuples(st.sampled_from(["After", "Every", "Cancel"]), st.integers(1, 30)),
    st.tuples(st.sampled_from(["step", "switch"]), st.integers(1, 8)),
)


@pytest.mark.slow
def test_any_sequence_matches_exact_arithmetic(project):
    project.script(
        "a",
        """function M.OnCreate(self)
          local handles = {}
          self.behavior:Subscribe("do", function(self, verb, n, id)
            if verb ~= "Cancel" then
              handles[id] = self.behavior[verb](self.behavior, n / 100, function() print(id) end)
            elseif handles[n] then
              handles[n]:Cancel()
            end
          end)
        end""",
    )
    world = project.world()

    @given(st.lists(steps, min_size=10, max_size=30))
    def check(sequence):
        thing, now, pending, expected = world.create("A"), Fraction(0), {}, []
        thing.attach("a")
        for key, (verb, n) in enumerate(sequence):
            if verb == "switch":
                thing.active = False
                world.step(frames=n)
                thing.active = True
            elif verb == "step":
                world.step(frames=n)
                for _ in range(n):
                    now += Fraction(1, 60)
                    for due, each, period in sorted(entry for entry in pending.values() if entry[0] <= now):
                        expected.append(str(each))
                        del pending[each]
                        if period:
                            beats = ceil((now - due) / period + Fraction(1, 10**9))
                            pending[each] = due + beats * period, each, period
            else:
                world.emit("do", verb, n, key)
                if verb == "Cancel":
                    pending.pop(n, None)
                else:
                    pending[key] = now + Fraction(n, 100), key, verb == "Every" and Fraction(n, 100)
        thing.destroy()
        assert (project.printed(), world.errors) == (expected, [])

    check()


def test_the_example(capsys):
    with venus.World(ROOT) as world:
        world.load_scene("scenes/rocket.yaml")
        world.step(frames=300)
    assert capsys.readouterr().out.splitlines() == [
        *("3...", "2...", "1...", "lift-off"),
        *("5 m", "10 m", "15 m", "in orbit"),
    ]
