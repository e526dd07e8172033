"""Keys, axes, actions, text and focus, as scripts see what a host feeds."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import venus

ACTIONS = """
    actions:
      jump: [space, gamepad_a]
      fire: [f, mouse_left]
      move: {negative: [a, left], positive: [d, right, left_stick_x]}
      zoom: {negative: wheel}
"""
# `look("a")` is such as "DPT 1": down, pressed, released (U), repeated (T), and the value.
LOOK = """
    local function look(name)
      return (Input.IsDown(name) and "D" or "") .. (Input.WasPressed(name) and "P" or "")
        .. (Input.WasReleased(name) and "U" or "") .. (Input.WasRepeated(name) and "T" or "") .. " " .. Input.Axis(name)
    end
"""


def watch(game, expression, callback="Update", **options):
    game.write("venus.yaml", ACTIONS)
    game.script("a", f"{LOOK} function M.{callback}(self) print({expression}) end")
    return game.start({"A": "a"}, **options)


def play(game, world, *frames, dt=1 / 60):
    """Each frame is words such as "+a", "-a", "wheel=2" and "'text". Gives what was printed."""
    for words in frames:
        for word in words.split():
            if word[0] in "+-":
                world.input.key(word[1:], word[0] == "+")
            elif word[0] == "'":
                world.input.text(word[1:])
            else:
                name, value = word.split("=")
                world.input.axis(name, float(value))
        world.step(dt)
    assert world.errors == []
    return [line.strip() for line in game.printed()]


@pytest.mark.parametrize("callback", ["Update", "FixedUpdate"])
@pytest.mark.parametrize(
    ("name", "frames", "seen"),
    [
        ("a", ["", "+a", "", "+a", "-a", "", "-a"], ["0", "DPT 1", "D 1", "DT 1", "U 0", "0", "0"]),
        ("a", ["+A -a", "", "+a", "-a +a"], ["PUT 0", "0", "DPT 1", "DPUT 1"]),
        ("shift", ["+right_shift", "+left_shift", "-right_shift", "-shift"], ["DPT 1", "D 1", "D 1", "U 0"]),
        ("jump", ["+space", "+gamepad_a -space", "+gamepad_a", "-gamepad_a"], ["DPT 1", "D 1", "DT 1", "U 0"]),
        ("move", ["+a +left", "+d", "-a -left", "-d left_stick_x=-0.25"], ["DPT -1", "D 0", "D 1", "U -0.25"]),
        ("wheel", ["wheel=1 wheel=2", "", "", "wheel=-0.25"], ["DPT 3", "U 0", "0", "DPT -0.25"]),
        ("zoom", ["wheel=3"], ["DPT -3"]),
        ("left_stick_x", ["left_stick_x=1 left_stick_x=0.75", "", "left_stick_x=-7"], ["DPT 0.75", "D 0.75", "D -1"]),
        ("left_trigger", ["left_trigger=0.25", "left_trigger=0.5", "left_trigger=-1"], ["0.25", "DPT 0.5", "U 0"]),
    ],
)
def test_what_a_name_reads_as(project, callback, name, frames, seen):
    assert play(project, watch(project, f"look('{name}')", callback), *frames) == seen


def test_input_waits_for_the_next_frame(project):
    world = project.world()
    project.script("a", "function M.OnCreate() print(Input.IsDown('a')) end M.Update = M.OnCreate")
    world.input.key("a")
    world.create("A").attach("a")
    assert play(project, world, "") == ["false", "true"]


def test_the_mouse_pointer_is_the_left_button(project):
    world = watch(project, "look('fire')")
    world.input.pointer("mouse", down=True)
    assert play(project, world, "") == ["DPT 1"]


def test_text_lasts_one_frame(game):
    world = watch(game, "#Input.GetText(), Input.GetText()")
    assert play(game, world, "'Zo 'ë", "", "'\ud800") == ["4\tZoë", "0", "1\t?"]


def test_a_step_gets_all_that_came_since_the_last(game):
    world = watch(game, "look('a'), Input.Axis('wheel'), Input.GetText()", "FixedUpdate")
    assert play(game, world, "+a 'x wheel=1", "-a", "'y wheel=2", "", dt=1 / 240) == ["PUT 0\t3\txy"]
    assert play(game, world, "+a 'z wheel=1", dt=3 / 60) == ["DPT 1\t1\tz", "D 1\t0", "D 1\t0"]


def test_a_double_tap_takes_two_steps(project):
    world = watch(project, "look('jump')", "FixedUpdate")
    assert play(project, world, "+space -space +gamepad_a", "", "") == ["PUT 0", "DPT 1", "D 1"]


def test_steps_do_not_fall_far_behind(project):
    world = watch(project, "look('a')", "FixedUpdate")
    assert play(project, world, "+a -a " * 1000, *[""] * 40)[-1] == "0"


@pytest.mark.slow
def test_each_change_is_seen_by_one_frame_and_one_step(project):
    project.script(
        "a",
        """local function count(seen)
          for _, key in ipairs({ "a", "b" }) do
            if Input.WasPressed(key) then seen["+" .. key] = seen["+" .. key] + 1 end
            if Input.WasReleased(key) then seen["-" .. key] = seen["-" .. key] + 1 end
          end
          seen.wheel, seen.text = seen.wheel + Input.Axis("wheel"), seen.text .. Input.GetText()
        end
        function M.Update(self) count(self.frames) end
        function M.FixedUpdate(self) count(self.steps) end""",
    )
    world = project.world()
    dts = st.sampled_from([0, 1 / 240, 1 / 60, 1]) | st.floats(0, 0.1)
    frame = st.tuples(dts, st.sets(st.sampled_from("ab")), st.integers(-2, 2), st.text("xé", max_size=2))

    @settings(max_examples=100)
    @given(st.lists(frame, max_size=8))
    def check(frames):
        fed = {"+a": 0, "-a": 0, "+b": 0, "-b": 0, "wheel": 0, "text": ""}
        watcher = world.create("A")
        state = watcher.attach("a", {"frames": dict(fed), "steps": dict(fed)})
        for dt, taps, wheel, text in frames:
            for key in sorted(taps):
                for sign in "+-":
                    world.input.key(key, sign == "+")
                    fed[sign + key] += 1
            world.input.axis("wheel", wheel)
            world.input.text(text)
            fed["wheel"] += wheel
            fed["text"] += text
            world.step(dt)
        world.step(frames=9)
        seen = state.state["frames"], state.state["steps"]
        watcher.destroy()
        assert seen == (fed, fed)

    check()


def test_a_hot_loop_sees_every_change(game):
    game.script(
        "a",
        """function M.Update()
          local n = 0
          for _ = 1, 500 do n = n + (Input.IsDown("a") and 1 or 0) + Input.Axis("wheel") + #Input.GetText() end
          print(n)
        end""",
    )
    assert play(game, game.start({"A": "a"}), "", "+a", "wheel=2 'xy", "-a") == ["0", "500", "2500", "0"]


def test_worlds_share_no_input(project):
    first = watch(project, "look('a')")
    first.input.key("a")
    assert play(project, project.start({"A": "a"}), "") == ["0"]


def test_the_cursor_lock_reaches_the_host(project):
    world = watch(project, "Input.SetCursorLocked(Input.IsDown('l'))")
    locked = [world.input.cursor_locked]
    for words in ("+l", "-l"):
        play(project, world, words)
        locked.append(world.input.cursor_locked)
    assert locked == [False, True, False]


def fields(game, expression, **options):
    """/Hero, and the UI objects /One and /Two, which share a script. /Two has the focus."""
    game.write("venus.yaml", ACTIONS)
    common = f"""{LOOK}
        function M.OnCreate(self) if self.object:GetName() == "Two" then Input.SetFocus(self.object) end end
        function M.Update(self) print(self.object:GetName(), {expression}) end
        M.OnPointerClick = M.Update
    """
    game.script("field", common)
    game.script("hero", f"{common} M.FixedUpdate, M.Update = M.Update, nil")
    scene = """
        objects: [{name: Hero, components: [{type: script, script: hero}]}]
        ui:
          - {name: One, components: [{type: script, script: field}]}
          - {name: Two, components: [{type: script, script: field}]}
    """
    return game.load(scene, **options)


@pytest.mark.parametrize("trace", [False, True])
def test_keys_and_text_reach_only_the_focus(game, trace):
    world = fields(game, "look('a'), Input.GetText()", trace=trace)
    assert play(game, world, "+a 'x") == ["Hero\t 0", "One\t 0", "Two\tDPT 1\tx"]


def test_axes_pass_the_focus_and_mouse_buttons_do_not(project):
    world = fields(project, "look('fire'), Input.Axis('move')")
    assert play(project, world, "+f +d left_stick_x=0.5")[::2] == ["Hero\t 0\t0.5", "Two\tDPT 1\t1"]
    assert play(project, world, "+mouse_left")[::2] == ["Hero\t 0\t0.5", "Two\tD 1\t1"]


def test_the_focus_holds_in_events(project):
    world = fields(project, "look('a')")
    play(project, world, "+a")
    for name in ("One", "Two"):
        world.find(name).fire("OnPointerClick", "mouse")
    assert project.printed() == ["One\t 0", "Two\tDPT 1"]


def test_a_hidden_or_destroyed_object_holds_no_focus(game):
    world = fields(game, "Input.IsDown('a'), Input.GetFocus()")
    two = world.find("Two")
    two.active = False
    assert play(game, world, "+a")[0] == "Hero\ttrue\tnil"
    two.active = True
    assert play(game, world, "")[0] == "Hero\tfalse\tUIObject(/Two)"
    two.destroy()
    world.create_ui("Heir")
    assert play(game, world, "")[0] == "Hero\ttrue\tnil"


@pytest.mark.parametrize("stop", ["self.behavior:SetEnabled(false)", "error('parks')", "while true do end"])
@pytest.mark.usefixtures("work_clock")
def test_a_field_that_stops_running_does_not_keep_the_keys(project, stop):
    world = watch(project, "Input.IsDown('a')", limits=venus.Limits(time=0.1))
    project.script("field", f"function M.OnCreate(s) Input.SetFocus(s.object) end function M.Update(self) {stop} end")
    world.create_ui("Field").attach("field")
    world.input.key("a")
    world.step(frames=4)
    assert project.printed()[::3] == ["false", "true"]


def test_a_change_of_focus_applies_at_once(project):
    world = fields(project, "Input.IsDown('a'), Input.SetFocus(nil), Input.IsDown('a')")
    assert play(project, world, "+a")[0] == "Hero\tfalse\tnil\ttrue"


def test_a_script_on_both_kinds_of_object_is_told_apart(project):
    world = fields(project, "Input.IsDown('a')")
    for name in ("First", "Second"):
        world.create(name).attach("field")
    assert [line for line in play(project, world, "+a") if "true" in line] == ["Two\ttrue"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("IsDown('spcae')", 'Input.IsDown: there is no key, axis or action "spcae"; did you mean "space"?'),
        ("WasPressed('Jump')", 'did you mean "jump"?'),
        ("WasReleased('\\255\\0')", "venus.yaml"),
        ("Axis('weel')", 'Input.Axis: there is no key, axis or action "weel"; did you mean "wheel"?'),
        ("WasRepeated(1)", "argument 1 must be a string, got a number"),
        ("IsDown()", "argument 1 must be a string, got nil"),
        ("IsDown(Input, 'a')", "argument 1 must be a string"),
        ("SetFocus(self.object)", "must be a UIObject or nil, got a GameObject"),
        ("SetCursorLocked(1)", "must be true or false"),
    ],
)
def test_a_mistake_is_an_error_at_its_line(project, call, message):
    project.write("venus.yaml", ACTIONS)
    error = project.lua_error(f"local _\nInput.{call}")
    assert error.line == 2
    assert message in error.message


def test_a_host_is_refused_bad_names_and_values(project):
    world = watch(project, "look('wheel')")
    feed = world.input
    for method, arguments, message in [
        (feed.key, ["spcae"], 'did you mean "space"'),
        (feed.key, [1], "must be a string"),
        (feed.key, ["jump"], "is an action"),
        (feed.key, ["wheel"], "is an axis"),
        (feed.axis, ["a", 1], "is a key"),
        (feed.axis, ["weel", 1], 'did you mean "wheel"'),
        (feed.text, [b"x"], "must be a string"),
        *((feed.axis, ["wheel", bad], "finite number") for bad in (math.nan, math.inf, 10**400, "1", None, True)),
    ]:
        with pytest.raises(ValueError, match=message):
            method(*arguments)
    feed.axis("Wheel", np.float32(0.5))
    assert play(project, world, "") == ["DPT 0.5"]


def test_actions_as_people_write_them(project, caplog):
    project.write("venus.yaml", "Actions: {one: 1, Run: [SHIFT], left: [a, left], up: w, x1: {Negative: a}, idle: }")
    project.script(
        "a", "function M.Update() for n in ('one Run left up x1 idle'):gmatch('%S+') do\nprint(Input.Axis(n)) end end"
    )
    assert play(project, project.start({"A": "a"}), "+1 +right_shift +a +up") == ["1", "1", "1", "0", "-1", "0"]
    assert caplog.messages == [
        'venus.yaml:1:50: warning: the action "up" hides the key or axis of that name from scripts'
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("actions: {jump: [a, spcae]}", '1:21: there is no key or axis "spcae"; did you mean "space"?'),
        ("actions: {move: {postive: d}}", '1:18: the action "move" has no key "postive"; did you mean "positive"?'),
        ("actions: {jump: [[a]]}", '1:18: an item of the action "jump" must be the name of a key or an axis'),
        ("actions: [jump]", "1:10: actions must be a map"),
        ("screen: 800x600", "1:9: screen must be 2 numbers, as in [width, height]"),
        ("screen: [800, 0]", "1:9: screen must be from 1 to 65536 pixels each way"),
        ("screen: {widht: 800}", '1:10: screen has no key "widht"; did you mean "width"?'),
    ],
)
def test_bad_settings_are_located(project, text, message):
    project.write("venus.yaml", text)
    with pytest.raises(venus.SceneError) as refused:
        project.world()
    assert str(refused.value).startswith(f"venus.yaml:{message}")


@pytest.mark.parametrize(
    ("text", "size"), [("[800, 600]", (800, 600)), ("{Height: '600', width: 800}", (800, 600)), ("", (1280, 720))]
)
def test_the_screen_setting(project, text, size):
    project.write("venus.yaml", f"screen: {text}")
    assert project.world().screen_size == size


def test_a_state_function_sees_keys_only_while_its_object_has_the_focus(game):
    game.script(
        "a",
        """
        function M.OnCreate(self) if self.object:GetName() == "Field" then Input.SetFocus(self.object) end end
        M.idle = {update = function(self) print(self.object:GetName(), Input.IsDown("a")) end}
        """,
    )
    script = "components: [{type: script, script: a, fsm: idle}]"
    world = game.load(f"objects: [{{name: Hero, {script}}}]\nui: [{{name: Menu, {script}}}, {{name: Field, {script}}}]")
    world.input.key("a")
    world.step()
    assert game.printed() == ["Hero\tfalse", "Menu\tfalse", "Field\ttrue"]
