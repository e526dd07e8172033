"""Moving the selection, modals, scrolling, dragging and tooltips."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from widget_rig import Player, scene, widget

GRID = scene(
    *(widget(f"{row}{column}", "button", (column * 210, "ABC".index(row) * 50)) for row in "ABC" for column in range(3))
)


def rows(count, fields="button", name="S", at=(0, 0)):
    entries = scene(*(widget(f"R{n}", fields, size=(150, 50)) for n in range(count)))
    content = f"children: [{{name: Rows, size: [150, auto], components: [{{type: stack}}], children: {entries}}}]"
    return widget(name, "scroll", at, (200, 200), content)


def dialog(name, *buttons):
    inside = scene(*(widget(each, "button", (0, 50 * n)) for n, each in enumerate(buttons)))
    return f"{{name: {name}, active: false, modal: true, position: [500, 0], children: {inside}}}"


def show(player, **shown):
    for name, active in shown.items():
        player.world.find(name).active = active
    player.world.step()


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ("up left", "A0"),
        ("up up left left", "A0"),
        ("gamepad_down right", "C2"),
        ("tab tab", "C0"),
        ("shift+tab", "B0"),
    ],
)
def test_keys_move_through_a_grid_without_wrapping(project, keys, name):
    player = Player(project, GRID)
    player.select("B1")
    player.tap(*keys.split())
    assert player.selected == name


def test_sideways_keys_do_not_move_within_a_column_of_uneven_widths(project):
    player = Player(project, scene(widget("A", "button", size=(80, 40)), widget("B", "button", (0, 50), (400, 40))))
    player.select("A")
    player.tap("right")
    assert player.selected == "A"


@pytest.mark.parametrize("hold", ["stick", "pad"])
def test_a_held_stick_or_pad_moves_once_and_then_repeats(project, hold):
    player = Player(project, scene(rows(10)))
    player.select("R0")
    player.world.input.axis("left_stick_y", -0.8) if hold == "stick" else player.world.input.key("gamepad_down")
    player.world.step(frames=20)
    assert player.selected == "R1"
    player.world.step(frames=80)
    assert (player.selected, player.value("S")) == ("R9", 300)


def test_widgets_ignore_keys_while_a_script_has_the_focus(project):
    player = Player(project, GRID)
    player.select("A0")
    player.lua("Input.SetFocus(UIObject.Create('Rebinder'))")
    player.tap("down", "enter")
    assert (player.selected, player.take()) == ("A0", [])


def test_pages_give_the_selection_back_in_turn_or_all_at_once(project):
    pages = [dialog("P1", "A1", "A2"), dialog("P2", "B1", "B2"), dialog("P3", "C1")]
    player = Player(project, scene(widget("Out", "button"), *pages))
    player.select("Out")
    for _ in range(2):
        show(player, P1=True)
        player.tap("down")
        show(player, P1=False, P2=True)
        player.tap("down")
        show(player, P2=False, P3=True)
        assert player.selected == "C1"
        show(player, P3=False, P2=True)
        assert player.selected == "B2"
        show(player, P2=False, P1=True)
        assert player.selected == "A2"
        show(player, P2=True)
        show(player, P1=False, P2=False)
        assert player.selected == "Out"


def test_a_script_may_choose_a_modals_first_selection_but_not_one_outside_it(project):
    player = Player(project, scene(widget("Out", "button"), dialog("P", "A1", "A2")))
    player.lua("find('P'):SetActive(true) UI.Select(find('A2')) UI.Select(find('Out'))")
    player.world.step()
    assert player.selected == "A2"
    player.world.find("A2").destroy()
    assert player.selected == "A1"
    assert "no widget" in player.lua("return select(2, pcall(UI.Select, find('P')))")


def test_a_scroll_moves_by_wheel_drag_bar_and_keys_and_presses_nothing(project):
    player = Player(project, scene(rows(10)))
    player.point((50, 50))
    player.axis("wheel", -1)
    assert player.value("S") == 48
    player.drag((50, 150), (50, 120), (50, 100))
    assert player.value("S") == 98
    player.drag((196, 60), (196, 900))
    assert player.value("S") == 300
    player.tap("home")
    assert player.value("S") == 0
    assert {each[:2] for each in player.take()} == {("changed", "S")}


def test_a_finger_flings_a_scroll(project):
    player = Player(project, scene(rows(40)))
    player.drag((50, 190), (50, 170), (50, 150), (50, 130), source="touch1")
    player.world.step(frames=200)
    at_rest = player.value("S")
    player.world.step(frames=10)
    assert 100 < at_rest == player.value("S") < 1800


def test_the_wheel_goes_on_to_the_outer_scroll_at_the_inner_ones_end(project):
    tall = f"children: [{{size: [300, 900], children: [{rows(5)}]}}]"
    player = Player(project, scene(widget("Outer", "scroll", size=(400, 400), more=tall)))
    player.point((50, 50))
    for _ in range(3):
        player.axis("wheel", -1)
    assert (player.value("S"), player.value("Outer")) == (50, 48)


def test_a_script_scrolls_to_an_end_that_it_has_just_moved(project):
    player = Player(project, scene(rows(10)))
    add = "local s = Scroll.Get(find('S')) UIObject.Create('More', find('Rows')) s:SetValue(1e9) return s:GetValue()"
    assert player.lua(add) == 400
    player.world.find("Rows").destroy()
    player.world.step()
    assert (player.value("S"), player.take()) == (0, [])


def test_keys_go_through_a_scroll_before_they_leave_it_and_can_read_one_with_no_widgets(project):
    player = Player(project, scene(rows(6), widget("Back", "button", (0, 205)), rows(6, "panel", "Text", (0, 250))))
    player.select("R3")
    seen = []
    for _ in range(6):
        player.tap("down")
        seen.append(player.selected)
    assert (seen, player.value("Text")) == (["R4", "R5", "Back", "Text", "Text", "Text"], 96)


BAG = scene(
    widget("Gem", "panel}, {type: draggable, group: a", size=(50, 50)),
    widget("Wrong", "drop_target, group: b", (100, 0), (50, 50)),
    widget("Slot", "drop_target, group: a", (200, 0), (50, 50)),
)


def test_a_copy_follows_the_pointer(project):
    player = Player(project, BAG)
    player.point((10, 10), True)
    player.point((310, 110))
    corners = [each.rect[:2] for each in player.items("panel", "Gem") if tuple(each.fields["color"]) == (1, 1, 1, 1)]
    assert corners == [(0, 0), (300, 100)]
    player.point((210, 10), False)
    assert player.take() == [("dropped", "Slot", "Gem")]


def test_keys_carry_a_draggable_among_the_targets_that_take_it(project):
    player = Player(project, BAG)
    player.select("Gem")
    player.tap("enter", "right", "escape")
    assert (player.take(), player.selected) == ([], "Gem")
    player.tap("gamepad_a", "gamepad_right", "gamepad_a")
    assert (player.take(), player.selected) == ([("dropped", "Slot", "Gem")], "Gem")


def test_a_tooltip_comes_for_a_pointer_a_held_finger_and_a_key(project):
    player = Player(project, scene(widget("A", "button"), widget("B", "button}, {type: tooltip, text: Hint", (0, 50))))

    def shown():
        early = "Hint" in player.texts()
        player.world.step(frames=40)
        return early, "Hint" in player.texts()

    player.point("B", True, "touch1")
    assert shown() == (False, True)
    player.point("B", False, "touch1")
    assert shown() == (False, False)
    player.point("B")
    assert shown() == (False, True)
    player.click("B")
    assert shown() == (False, False)
    player.click("A")
    player.tap("down")
    assert shown() == (False, True)


EVERYTHING = scene(
    rows(8, "toggle"),
    widget("D", "dropdown, options: [a, b, c]", (210, 0)),
    widget("F", "text_field}, {type: tooltip, text: Hint, delay: 0", (210, 50)),
    widget("L", "slider", (210, 100)),
    widget("Gem", "panel}, {type: draggable", (210, 150), (50, 50)),
    widget("Slot", "drop_target", (300, 150), (50, 50)),
)
MOVES = st.one_of(
    st.tuples(
        st.just("key"),
        st.sampled_from(["up", "down", "left", "right", "tab", "enter", "escape", "shift", "end", "gamepad_up"]),
        st.booleans(),
    ),
    st.tuples(st.just("text"), st.just("x")),
    st.tuples(
        st.just("axis"), st.sampled_from(["wheel", "left_stick_y", "right_stick_y"]), st.sampled_from([-1, 0, 1])
    ),
    st.tuples(
        st.just("pointer"),
        st.sampled_from(["mouse", "touch1"]),
        st.tuples(st.integers(0, 420), st.integers(0, 210)),
        st.none(),
        st.sampled_from([None, True, False]),
    ),
)


@pytest.mark.slow
@settings(max_examples=8)
@given(moves=st.lists(MOVES, min_size=20, max_size=40), cut=st.integers(0, 19))
def test_a_save_at_any_moment_goes_on_the_same(project, tmp_path, moves, cut):
    outcomes = []
    for saves in (False, True):
        player = Player(project, EVERYTHING, deterministic=True)
        for number, (call, *arguments) in enumerate(moves):
            getattr(player.world.input, call)(*arguments)
            player.world.step()
            if saves and number == cut:
                player.world.save(tmp_path / "a.save")
                player.world.restore(tmp_path / "a.save")
        drawn = [(each.kind, each.rect, dict(each.fields)) for each in player.world.ui_draw_list()]
        outcomes.append((player.take(), drawn, player.world.hash()))
        player.world.close()
    assert outcomes[0] == outcomes[1]


def test_loading_a_save_that_was_made_in_mid_press_presses_nothing(project, tmp_path):
    player = Player(project, GRID)
    player.point("A0", True)
    player.world.save(tmp_path / "a.save")
    player.point((900, 600), False)
    player.point("A0")
    player.world.restore(tmp_path / "a.save")
    player.world.step(frames=2)
    assert player.take() == []


def test_the_arrows_do_not_reach_what_a_scroll_beside_them_hides(project):
    rows = scene(*(widget(f"R{i}", "button", (0, 50 * i)) for i in range(9)))
    view = widget("S", "scroll, value: 200", size=(200, 100), more=f"children: {rows}")
    player = Player(project, scene(view, widget("B", "button", (300, 0))))
    player.select("B")
    player.tap("up")
    assert player.selected == "B"
    player.tap("left")
    assert player.selected == "R4"
