"""Pause, time scale and real time."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

PHASES = "FixedUpdate Update LateUpdate OnPreCull"


def logger(game, name="log"):
    game.script(
        name,
        f"""
        for name in ("{PHASES}"):gmatch("%S+") do
          M[name] = function(self)
            print(self.object:GetName(), name)
            if self.pause == name then Time.SetPaused(true) end
          end
        end
    """,
    )


@pytest.fixture
def remote(game):
    """A world, and a function that calls a member of Time in it."""
    game.script("remote", "function M.OnCreate(self) Time[self.call](self.value) self.object:Destroy() end")
    world = game.world()
    return world, lambda call, value: world.create("Remote").attach("remote", {"call": call, "value": value})


def test_a_pause_stops_the_3d_phases_and_nothing_else(game, remote):
    world, call = remote
    logger(game)
    world.create("A").attach("log")
    world.create_ui("U").attach("log")
    call("SetPaused", True)
    world.step()
    assert game.printed() == ["U\tUpdate", "U\tLateUpdate", "A\tOnPreCull", "U\tOnPreCull"]
    assert world.time == 0


@pytest.mark.parametrize(("phase", "ran"), [("FixedUpdate", 1), ("Update", 4), ("LateUpdate", 5)])
def test_a_pause_holds_from_the_next_phase_and_loses_no_step(game, remote, phase, ran):
    world, call = remote
    logger(game)
    state = world.create("A").attach("log", {"pause": phase}).state
    world.step(dt=3 / 60, frames=2)
    first = game.printed()
    assert first == [
        f"A\t{name}" for name in [*(["FixedUpdate"] * 3 + ["Update", "LateUpdate"])[:ran], *["OnPreCull"] * 2]
    ]
    del state["pause"]
    call("SetPaused", False)
    world.step()
    assert (first + game.printed()).count("A\tFixedUpdate") == 4


def test_the_scale_changes_game_time_and_how_often_steps_come(game, remote):
    world, call = remote
    game.script(
        "a",
        """
        function M.FixedUpdate(self) self.steps = (self.steps or 0) + 1 assert(Time.DeltaTime() == 1 / 60) end
        function M.Update()
          print(Time.Time(), Time.DeltaTime(), Time.RealTime(), Time.RealDeltaTime(), Time.GetTimeScale())
        end
    """,
    )
    state = world.create("A").attach("a").state
    for scale in (0.25, 0):
        call("SetTimeScale", scale)
        world.step(dt=0.5)
    assert game.printed() == ["0.125\t0.125\t0.5\t0.5\t0.25", "0.125\t0\t1\t0.5\t0"]
    assert (state["steps"], world.errors) == (7, [])


def test_ui_machines_run_on_real_time(game, remote):
    _, call = remote
    game.script("a", "M.idle = { update = function(_, _, _, time, dt) print(time, dt) end }")
    world = remote[0]
    world.load_scene(game.write("scenes/a.yaml", "ui: [{components: [{type: script, script: a, fsm: idle}]}]"))
    call("SetPaused", True)
    world.step(dt=0.5, frames=2)
    assert game.printed() == ["0.5\t0.5", "1\t0.5"]


def test_a_script_that_the_host_sets_off_sees_the_time_though_no_phase_ran(game):
    game.script("a", "function M.OnCreate() print(Time.FrameCount(), Time.Time(), Time.RealTime()) end")
    world = game.world()
    world.step(dt=1, frames=2)
    world.create("A").attach("a")
    assert game.printed() == ["2\t2\t2"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("SetTimeScale(-1)", "must be from 0 to 100, got -1"),
        ("SetTimeScale(0 / 0)", "must be finite"),
        ("SetPaused(1)", "must be true or false"),
    ],
)
def test_bad_arguments(game, call, message):
    assert message in game.lua_error(f"Time.{call}").message


def test_no_step_sees_what_was_pressed_while_paused(game, remote):
    world, call = remote
    game.script(
        "a",
        """
        function M.FixedUpdate()
          for _, key in ipairs({ "a", "b", "c", "d" }) do
            print(key .. (Input.IsDown(key) and " down" or "") .. (Input.WasPressed(key) and " pressed" or "")
              .. (Input.WasReleased(key) and " released" or ""))
          end
          print(Input.GetText(), Input.PointerDelta().x, Input.Axis("wheel"))
        end
    """,
    )
    world.create("A").attach("a")
    world.input.key("a")
    world.step()
    world.input.key("d")  # Before the pause, in a frame that has no step.
    world.step(dt=0)
    game.printed()
    call("SetPaused", True)
    for key, down in [("a", False), ("b", True), ("c", True), ("c", False)]:
        world.input.key(key, down)
        world.input.text("x")
        world.input.axis("wheel", 1)
        world.input.pointer("mouse", delta=(5, 0))
        world.step()
    call("SetPaused", False)
    world.step()
    assert game.printed() == ["a released", "b down", "c", "d down pressed", "\t0\t0"]


@pytest.mark.slow
@given(frames=st.lists(st.tuples(st.sampled_from([0, 0.5, 1, 2]), st.booleans(), st.floats(0, 0.05)), max_size=30))
def test_steps_follow_game_time_through_any_pauses_and_scales(project, frames):
    project.script(
        "a",
        """
        function M.OnCreate(self) self.steps = 0 end
        function M.FixedUpdate(self) self.steps = self.steps + 1 end
        function M.OnPointerClick(self) Time.SetTimeScale(self.scale) Time.SetPaused(self.paused) end
    """,
    )
    with project.world() as world:
        subject = world.create("A")
        state = subject.attach("a").state
        for state["scale"], state["paused"], dt in frames:
            subject.fire("OnPointerClick", "mouse")
            world.step(dt)
        assert world.time == pytest.approx(sum(scale * dt for scale, paused, dt in frames if not paused))
        assert state["steps"] == int(world.time * 60 + 1e-6)


def test_a_3d_task_whose_event_comes_in_a_pause_goes_on_after_it(game, remote):
    world, call = remote
    game.script("a", "function M.OnCreate(s) s.behavior:StartTask(function() print(Task.WaitForEvent('e')) end) end")
    world.create("A").attach("a"), world.create_ui("U").attach("a")
    call("SetPaused", True)
    world.emit("e", 1, None)
    world.step()
    assert game.printed() == ["1\tnil"]
    call("SetPaused", False)
    world.step()
    assert game.printed() == ["1\tnil"]
