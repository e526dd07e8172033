"""`venus play` with real clicks, keys, edits and sound."""

import ctypes.util
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from window_rig import hue, playing, x_server

from venus._features.input.names import KEYS

READY = "if not self.ready then self.ready = true print('ready') end"
SCRIPTED = "objects: [{name: A, components: [{type: script, script: a}]}]"


@pytest.fixture
def env():
    with x_server() as env:
        yield env


def test_every_key_has_a_code():
    keys = pytest.importorskip("venus._play.keys")
    assert {*keys.KEYS.values(), *keys.MOUSE_BUTTONS.values(), *keys.GAMEPAD_BUTTONS.values()} == set(KEYS)


def test_gamepads(project, monkeypatch):
    gamepads = pytest.importorskip("venus._play.gamepads")

    def plugged(slot, state):
        state.buttons[0], state.axes = 1, [0.1, 0, 0, -1, -1, 1]
        return slot == 3

    monkeypatch.setattr("raylib.glfwGetGamepadState", plugged)
    names = "'gamepad_a', 'left_stick_x', 'right_stick_y', 'left_trigger', 'right_trigger'"
    project.script("a", f"function M.Update() for _, name in ipairs({{{names}}}) do print(Input.Axis(name)) end end")
    world = project.load(SCRIPTED)
    pads = gamepads.Gamepads(world)
    for focused, expected in ((True, [1, 0, 1, 0, 1]), (False, [0] * 5)):
        pads.poll(focused)
        world.step()
        assert list(map(float, project.printed())) == expected


@pytest.mark.slow
def test_a_game_larger_than_the_display_is_scaled_to_fit(project, env):
    project.script("button", "function M.OnPointerClick() print('click at ' .. Screen.GetSize().x) end")
    project.script("a", f"function M.Update(self) {READY} end")
    parts = "[{type: panel, color: '#00ff00'}, {type: script, script: button}]"
    button = f"ui: [{{name: B, position: [1500, 300], size: [100, 100], components: {parts}}}]"
    with playing(project, env, f"{SCRIPTED}\n{button}", size="1600x400") as player:
        player.until(lambda: player.pixel(775, 175) == (0, 255, 0))
        player.do("mousemove 775 175 click 1")
        player.sees("click at 1600")


@pytest.mark.slow
def test_the_clipboard_goes_out_and_comes_back(project, env):
    program = """if True:
        import subprocess, venus
        from venus._play.window import opened

        with venus.World(".") as world, opened(world, "Venus", (200, 100), live=True) as window:
            clipboard = world.input._devices().clipboard
            clipboard.is_wanted = True
            for keys, copied in (("ctrl+v", "\\xe9\\U0001f600"), ("shift+Insert", "\\u20ac" * 30_000)):
                clipboard.copy(copied)
                window.listen()
                clipboard.text = ""
                subprocess.run(["xdotool", "search", "--name", "Venus", "windowfocus", "--sync", "key", keys])
                while not clipboard.text:
                    window.listen()
                print(len(clipboard.text), copied.startswith(clipboard.text))
    """
    command = [sys.executable, "-c", program]
    assert subprocess.check_output(command, cwd=project.root, env=env, text=True, timeout=60) == "2 True\n21845 True\n"


@pytest.mark.slow
def test_mouse_and_keyboard(project, env):
    project.script("button", "function M.OnPointerClick() print('click') end")
    project.script(
        "a",
        """function M.Update(self)
          READY
          for _, key in ipairs({"escape", "w", "mouse_right", "keypad_enter", "left_shift", "slash"}) do
            if Input.WasPressed(key) then print("down " .. key)
            elseif Input.WasRepeated(key) then print("again " .. key) end
            if Input.WasReleased(key) then print("up " .. key) end
          end
          if Input.GetText():find("?", 1, true) then print("typed") end
          if Input.Axis("wheel") > 0 then print("wheel") end
          if Screen.GetSize().x == 500 then print("resized") end
          if Input.WasPressed("l") then Input.SetCursorLocked(true) self.at = Input.PointerPosition() end
          if Input.WasPressed("k") then print("locked") end
          if self.at and Input.PointerDelta().x > 0 and Input.PointerPosition() == self.at then print("turned") end
          if Input.WasPressed("q") then Application.Quit() end
        end""".replace("READY", READY),
    )
    button = "ui: [{name: B, components: [{type: panel}, {type: script, script: button}]}]"
    with playing(project, env, f"{SCRIPTED}\n{button}") as player:
        player.do("mousemove 50 50 click --repeat 3 --delay 1 1 click 3 click 4 key Escape KP_Enter question")
        player.sees("wheel", "typed", "down mouse_right", "up escape", "down keypad_enter", "up left_shift", "up slash")
        assert player.printed().count("click") == 3
        player.do("search --name Venus windowsize 500 320")
        player.sees("resized")
        player.do("key l")
        player.until(lambda: player.do("key k") or "locked" in player.printed())
        player.until(lambda: player.do("mousemove_relative 9 0") or "turned" in player.printed())
        player.do("keydown w")
        player.sees("down w", "again w")
        player.do(f"windowfocus {player.do('search --maxdepth 0 --name .*').split()[0]}")
        player.sees("up w")
        player.do("keyup w search --name Venus windowfocus --sync")
        player.do("key q")
        assert player.process.wait(20) == 0


@pytest.mark.slow
def test_a_stall_is_not_made_up_for(project, env):
    project.script("a", f"function M.Update(self) {READY} print(Time.DeltaTime()) end")
    with playing(project, env, SCRIPTED) as player:
        player.process.send_signal(signal.SIGSTOP)
        time.sleep(0.3)
        before = len(player.printed())
        player.process.send_signal(signal.SIGCONT)
        player.until(lambda: len(player.printed()) > before + 3)
        assert max(map(float, player.printed()[1:])) == pytest.approx(0.1)


@pytest.mark.slow
def test_edits_show_at_once(project, env):
    from PIL import Image

    good = f"function M.Update(self) {READY} end"
    project.script("a", good)
    image = project.write("assets/a.png", b"not yet")
    with playing(project, env, SCRIPTED + "\nui: [{name: I, components: [{type: image, image: a.png}]}]") as player:
        for color, expected in (("lime", "g"), ("red", "r")):
            Image.new("RGB", (4, 4), color).save(image)
            player.until(lambda expected=expected: hue(player.pixel(50, 50)) == expected)
        for mistake in ("function M.Update(", "function M.Update() error('oh') end"):
            project.script("a", mistake)
            player.until(lambda: hue(player.pixel(380, 285)) == "r")
            project.script("a", good)
            player.until(lambda: hue(player.pixel(380, 285)) != "r")
        player.process.send_signal(signal.SIGINT)
        assert player.process.wait(20) == 130
        assert "Traceback" not in player.logged()


@pytest.mark.slow
@pytest.mark.thorough
def test_sound(project, env, tmp_path):
    import soundfile

    if not ctypes.util.find_library("asound"):
        pytest.skip("playing into a file needs ALSA's library")
    pipe, heard = tmp_path / "speaker", bytearray()
    os.mkfifo(pipe)
    device = f'pcm.!default {{ type file slave.pcm {{ type null }} file "{pipe}" format raw }}'
    (tmp_path / "alsa.conf").write_text(device)
    env = {**env, "ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}

    def listen():
        """At about the speed of a sound card."""
        with pipe.open("rb") as speaker:
            while data := speaker.read(4096):
                heard.extend(data)
                time.sleep(0.01)

    def level(ear=0):
        """Each clip holds one value, so the output is the sum of those that play. Ear 1 is the right."""
        return round(float(np.median(np.frombuffer(bytes(heard[-4096:]) or bytes(8), "f4")[ear::2])), 4)

    threading.Thread(target=listen, daemon=True).start()
    (project.root / "assets").mkdir()
    soundfile.write(project.root / "assets/hum.flac", np.full(2000, 0.2), 22050)
    soundfile.write(project.root / "assets/shot.wav", np.full(22050, 0.2), 22050)
    project.script(
        "a",
        f"""function M.Update(self) {READY}
          local source = AudioSource.Get(self.object)
          if Input.WasPressed("v") then source:SetVolume(0.5) source:SetPitch(2) end
          if Input.WasPressed("s") then source:Stop() end
          if Input.WasPressed("o") then for _ = 1, 3 do Audio.PlayOneShot("shot") end end
          if Input.WasPressed("p") then
            for i = 1, 100 do
              local torch = GameObject.Create("Torch")
              torch:SetPosition(Vector3.new(100 * i - 95, 0, 0))
              AudioSource.Attach(torch, {{clip = "hum", loop = true, autoplay = true, spatial = true, range = 10}})
            end
          end
          if Input.WasPressed("c") then Camera.Attach(self.object) self.object:SetPosition(Vector3.new(110, 0, 0)) end
          if Input.WasPressed("q") then source:Play() Application.Quit() end
        end""",
    )
    source = "{type: audio_source, clip: hum, loop: true, autoplay: true}"
    with playing(project, env, SCRIPTED.replace("[{type", f"[{source}, {{type")) as player:
        player.until(lambda: level() > 0.05)
        time.sleep(0.3)
        player.until(lambda: level() > 0.05)
        one = level()
        for key, share in (("v", 0.5), ("s", 0), ("o", 3), ("x", 0)):
            player.do(f"key {key}")
            player.until(lambda share=share: level() == pytest.approx(one * share, abs=0.005))
        for key, near in (("p", 1), ("c", 0)):
            player.do(f"key {key}")
            player.until(lambda near=near: 0.25 * one < level(near) < 0.5 * one and level(1 - near) < 0.1 * one)
        player.do("key q")
        assert player.process.wait(20) == 0
