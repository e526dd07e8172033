"""Buttons, toggles, sliders, dropdowns and their settings."""

import json
from dataclasses import make_dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st
from widget_rig import Player, scene, widget

BUTTON = scene(widget("B", "button, label: Go"))
OPTIONS = "dropdown, options: [Low, Mid, High]"


@pytest.mark.parametrize("source", ["mouse", "touch1"])
def test_a_button_is_pressed_by_a_release_over_it_and_not_elsewhere(project, source):
    player = Player(project, BUTTON)
    player.drag("Go", (600, 600), source=source)
    player.drag((600, 600), "Go", source=source)
    assert player.take() == []
    player.drag("Go", (600, 600), "Go", source=source)
    assert (player.take(), player.selected) == ([("pressed", "B")], "B")


@pytest.mark.parametrize("key", ["enter", "space", "keypad_enter", "gamepad_a"])
def test_a_key_presses_the_selected_button_once_however_long_it_is_held(project, key):
    player = Player(project, BUTTON)
    player.tap(key)
    player.select("B")
    for _ in range(3):
        player.world.input.key(key)
        player.world.step()
    assert player.take() == [("pressed", "B")]


def test_a_disabled_widget_does_nothing_and_still_stops_the_pointer(project):
    player = Player(project, scene(widget("Under", "button"), widget("B", "button, label: Go, enabled: false")))
    player.click("Go")
    player.select("B")
    player.tap("enter")
    assert player.take() == []


def test_a_click_on_a_buttons_child_presses_it_and_its_own_callbacks_still_run(project):
    project.script("a", "function M.OnPointerClick() print('clicked') end")
    icon = "children: [{name: Icon, size: [20, 20], components: [{type: panel}]}]"
    player = Player(project, scene(widget("B", "button}, {type: script, script: a", more=icon)))
    player.click("Icon")
    assert (player.take(), project.printed()) == ([("pressed", "B")], ["clicked"])


def test_a_listener_may_destroy_the_widget_or_the_whole_scene(project):
    project.script("a", "function M.OnCreate(self) self.behavior:Subscribe('venus:changed', function(_, object) "
                   "object:Destroy() self.object:Destroy() end) end")  # fmt: skip
    for fields in ("slider", "toggle", "text_field"):
        inner = widget("W", fields)
        player = Player(project, f"[{{components: [{{type: script, script: a}}], children: [{inner}]}}]")
        player.drag((100, 20), (101, 20), (102, 20))
        player.type("ab")
        player.tap("right", "enter")
        assert (len(player.take()), player.world.ui_draw_list(), player.selected) == (1, [], None)


def test_a_button_whose_state_no_machine_has_is_named(project):
    project.script("menu", "M.title = {enter = function() end}")
    inner = widget("B", "button, label: Go, request: titel")
    player = Player(project, f"[{{components: [{{type: script, script: menu, fsm: title}}], children: [{inner}]}}]")
    player.click("Go")
    (error,) = player.world.errors
    assert (error.script, error.line, 'did you mean "title"' in error.message) == ("scenes/main.yaml", 1, True)


def test_a_slider_jumps_follows_and_steps(project):
    player = Player(project, scene(widget("S", "slider, min: 1, max: 2, step: 0.1", size=(240, 40))))
    player.drag((120, 20), (60, 300), (900, 20))
    player.tap("right", "left", "gamepad_left", "home")
    assert [value for _, _, value in player.take()] == [1.5, 1.2, 2, 1.9, 1.8, 1]


def test_twenty_keys_take_a_smooth_slider_exactly_to_its_end(project):
    player = Player(project, scene(widget("S", "slider, max: 0.7")))
    player.select("S")
    player.tap(*["right"] * 21)
    assert (len(player.take()), player.value("S")) == (20, 0.7)


def test_a_slider_is_always_within_its_range(project):
    world = project.world()
    thing = world.create_ui("S")
    amounts = st.floats(-1e6, 1e6)

    @given(amounts, amounts, st.floats(0, 1e3), amounts)
    def check(a, b, step, value):
        least, most = sorted((a, b))
        thing.patch({"slider": {"min": least, "max": most, "step": step, "value": value}})
        assert least <= thing.get()["slider"]["value"] <= most

    check()


def test_a_turned_and_scaled_slider_follows_the_pointer_along_itself(project):
    player = Player(project, scene(widget("S", "slider", (300, 300), (240, 40), "rotation: 90, scale: 2")))
    player.click((420, 420))
    assert player.value("S") == pytest.approx(0.75)


def test_a_dropdown_by_mouse(project):
    player = Player(project, scene(widget("D", OPTIONS), widget("B", "button, label: Go", (0, 50), (600, 40))))
    assert player.value("D") == "Low"
    player.click("Low")
    player.click((500, 70))  # It only closes the list.
    assert (player.take(), "High" in player.texts()) == ([], False)
    player.click("Low")
    player.click("Mid")
    assert (player.take(), "High" in player.texts()) == ([("changed", "D", "Mid")], False)


def test_a_dropdown_by_keys_keeps_them_from_scripts(project):
    project.script("a", "function M.Update() if Input.WasPressed('escape') then print('escape') end end")
    player = Player(project, scene(widget("D", OPTIONS), widget("Other", "script, script: a", (0, 300))))
    player.select("D")
    player.tap("enter", "down", "escape")
    assert (player.take(), project.printed()) == ([], [])
    player.tap("gamepad_a", "gamepad_down", "down", "down", "gamepad_a", "escape")
    assert (player.take(), project.printed()) == ([("changed", "D", "High")], ["escape"])


def test_a_long_list_stays_on_the_screen_and_draws_only_what_is_seen(project):
    player = Player(project, scene(widget("D", f"dropdown, options: {list(range(5000))}", (1200, 670))))
    player.click((1220, 690))
    player.tap("end")
    texts = player.texts()
    assert "4999" in texts and len(texts) < 15
    x, y, width, height = texts["4999"]
    assert 0 <= x < x + width <= 1280 and 0 <= y < y + height <= 670
    player.axis("wheel", 3)
    assert "4999" not in player.texts()


def test_a_dropdown_shows_its_options_in_the_language(project):
    project.write("locale/en.yaml", "quality: {Low: Plain}")
    project.write("locale/de.yaml", "{quality: {Low: Schlicht}, go: Los}")
    player = Player(project, scene(widget("D", OPTIONS + ", key: quality"), widget("B", "button, key: go", (0, 300))))
    assert "Plain" in player.texts()
    player.lua("Locale.Set('de')")
    assert ({"Schlicht", "Los"} <= set(player.texts()), player.value("D")) == (True, "Low")


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        (OPTIONS + ", value: Hihg", 'did you mean "High"'),
        ("button, request: a, pop: true", "request and pop"),
        ("slider, min: 5, max: 1", "over its max"),
        ("button}, {type: slider", "already has a button"),
    ],
)
def test_fields_that_do_not_go_together_are_refused_at_their_line(project, fields, word):
    (problem,) = project.problems(f"\nui:\n  - {widget('W', fields)}")
    assert (problem.line, word in problem.message) == (2, True)


def test_a_setter_is_held_to_the_other_fields(project):
    attach = "local d = Dropdown.Attach(UIObject.Create('D'), {options = {'a', 'b'}, value = 'b'}) "
    assert project.lua(attach + "d:SetOptions({'c'}) print(d:GetValue())") == ["c"]
    assert '"z"' in project.lua_error(attach + "d:SetValue('z')").message


@pytest.mark.parametrize(
    ("fields", "stored", "start", "later"),
    [
        ("toggle, value: true", False, False, True),
        ("slider, max: 10", 4, 4, 7),
        ("slider, max: 10", 99, 10, 7),
        (OPTIONS, "High", "High", "Mid"),
        (OPTIONS + ", value: Mid", "Ultra", "Mid", "Low"),
        ("text_field, value: x", [1], "x", "Zoë"),
    ],
)
def test_a_widget_starts_from_its_setting_follows_it_and_writes_it(project, fields, stored, start, later):
    file = project.write("saves/prefs.game.json", json.dumps({"k": stored}))
    player = Player(project, scene(widget("W", fields + ", pref: k")))
    assert (player.value("W"), json.loads(file.read_text("utf-8"))) == (start, {"k": stored})
    player.lua(f"Prefs.Set('k', {json.dumps(later, ensure_ascii=False)})")
    assert player.value("W") == later
    player.world.find("W").patch({fields.split(",")[0]: {"value": start}})
    player.world.close()
    assert (json.loads(file.read_text("utf-8")), player.heard) == ({"k": start}, [])


def test_a_setting_is_that_of_the_mod_whose_file_has_the_widget(project, tmp_path):
    project.write("mods/frost/mod.yaml", "{id: frost, version: 1}")
    project.write("mods/frost/patches/game/scenes/main.yaml", f"ui: [{widget('M', 'toggle, pref: k', (0, 100))}]")
    player = Player(project, scene(widget("G", "toggle, pref: k")))
    player.world.save(tmp_path / "a.save")
    player.world.restore(tmp_path / "a.save")
    player.click("M")
    assert (player.value("G"), player.lua("return Toggle.Get(find('M')):GetPref()")) == (False, "k")
    assert [each.name for each in (project.root / "saves").iterdir()] == ["prefs.frost.json"]


def test_edit_mode_keeps_what_the_file_has(project):
    project.write("saves/prefs.game.json", '{"k": true}')
    text = f"ui: {scene(widget('T', 'toggle, pref: k'), widget('D', OPTIONS), widget('S', 'scroll, value: 9'))}\n"
    world = project.load(text, mode="edit")
    assert world.ui_draw_list()
    world.save_scene(project.root / "copy.yaml")
    assert (project.root / "copy.yaml").read_text("utf-8") == text


def test_a_widget_with_an_auto_size_follows_its_label(project):
    player = Player(project, scene(widget("B", "button, label: Go", size=("auto", "auto"))))
    narrow = player.items("panel")[0].rect
    player.lua("Button.Get(find('B')):SetLabel('Geschwindigkeitsbegrenzung')")
    assert player.items("panel")[0].rect[2:] > (narrow[2] + 100, 0)
    assert player.items("text")[0].fields["font_size"] == 17


def test_a_hosts_component_may_take_a_widgets_name(project):
    world = project.world()
    world.register_component("button", make_dataclass("Button", [("volts", float, 3)]))
    world.load_scene(project.write("scenes/main.yaml", "objects: [{name: A, components: [{type: button}]}]"))
    world.step()
    assert project.run_in(world, "return Button.Get(GameObject.Find('A')):GetVolts()") == 3


def test_a_world_with_no_widget_loads_none_of_them(project):
    code = "import sys, venus; venus.World().step(); print([m for m in sys.modules if m.endswith('widgets.system')])"
    project.program = ["-c", code]
    assert project.venus().stdout == "[]\n"
