"""Typing, marking, the clipboard and undo."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from widget_rig import Player, scene, widget

FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467"


def typing(project, fields=""):
    player = Player(project, scene(widget("F", f"text_field, {fields}"), widget("B", "button", (0, 60))))
    player.select("F")
    return player


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ("home right right", "onXe two"),
        ("ctrl+left", "one Xtwo"),
        ("ctrl+backspace", "one X"),
        ("home ctrl+delete", "Xtwo"),
        ("shift+left shift+left", "one tX"),
        ("shift+home right", "one twoX"),
        ("ctrl+a", "X"),
        ("super+a left delete", "Xne two"),
        ("ctrl+shift+left ctrl+x home ctrl+v", "twoXone "),
        ("shift+home ctrl+c end shift+insert", "one twoone twoX"),
        ("backspace backspace ctrl+z", "one twoX"),
        ("backspace left backspace ctrl+z ctrl+z ctrl+y", "one tXw"),
        ("ctrl+alt+a space", "one twoX"),
    ],
)
def test_keys_edit_as_they_do_elsewhere(project, keys, value):
    player = typing(project, "value: one two")
    player.tap(*keys.split())
    player.type("X")
    assert player.value("F") == value


def test_a_character_is_whole_however_many_code_points_it_has(project):
    player = typing(project, "max_length: 3")
    for text in (FAMILY, "xe", "\u0301", "y"):
        player.type(text)
    assert player.value("F") == FAMILY + "xe\u0301"
    player.tap("backspace", "left", "backspace")
    assert player.value("F") == "x"


def test_clicks_put_the_caret_and_mark(project):
    player = typing(project, "value: one two three")
    x, y, _, height = player.texts()["one two three"]
    player.click((x + 1, y + height / 2))
    player.type("A")
    player.world.step(frames=40)
    for _ in range(2):
        player.click((x + 55, y + height / 2))
    player.type("B")
    assert player.value("F") == "Aone B three"
    player.drag((x + 170, y), (x - 50, y))
    player.tap("ctrl+c")
    assert (player.world.input.take_copied(), player.world.input.take_copied()) == ("Aone B three", None)


def test_a_huge_paste_is_cut_to_one_line_and_to_the_limit(project):
    player = typing(project)
    player.world.input.paste("[b]a\r\nb\0" + "é" * 10**7)
    player.tap("ctrl+v")
    assert (player.value("F")[:7], len(player.value("F"))) == ("[b]a bé", 16_384)
    (item,) = player.items("text", "F")
    assert item.fields["text"] == player.value("F")
    assert 180 < item.rect[0] + item.rect[2] <= 200  # Its end, where the caret is, is in view.


def test_the_clipboard_is_taken_only_while_a_field_has_the_focus(project):
    player = typing(project)
    player.select("B")
    player.world.input.paste("secret")
    player.select("F")
    player.tap("ctrl+v")
    assert player.value("F") == ""


def test_it_has_the_keys_until_the_selection_leaves(project):
    project.script("a", "function M.Update() if Input.WasPressed('w') then print('walk') end end")
    player = typing(project)
    player.world.create("Hero").attach("a")
    for leave in ("tab", "down", "gamepad_down", "escape"):
        player.select("F")
        player.tap("w", "left", "enter", leave, "w")
        assert (project.printed(), player.take()) == (["walk"], [("submitted", "F", "")])
    player.select("F")
    player.click((900, 600))
    assert player.lua("return Input.GetFocus()") is None


def test_a_script_that_sets_the_value_starts_the_editing_afresh(project):
    player = typing(project, "max_length: 5")
    player.type("abc")
    player.lua("TextField.Get(find('F')):SetValue('far too long')")
    player.tap("ctrl+z", "backspace")
    assert player.value("F") == "far "


def test_undoing_everything_gives_the_first_value_and_the_limit_holds(project):
    player = typing(project, "max_length: 6")
    keys = st.sampled_from(
        ["left", "right", "home", "shift+left", "shift+end", "backspace", "delete", "ctrl+x", "ctrl+v", "ctrl+a"]
    )
    texts = st.lists(st.sampled_from(["a", " ", "界", "\n"]), min_size=1, max_size=4)

    @given(st.lists(keys | texts, max_size=12))
    def check(moves):
        player.world.find("F").patch({"text_field": {"value": ""}})
        player.tap("home")
        player.world.find("F").patch({"text_field": {"value": "start"}})
        for move in moves:
            player.tap(move) if isinstance(move, str) else player.type("".join(move))
            assert len(player.value("F")) <= 6
        player.tap(*["ctrl+z"] * len(moves))
        assert player.value("F") == "start"

    check()
