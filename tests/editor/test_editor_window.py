"""`venus edit`, on a real X server. It takes input in order however slow it is, so each test waits only for results."""

import signal
import sys
from contextlib import contextmanager

import pytest
from cli_rig import invoke
from window_rig import Player, started, x_server

pytestmark = pytest.mark.slow

SCENE = """\
# The yard
objects:
  - name: Box # to climb on
    position: [0.7, 0, 0] # by the gate
    components:
      - { type: mesh, color: "#ff0000" }
      - { type: script, script: spin }
  - name: Shelf
ui:
  - name: Sign
    anchor: center
    size: [400, 200] # wide
    components: [{ type: panel }]
"""
HOST = """
from dataclasses import dataclass

@dataclass
class Health:
    points: int = 10

def setup(world):
    world.register_component("health", Health)
"""
BAR = (0x1B, 0x1D, 0x23)
MIDDLE, FIRST_ROW, SECOND_ROW, UI_ROW, POSITION_Z = (583, 376), (80, 92), (80, 115), (80, 161), (1240, 150)


class Modder(Player):
    def click(self, at):
        self.do("mousemove {} {} click 1".format(*at))

    def drag(self, start, end):
        self.do("mousemove {} {} mousedown 1 mousemove {} {} mouseup 1".format(*start, *end))

    def fill(self, at, text):
        self.click(at)
        self.do(f"type --delay 0 -- {text}")
        self.do("key Return")

    def has_edits(self):
        return "*" in self.do("getwindowfocus getwindowname")

    def saves(self, file):
        """The new text."""
        before = file.read_text("utf-8")
        self.do("key ctrl+s")
        self.until(lambda: file.read_text("utf-8") != before)
        return file.read_text("utf-8")


@pytest.fixture(scope="module")
def env():
    with x_server("-screen", "0", "1280x720x24") as environment:
        yield environment


@contextmanager
def editing(project, env, *flags):
    project.script("spin", 'Script.Param("speed", 5, {max = 50}) function M.OnCreate(self) print("ran") end')
    with started(project, env, "edit", "--size", "1280x720", *flags) as process:
        try:
            modder = Modder(project, env, process)
            modder.until(lambda: modder.pixel(400, 10) == BAR)
            modder.do("search --name Venus.editor windowmove 0 0 windowfocus --sync")
            yield modder
        finally:
            process.terminate()


@pytest.mark.thorough
def test_each_drag_and_each_value_is_one_undo_and_changes_one_line(project, env):
    file = project.write("scenes/main.yaml", SCENE)
    with editing(project, env) as modder:
        modder.click(MIDDLE)
        modder.do("mousemove 583 330 mousedown 1 keydown ctrl mousemove 583 310 key a mousemove 583 282")
        modder.do("mouseup 1 keyup ctrl")
        raised = modder.saves(file)
        assert raised == SCENE.replace("[0.7, 0, 0]", "[0.7, 0.5, 0]")
        modder.fill((1200, 483), "700")
        modder.click(POSITION_Z)
        modder.do("key 2 comma 5")
        assert modder.saves(file) == raised.replace("spin }", "spin, params: { speed: 50 } }")
        modder.do("key BackSpace BackSpace Escape ctrl+z ctrl+z")
        assert modder.saves(file) == SCENE
        modder.do("key ctrl+y")
        assert modder.saves(file) == raised

        modder.click(UI_ROW)
        modder.drag((688, 376), (730, 376))
        resized = modder.saves(file)
        assert "    size: [480, 200] # wide\n" in resized and "    position: [40, 0]\n" in resized

        modder.drag(FIRST_ROW, SECOND_ROW)
        modder.click(SECOND_ROW)
        modder.do("key ctrl+d")
        assert "    children:\n      - name: Box # to climb on\n" in (text := modder.saves(file))
        assert text.count("# by the gate") == 2
        modder.do("key Delete")
        assert modder.saves(file).count("# by the gate") == 1
        assert modder.printed() == []


def test_no_edit_is_lost_to_a_changed_file_a_close_or_a_kill(project, env):
    project.script("aim", 'Script.Param("at", nil, {type = "object"})')
    aimed = SCENE.replace("panel }", 'panel }, { type: script, script: aim, params: { at: "/Shelf" } }')
    file = project.write("scenes/main.yaml", aimed)
    with editing(project, env) as modder:
        modder.click(SECOND_ROW)
        modder.do("key --delay 0 F2 B o x y Return F2 z Escape")  # On the way it has its sibling's name.
        renamed = modder.saves(file)
        assert renamed == aimed.replace("Shelf", "Boxy")
        modder.click(FIRST_ROW)
        modder.fill(POSITION_Z, "0.1")
        modder.until(modder.has_edits)
        file.write_text(theirs := renamed.replace("Boxy", "Rack"))
        # Closing asks, the save is refused, and the edits go to the other file that is offered.
        modder.do("key ctrl+q Escape ctrl+s Return")
        copy = project.root / "scenes/main-copy.yaml"
        modder.until(copy.exists)
        assert (file.read_text("utf-8"), copy.read_text("utf-8")) == (
            theirs,
            renamed.replace("[0.7, 0, 0]", "[0.7, 0, 0.1]"),
        )
        modder.until(lambda: not modder.has_edits())
        modder.do("key Delete")
        modder.until(modder.has_edits)
        modder.process.send_signal(signal.SIGTERM)
        assert modder.process.wait(60) == 130 and "main-copy.yaml.unsaved-1" in modder.logged()
    assert "Box #" not in (rescued := (project.root / "scenes/main-copy.yaml.unsaved-1").read_text("utf-8"))
    assert "Boxy" in rescued


@pytest.mark.thorough
def test_a_mended_scene_opens_and_plays_as_it_is_edited(project, env):
    broken = "objects:\n  - name: Orc\n    components: [{ type: health, pionts: 3 }, { type: script, script: orc }]\n"
    file = project.write("scenes/main.yaml", broken)
    project.write("studio.py", HOST + '    world.expose("Studio.Note")(lambda text: open(text, "w").close())\n')
    project.script("orc", 'function M.OnCreate(self) Studio.Note("has " .. Health.Get(self.object):GetPoints()) end')
    with editing(project, env, "--host", "studio:setup") as modder:
        assert 'scenes/main.yaml:3:34: health has no field "pionts"' in modder.logged()
        file.write_text(mended := broken.replace("pionts", "points"))
        modder.until(lambda: modder.pixel(*MIDDLE) != modder.pixel(1100, 600))
        modder.click(FIRST_ROW)
        modder.fill((1200, 265), "42")
        modder.do("key F5")
        modder.until((project.root / "has 42").exists)
        modder.do("search --name Venus.editor windowraise windowfocus --sync key F5 ctrl+q")
        assert file.read_text("utf-8") == mended
        modder.do("key Return")
        assert modder.process.wait(60) == 0
    assert file.read_text("utf-8") == mended.replace("3", "42")


def test_a_screenshot_shows_the_mistakes_of_a_scene(project, env):
    from PIL import Image

    file = project.write("scenes/main.yaml", "objects: [{name: A, scael: 2}]")
    done = project.venus("edit", file, "--frames", 1, "--size", "900x500", "--screenshot", "shot.png", env=env)
    assert done.returncode == 2 and "scenes/main.yaml:1:21" in done.stderr
    with Image.open(project.root / "shot.png") as shot:
        assert shot.size == (900, 500)
        assert sum(count for count, (r, g, b) in shot.getcolors(1 << 20) if r > 150 and r > 1.7 * max(g, b)) > 100


def test_without_the_extra_or_the_file_it_says_so(project, monkeypatch, caplog):
    assert invoke(project.root, "edit", "scenes/none.yaml").exit_code == 2 and "there is no file" in caplog.text
    monkeypatch.delattr("venus._editor.window")
    monkeypatch.setitem(sys.modules, "venus._editor.window", None)
    done = invoke(project.root, "edit")
    assert done.exit_code == 2 and '"imgui-bundle' in done.stderr and '"raylib' in done.stderr
