"""F3, and what `Debug` draws."""

import pytest
from window_rig import hue, playing, shoot

SCRIPTED = "objects: [{name: A, components: [{type: script, script: a}]}]"
SPY = """
    function M.Update(self)
      if not self.gold then self.gold = 7 print("ready") end
      if Input.GetText() ~= "" then print("text " .. Input.GetText()) end
      if Input.WasPressed("f3") or Input.WasPressed("enter") or Input.WasPressed("escape") then print("leak") end
      if Input.WasReleased("left_shift") then print("released") end
    end
"""


def test_the_line_completes_edits_and_recalls(project):
    line = pytest.importorskip("venus._play.console.line").Line(project.world().console.complete)
    line.insert("x = debug")
    for keys, text in (
        ("tab", "x = Debug"),
        (". d tab", "x = Debug.Draw"),
        ("tab tab", "x = Debug.DrawSphere"),
        ("shift+tab", "x = Debug.DrawLine"),
        ("ctrl+w home delete backspace y", "y = Debug."),
    ):
        for key in keys.split():
            line.key(key) if len(key) > 1 else line.insert(key)
        assert line.text == text
    assert line.take() == "y = Debug."
    line.insert("draft")
    assert [line.key(key) or line.text for key in ("up", "up", "down")] == ["y = Debug.", "y = Debug.", "draft"]


@pytest.mark.slow
def test_real_keys_go_to_the_console_and_none_to_the_game(project, env):
    project.script("a", SPY)
    with playing(project, env, SCRIPTED, size="640x400") as player:
        player.do("keydown Shift_L key F3 keyup Shift_L")
        player.until(lambda: player.pixel(400, 220) == (33, 38, 51))
        player.do("mousemove 500 12 click 1 type print(self.go")
        player.do("key Tab parenright Return Up Left plus 1 Return Escape b")
        player.sees("7", "8", "text b")
        assert set(player.printed()) == {"ready", "released", "7", "8", "text b"}


@pytest.mark.slow
@pytest.mark.thorough
def test_an_input_file_can_type_but_not_while_recording(project, env):
    project.script("a", SPY)
    keys = project.write("keys.yaml", "[{frame: 1, key: f3}, {frame: 1, text: print(6 * 7)}, {frame: 2, key: enter}]")
    assert shoot(project, env, SCRIPTED, "--input", keys)[0].stdout.split() == ["ready", "42"]
    assert shoot(project, env, SCRIPTED, "--input", keys, "--record", "run.rec")[0].stdout.split() == ["ready"]
    assert project.venus("replay", "run.rec").returncode == 0


@pytest.mark.slow
def test_shapes_are_drawn_where_they_are(project, env):
    project.script(
        "a",
        """function M.Update()
          local V, C = Vector3.new, Color.new
          Debug.DrawLine(V(-9, 0, -5), V(-1, 0, -5), C(1, 0, 0, 1))
          Debug.DrawSphere(V(2, 0, -5), 0.5, C(0, 1, 0, 1))
          Debug.DrawText(V(0, 2, -5), "####", C(1, 0, 1, 1))
          Debug.DrawText(V(0, 0, 5), "behind", C(1, 1, 0, 1))
        end""",
    )
    camera = "{components: [{type: camera, background: '#000000'}, {type: script, script: a}]}"
    _, picture = shoot(project, env, f"objects: [{camera}]")
    hues = {(x // 134, y // 101, hue(picture.getpixel((x, y)))) for x in range(400) for y in range(300)}
    assert hues >= {(0, 1, "r"), (2, 1, "g"), (1, 0, "rb")} and "rg" not in {each for *_, each in hues}
