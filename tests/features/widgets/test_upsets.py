"""Widgets that scripts change under the player's hands."""

import random
from dataclasses import make_dataclass

import pytest
from widget_rig import Player, scene, widget

ROWS = [widget(f"R{n}", f"button, label: r{n}", (0, 50 * n), (150, 40)) for n in range(6)]
INNER = widget(
    "Inner", "scroll, direction: horizontal", (0, 300), (150, 60), f"children: [{widget('Far', 'slider', (90, 0))}]"
)
KINDS = {
    "Button": "button, label: Go}, {type: tooltip, text: Tip, delay: 0",
    "Toggle": "toggle, pref: music",
    "Slider": "slider, pref: volume",
    "Dropdown": "dropdown, options: [a, b, c, d, e, f, g, h, i, j, k], pref: mode",
    "TextField": "text_field, value: hello, pref: name",
    "Draggable": "draggable}, {type: panel",
    "DropTarget": "drop_target",
}
SCENE = scene(
    *(widget(name, fields, (0, 50 * n)) for n, (name, fields) in enumerate(KINDS.items())),
    widget("Scroll", "scroll", (220, 0), (170, 330), f"children: {scene(*ROWS, INNER)}"),
    widget(
        "Dialog", "panel", (100, 100), (200, 200), f"modal: true, active: false, children: [{widget('Ok', 'button')}]"
    ),
    "{name: Imp, size: [0, 0], components: [{type: script, script: imp}]}",
)
IMP = """
    local CLASSES = {Button, Toggle, Slider, Dropdown, TextField, Scroll, Draggable, DropTarget, Tooltip}
    local function each(object, act)
      for _, class in ipairs(CLASSES) do
        if class.Get(object) then act(class.Get(object), class) end
      end
    end
    local UPSETS = {
      function(o) o:Destroy() end,
      function(o) o:SetActive(false) end,
      function(o) each(o, function(c) c:SetEnabled(false) end) end,
      function(o) each(o, function(_, class) class.Detach(o) end) end,
      function(o) each(o, function(_, class) class.Detach(o) class.Attach(o) end) end,
      function(o) o:SetParent(UIObject.Create("Home")) end,
      function(o) o:SetSize(Vector2.new(0, 0)) end,
      function(o) o:SetLocalScale(0) end,
      function(o) o:SetLocalRotation(90) end,
      function(o) o:SetModal(true) end,
      function(o) if o:GetParent() then o:GetParent():Destroy() end end,
      function(o) if o:GetParent() then each(o:GetParent(), function(_, class) class.Detach(o:GetParent()) end) end end,
      function(o) if Dropdown.Get(o) then Dropdown.Get(o):SetOptions({}) end end,
      function(o) if TextField.Get(o) then TextField.Get(o):SetValue("") end end,
      function(o) UI.Select(nil) end,
      function(o, self) if self.dialog then self.dialog:SetActive(not self.dialog:IsActive()) end end,
      function(o) Scene.Load("main") end,
    }
    local function upset(self, object)
      if object and math.random() < 0.4 then UPSETS[math.random(#UPSETS)](object, self) end
    end
    function M.OnCreate(self)
      self.dialog = UIObject.Find("Dialog")
      for _, name in ipairs({"pressed", "changed", "submitted", "dropped"}) do
        self.behavior:Subscribe("venus:" .. name, upset)
      end
    end
    function M.Update(self)
      if math.random() < 0.1 then upset(self, UI.GetSelected()) end
    end
"""
KEYS = ("tab", "enter", "down", "up", "left", "right", "end", "page_down", "escape", "backspace", "gamepad_down")


def act(world, dice):
    roll, at = dice.random(), (dice.uniform(0, 400), dice.uniform(0, 350))
    if roll < 0.55:
        world.input.pointer(dice.choice(("mouse", "mouse", "touch1")), at=at, down=dice.choice((True, False, None)))
    elif roll < 0.65:
        for down in (True, False):
            world.input.pointer("mouse", at=at, down=down)
    elif roll < 0.9:
        key = dice.choice(KEYS)
        for down in (True, False):
            world.input.key(key, down)
    elif roll < 0.95:
        world.input.axis("wheel", -2)
    else:
        world.input.text("x")
    world.step()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_nothing_that_a_listener_does_upsets_the_frame_or_a_save(project, tmp_path, seed):
    project.script("imp", IMP)
    world, twin = (project.load(f"ui: {SCENE}", seed=seed, deterministic=True) for _ in range(2))
    for frame in range(200):
        for each in (world, twin):
            act(each, random.Random(seed * 1000 + frame))
        world.ui_draw_list()
        if frame % 50 == 25:
            twin.save(tmp_path / "save")
            twin.restore(tmp_path / "save")
    assert (world.errors, world.hash()) == ([], twin.hash())


@pytest.mark.parametrize(
    ("fields", "stored", "call"),
    [
        ("dropdown", '"large"', "Dropdown.Get(o):SetOptions({'small', 'large'})"),
        ("slider", "80", "Slider.Get(o):SetMin(10) Slider.Get(o):SetMax(100)"),
        ("text_field, max_length: 2", '"Zoe"', "TextField.Get(o):SetMaxLength(1) TextField.Get(o):SetMaxLength(9)"),
    ],
)
def test_a_setting_outlasts_bounds_that_a_script_gives_late(project, fields, stored, call):
    project.write("saves/prefs.game.json", f'{{"k": {stored}}}')
    player = Player(project, scene(widget("W", f"{fields}, pref: k")))
    player.lua(f"local o = find('W') {call}")
    player.world.step()
    assert player.value("W") == player.lua("return Prefs.Get('k')") == player.lua(f"return {stored}")


@pytest.mark.parametrize(
    ("then", "settings"),
    [
        ("Prefs.Set('k', 0.75)", {"k": 0.75}),
        ("slider:SetPref('other')", {"k": 0.25}),
        ("Slider.Detach(find('W')) Slider.Attach(UIObject.Create('New'), {value = 1})", {"k": 0.25}),
    ],
)
def test_a_value_that_is_not_yet_written_goes_to_its_own_setting_unless_that_is_newer(project, then, settings):
    player = Player(project, scene(widget("W", "slider, pref: k")))
    player.lua(f"local slider = Slider.Get(find('W')) slider:SetValue(0.25) {then}")
    player.world.step()
    assert player.lua("return {k = Prefs.Get('k'), other = Prefs.Get('other')}") == settings


@pytest.mark.parametrize("name", ["Slider", "Draggable", "R1"])
def test_a_modal_ends_a_drag_outside_it(project, name):
    project.script("imp", "")
    player = Player(project, SCENE)
    x, y = player.middle(name)
    player.point((x, y), True)
    player.point((x, y - 10))
    player.lua("find('Dialog'):SetActive(true)")
    player.take()
    drawn = [len(player.world.ui_draw_list())]
    for down in (None, False):
        player.point((x + 50, y - 40), down)
        drawn.append(len(player.world.ui_draw_list()))
    assert (player.take(), drawn[1]) == ([], drawn[2])


def test_a_keys_tooltip_goes_when_a_script_moves_the_selection(project):
    project.script("imp", "")
    player = Player(project, SCENE)
    player.select("Toggle")
    player.tap("up")
    assert "Tip" in player.texts()
    player.select("Slider")
    assert "Tip" not in player.texts()


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("slider", {"value": 50, "max": 100}),
        ("dropdown", {"value": "b", "options": ["a", "b"]}),
        ("text_field, max_length: 1", {"value": "abc", "max_length": 3}),
    ],
)
def test_a_patch_sets_a_value_together_with_its_bounds(project, kind, changes):
    player = Player(project, scene(widget("W", kind)))
    player.world.find("W").patch({kind.partition(",")[0]: changes})
    assert player.value("W") == changes["value"]


@pytest.mark.parametrize(
    ("kind", "fields", "key", "value", "word"),
    [
        ("button", "request: a", "push", "b", "request and push"),
        ("slider", "max: 2", "min", 5, "over its max"),
        ("dropdown", "options: [low, high]", "value", "hihg", 'did you mean "high"'),
    ],
)
def test_a_patch_or_an_override_is_held_to_the_fields_beneath_it(project, kind, fields, key, value, word):
    project.write("prefabs/w.yaml", f"components: [{{type: {kind}, {fields}}}]")
    for mode in ("play", "edit"):
        world = project.load("ui: [{name: W, prefab: w}]", mode=mode)
        with pytest.raises(ValueError, match=word):
            world.find("W").patch({kind: {key: value}})
    (problem,) = project.problems(f"ui:\n- prefab: w\n  components: [{{type: {kind}, {key}: {value}}}]")
    assert (problem.file, problem.line, word in problem.message) == ("scenes/main.yaml", 3, True)


def test_a_hosts_scroll_and_its_function_named_ui_are_left_alone(project):
    world = project.world()
    world.register_component("scroll", make_dataclass("Scroll", [("value", float, 3)]), ui=True)
    world.expose("UI")(lambda: 7)
    world.load_scene(project.write("scenes/main.yaml", f"ui: {scene(widget('A', 'scroll}, {type: toggle'))}"))
    world.step()
    body = "local scroll = Scroll.Get(UIObject.Find('A')) scroll:SetValue(9) return {scroll:GetValue(), UI()}"
    assert project.run_in(world, body) == [9, 7]


def test_values_are_tweened_within_their_bounds_while_the_game_stands_still(project):
    scroll = widget("C", "scroll", (0, 100), more=f"children: [{widget('A', 'panel', size=(100, 500))}]")
    player = Player(project, scene(widget("S", "slider, step: 0.25, pref: k"), scroll))
    project.script("t", """
        function M.OnCreate(self)
          Time.SetTimeScale(0)
          self.behavior:Tween(Slider.Get(UIObject.Find("S")), {value = 0.7}, 0.1)
          self.behavior:Tween(Scroll.Get(UIObject.Find("C")), {value = 900}, 0.1)
        end
    """)  # fmt: skip
    player.world.create_ui("T").attach("t")
    player.world.step(frames=10)
    assert (player.take(), player.value("C"), player.lua("return Prefs.Get('k')")) == ([], 460, 0.75)


def test_a_turned_scroll_keeps_the_selection_in_view_and_the_arrows_go_by_the_screen(project):
    player = Player(
        project, scene(widget("S", "scroll", (300, 300), (170, 120), f"rotation: 90, children: {scene(*ROWS)}"))
    )
    player.select("R4")
    assert player.value("S") == pytest.approx(120)
    player.tap("right")
    assert player.selected == "R3"


def test_a_list_and_a_tooltip_come_where_a_turned_widget_is_drawn(project):
    dropdown = widget("D", "dropdown, options: [aa, bb]}, {type: tooltip, text: Tip, delay: 0")
    children = scene(dropdown, widget("B", "button", (0, 100)))
    player = Player(
        project, scene(widget("P", "panel", (300, 100), (400, 400), f"rotation: 180, children: {children}"))
    )
    player.select("B")
    player.tap("down")
    tip = player.texts()["Tip"]
    player.tap("enter")
    assert all(x >= 500 and 500 <= y < 600 for x, y, *_ in (tip, player.texts()["bb"]))


def test_the_space_that_presses_a_button_is_not_typed_into_the_field_that_it_selects(project):
    project.script("a", """
        function M.OnCreate(self)
          self.behavior:Subscribe("venus:pressed", function() UI.Select(UIObject.Find("F")) end)
        end
    """)  # fmt: skip
    player = Player(
        project, scene(widget("B", "button}, {type: script, script: a"), widget("F", "text_field", (0, 50)))
    )
    player.select("B")
    for typed in ("", " "):
        player.world.input.key("space", True)
        player.type(" ")
        player.world.input.key("space", False)
        assert (player.selected, player.value("F")) == ("F", typed)


def test_an_editor_shows_the_option_that_a_dropdown_will_start_with(project):
    world = project.load(f"ui: {scene(widget('D', 'dropdown, options: [aa, bb]'))}", mode="edit")
    assert "aa" in [each.text for each in world.ui_draw_list()]
