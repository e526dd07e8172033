"""Rebinding, and the actions of mods."""

import pytest
from cli_rig import invoke
from mod_rig import folder_mod, init, problems, zip_mod

from venus._cli.main import main

SHOW = "print(table.concat(Input.GetBindings('%s'), ' '))"
FLAGS = {"IsDown": "D", "WasPressed": "P", "WasReleased": "U"}
STATE = " .. ".join(f"(Input.{name}('jump') and '{letter}' or '')" for name, letter in FLAGS.items())


@pytest.fixture(autouse=True)
def actions(project):
    project.write("venus.yaml", "actions: {jump: [space], run: shift, move: {negative: a, positive: d}}")


def frames(world, *each, dt=1 / 60):
    for words in each:
        for word in words.split():
            world.input.key(word[1:], word[0] == "+")
        world.step(dt)
    assert world.errors == []


@pytest.mark.parametrize("callback", ["Update", "FixedUpdate"])
def test_the_first_key_that_goes_down_is_named(game, callback):
    game.script("a", f"function M.{callback}() print(Input.GetPressed()) end")
    frames(game.start({"A": "a"}), "+k +j", "+k", "-k", "+mouse_right -mouse_right", "+gamepad_a", "+shift", "")
    assert game.printed() == ["k", "nil", "nil", "mouse_right", "gamepad_a", "left_shift", "nil"]


def test_only_the_focus_hears_of_it(project):
    project.script("a", "function M.Update(self) print(self.object:GetName(), Input.GetPressed()) end")
    world = project.start({"A": "a"})
    world.create_ui("Prompt").attach("a")
    project.run_in(world, "Input.SetFocus(UIObject.Find('Prompt'))")
    frames(world, "+j")
    assert project.printed() == ["A\tnil", "Prompt\tj"]


def test_bind_takes_what_the_settings_do_and_what_get_gives(project):
    printed = project.lua(f"""
        {SHOW % "run"}
        Input.Bind("jump", "J") {SHOW % "jump"}
        Input.Bind("jump", {{}}) {SHOW % "jump"}
        Input.Bind("jump", Input.GetBindings("move")) print(Input.GetBindings("jump").negative[1])
        Input.Bind("jump", {{positive = {{"wheel", "k", "k"}}}}) {SHOW % "jump"}
    """)
    assert printed == ["shift", "j", "", "a", "wheel k"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("Bind('jump', {'j', 'spcae'})", 'did you mean "space"'),
        ("Bind('jmup', 'j')", 'did you mean "jump"'),
        ("Bind('space', 'j')", "not an action"),
        ("Bind('jump')", "argument 2"),
        ("Bind('jump', {1})", "got a number"),
        ("Bind('jump', {print})", "argument 2"),
        ("Bind('jump', {postive = 'j'})", 'did you mean "positive"'),
        ("Bind('jump', {'j', negative = 'k'})", "or else lists"),
        ("GetBindings('fly')", '"fly"'),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(project, call, words):
    error = project.lua_error(f"Input.{call}")
    assert error.line == 1
    assert words in error.message
    assert not (project.root / "saves").exists()


@pytest.mark.parametrize("callback", ["LateUpdate", "FixedUpdate"])
def test_the_key_that_is_chosen_makes_no_press_and_the_old_one_is_released(project, callback):
    chooser = "function M.Update() if Input.GetPressed() == 'j' then Input.Bind('jump', 'j') end end"
    project.script("a", f"{chooser} function M.{callback}() local s = {STATE} if #s > 0 then print(s) end end")
    world = project.start({"A": "a"})
    frames(world, "+j", dt=0)  # No step has seen it yet.
    frames(world, "", "-j", "+space -space", "+j")
    assert project.printed() == ["D"] * (1 + (callback == "LateUpdate")) + ["U", "DP"]
    project.run_in(world, "Input.ResetBindings()")
    frames(world, "", "", "-j")
    assert project.printed() == ["U"]


def test_a_save_has_the_press_that_no_step_is_to_act_on(project):
    chooser = "function M.Update() if Input.GetPressed() then Input.Bind('jump', 'j') end end"
    project.script("a", f"{chooser} function M.FixedUpdate() print({STATE}) end")
    world = project.start({"A": "a"}, deterministic=True)
    frames(world, "+j", dt=0)
    world.save(save := project.root / "a.save")
    world.restore(save)
    frames(world, "")
    assert project.printed() == ["D"]


def test_bindings_outlast_a_restore_and_the_run(project):
    project.script("a", "function M.Update() if Input.WasPressed('jump') then print(Input.GetPressed()) end end")
    world = project.start({"A": "a"})
    world.save(save := project.root / "a.save")
    project.run_in(world, "Input.Bind('jump', 'ctrl')")
    world.restore(save)
    frames(world, "+space", "+right_ctrl")
    world.close()
    frames(project.start({"A": "a"}), "+space", "+left_ctrl")
    assert project.printed() == ["right_ctrl", "left_ctrl"]


@pytest.mark.parametrize("kept", ["[", '{"keys.jump": ["nope"]}', '{"keys.jump": 3, "keys_by_mod.jump": [{}]}'])
def test_a_setting_that_is_no_binding_is_passed_over(project, kept):
    project.write("saves/prefs.@game.json", kept)
    assert project.lua(f"{SHOW % 'jump'} Input.Bind('jump', 'j') {SHOW % 'jump'}") == ["space", "j"]


def test_a_mods_actions_cost_the_game_nothing(project, monkeypatch):
    zip_mod(project, "a", init("Input.IsDown('dash')"), "actions:\n  dash: q\n  jump: x\n  space: x\n  bad: [spcae, b]")
    folder_mod(project, "b", more="actions: {dash: e}")
    project.script(
        "a", "function M.Update() print(Input.IsDown('dash'), Input.IsDown('jump'), Input.IsDown('space')) end"
    )
    world = project.start({"A": "a"})
    frames(world, "+x +e", "+q +space")
    assert project.printed() == ["false\tfalse\tfalse", "true\ttrue\ttrue"]
    assert [each.split(":")[1] for each in problems(world, "a")] == ["5", "6", "7"]
    assert "the mod a has one of that name" in problems(world, "b")[0]
    monkeypatch.chdir(project.root)
    with pytest.raises(SystemExit):
        main(["check"])
    assert [": warning: " in line for line in project.printed()] == [True] * 4


def test_a_mod_resets_only_its_own_and_what_it_has_bound(project):
    def run(mod, game):
        folder_mod(project, "m", init(mod), "actions: {dash: q}")
        project.script("a", f"function M.OnCreate() {game} {SHOW % 'jump'} {SHOW % 'run'} {SHOW % 'dash'} end")
        project.start({"A": "a"}).close()
        return project.printed()

    assert run("", "Input.Bind('jump', 'j') Input.Bind('run', 'r') Input.Bind('dash', 'e')") == ["j", "r", "e"]
    assert run("Input.Bind('jump', 'k')", "") == ["k", "r", "e"]
    assert run("Input.ResetBindings()", "") == ["j", "r", "q"]
    assert run("Input.Bind('jump', 'k')", "Input.ResetBindings()") == ["space", "shift", "q"]


@pytest.mark.slow
def test_a_replay_has_the_bindings_that_were_recorded(project):
    project.script(
        "a", "function M.Update(s) if Input.WasPressed('jump') then print('up') Input.ResetBindings() end end"
    )
    scene = project.write("scenes/main.yaml", "objects: [{components: [{type: script, script: a}]}]")
    project.write("saves/prefs.@game.json", '{"keys.jump": "j"}')
    keys = project.write("keys.yaml", "[{frame: 1, key: j}]")
    assert invoke(project.root, "run", scene, "--frames", 2, "--input", keys, "--record", "a.replay").stdout == "up\n"
    replayed = invoke(project.root, "replay", "a.replay")
    assert (replayed.exit_code, replayed.stdout.splitlines()[0]) == (0, "up")
