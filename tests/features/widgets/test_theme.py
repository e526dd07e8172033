"""`theme.yaml`."""

import pymupdf_fonts
import pytest
from cli_rig import invoke
from widget_rig import Player, scene, widget

from venus._features.ui.text import font_files

BUTTON = scene(widget("B", "button, label: Go"))


def fill(player):
    return "#" + bytes(round(each * 255) for each in player.items("panel", "B")[-1].fields["color"]).hex()[:6]


def test_each_state_has_its_look_and_its_sound(project):
    for name in ("tick", "thud"):
        project.write(f"assets/{name}.wav", b"")
    project.write("theme.yaml", """
        default: {hovered: {color: "#000002", sound: tick}, normal: {color: "#00000f", corner_radius: 3}}
        button:
          normal: {color: "#000001"}
          selected: {color: "#000003"}
          pressed: {color: "#000004", sound: thud}
          disabled: {color: "#000005", text_color: "#ff0000"}
    """)  # fmt: skip
    player = Player(project, BUTTON)
    seen = [fill(player)]
    for down in (None, True, False):
        player.point("Go", down)
        seen.append(fill(player))
    player.world.find("B").patch({"button": {"enabled": False}})
    assert [*seen, fill(player)] == ["#000001", "#000002", "#000004", "#000003", "#000005"]
    assert tuple(player.items("text")[0].fields["color"]) == (1, 0, 0, 1)
    assert player.items("panel")[0].fields["corner_radius"] == 3
    assert [each.clip for each in player.world.audio_events()] == ["tick", "thud"]


def test_a_style_goes_over_the_theme_for_the_widgets_that_name_it(project, caplog):
    project.write("theme.yaml", """
        button: {normal: {color: "#000001", corner_radius: 3}}
        styles: {loud: {default: {normal: {color: "#000002", font_size: 40}}}}
    """)  # fmt: skip
    player = Player(project, scene(widget("B", "button, label: Go, style: loud")))
    assert (fill(player), player.items("panel")[0].fields["corner_radius"]) == ("#000002", 3)
    player.world.find("B").patch({"button": {"style": "luod"}})
    assert (fill(player), player.items("text")[0].fields["font_size"]) == ("#000001", 17)
    assert 'the theme has no style "luod"; did you mean "loud"?' in caplog.text
    project.write("scenes/typo.yaml", "ui: [{components: [{type: slider, style: luod}]}]")
    assert "typo.yaml:1:6: error: the theme has no style" in invoke(project.root, "check").output


def test_states_that_a_theme_leaves_out_come_from_its_normal_one(project):
    project.write("theme.yaml", 'button: {normal: {color: "#800000"}}')
    player = Player(project, BUTTON)
    player.point("Go")
    assert "#800000" < fill(player) < "#a00000"


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("buton: {}", 'did you mean "button"'),
        ("button: {hover: {}}", 'did you mean "hovered"'),
        ("button: {normal: {color: red}}", "#rrggbb"),
        ("button: {color: '#ffffff'}", "no state"),
        ("button: {normal: {color: #ffffff}}", ""),
    ],
)
def test_a_mistake_is_named_with_its_place_and_the_widgets_still_work(project, line, word):
    project.write("theme.yaml", f"# Colors\n{line}\n")
    player = Player(project, BUTTON)
    error = player.world.errors.pop()
    assert (error.script, error.line >= 2, word in error.message) == ("theme.yaml", True, True)
    player.click("Go")
    assert player.take() == [("pressed", "B")]


def test_check_reads_it(project):
    project.write("theme.yaml", "button: {normal: {sound: missing}}\nslider: 3")
    done = invoke(project.root, "check")
    assert (done.exit_code, done.stdout.count("theme.yaml:2:")) == (1, 1)


def test_a_mods_theme_goes_over_the_games_and_a_broken_one_only_warns(project, caplog):
    project.write("theme.yaml", 'button: {normal: {color: "#000001", corner_radius: 2}}')
    for name, theme in (("amber", 'button: {normal: {color: "#000002"}}'), ("broken", "button: 3")):
        project.write(f"mods/{name}/mod.yaml", f"{{id: {name}, version: 1}}")
        project.write(f"mods/{name}/theme.yaml", theme)
    player = Player(project, BUTTON)
    assert (fill(player), player.items("panel")[0].fields["corner_radius"], player.take()) == ("#000002", 2, [])
    assert "mods/broken/theme.yaml:1:" in caplog.text


def test_it_is_reloaded_without_restarting_the_scene(project, watch_clock):
    player = Player(project, scene(widget("B", "toggle")))
    player.world.watch()
    player.click("B")
    player.lua("UI.Select(nil)")
    player.point((900, 600))
    for text in ('default: {normal: {color: "#123456"}}', "default: ["):
        project.write("theme.yaml", text)
        player.world.step()
        assert (player.items("panel")[0].fields["color"].r * 255, player.value("B")) == (pytest.approx(0x12), True)
    assert [each.script for each in player.world.errors] == ["theme.yaml"]


def test_a_widget_is_measured_again_when_its_fonts_file_is_edited(project, monkeypatch):
    monkeypatch.setattr(font_files, "_CHECK_SECONDS", 0)
    project.write("theme.yaml", "button: {normal: {font: a.ttf}}")
    project.write("assets/a.ttf", pymupdf_fonts.myfont("figo"))
    player = Player(project, scene(widget("B", "button, label: iiiiiiii", size=("auto", "auto"))))
    narrow = player.items("panel")[0].rect[2]
    project.write("assets/a.ttf", pymupdf_fonts.myfont("spacemo"))
    player.world.step()
    assert player.items("panel")[0].rect[2] > narrow + 20
