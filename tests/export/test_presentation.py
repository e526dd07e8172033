"""`title`, `icon` and `main_scene`, and what scripts ask of the window."""

import io

import pytest
from cli_rig import clean, invoke
from PIL import Image
from window_rig import playing, x_server

import venus
from venus._models.icons import read_icon

SCENE = "objects: [{name: A, components: [{type: script, script: a}]}]"


@pytest.mark.parametrize(
    ("written", "file"),
    [
        ("title", "scenes/title.yaml"),
        ("scenes\\Title.yaml", "scenes/title.yaml"),
        ("./levels/one", "levels/one.yml"),
        ("frost:cave", "mods/frost/scenes/cave.yaml"),
    ],
)
def test_the_main_scene_is_a_name_or_a_path(project, written, file):
    project.write("venus.yaml", f"main_scene: {written}")
    project.write("mods/frost/mod.yaml", "id: frost\nversion: 1")
    project.script("a", "function M.OnCreate() print('here') end")
    project.write(file, SCENE.replace("script: a", "script: 'game:a'"))
    assert clean(project.root / "scripts", "run", "--frames", 0) == ["here"]
    assert clean(project.root, "check") == []


def test_a_mistake_in_them_has_its_line_and_stops_no_other_scene(project):
    project.write("venus.yaml", "title: [a]\nicon: moth.png\nmain_scene: mian")
    project.write("scenes/main.yaml", "objects: []")
    title, icon, scene = invoke(project.root, "check").stdout.splitlines()
    assert title.startswith("venus.yaml:1:8: warning: title must be") and icon.startswith("venus.yaml:2:7: warning:")
    assert scene.startswith("venus.yaml:3:13: error: main_scene:") and 'did you mean "main"' in scene
    for command in ("run", "serve"):
        done = invoke(project.root, command)
        assert done.exit_code == 2 and "venus.yaml:3:13: main_scene" in done.stderr
    clean(project.root, "run", "scenes/main.yaml", "--frames", 0)


def test_check_reads_the_icon(project):
    project.write("venus.yaml", "icon: moth.png")
    project.write("assets/moth.png", "no picture")
    (line,) = invoke(project.root, "check").stdout.splitlines()
    assert line.startswith("venus.yaml:1:7: warning: icon: it is not a PNG")


def test_a_new_project_is_named_after_its_folder(tmp_path):
    clean(tmp_path, "new", name := "#1 [moths], é")
    assert f'title: "{name}"' in (tmp_path / name / "venus.yaml").read_text("utf-8")
    clean(tmp_path / name, "run", "--frames", 1)


def test_an_icon_is_made_square_or_refused():
    Image.new("RGB", (40, 10), "red").save(file := io.BytesIO(), "PNG")
    icon = read_icon(file.getvalue())
    assert (icon.size, icon.getpixel((128, 128)), icon.getpixel((128, 0))[3]) == ((256, 256), (255, 0, 0, 255), 0)
    for bad in (b"", file.getvalue()[:50]):
        with pytest.raises(ValueError, match="picture"):
            read_icon(bad)


def test_the_host_reads_what_scripts_ask_of_the_window(game):
    world = game.world()
    before = world.hash()
    assert world.window_request == venus.WindowRequest(False, None, 0) and before == game.world().hash()
    assert world.eval(
        "Screen.SetFullscreen(true) Screen.SetWindowSize(Vector2.new(640.4, 480)) return Screen.IsFullscreen()"
    )
    assert world.window_request == venus.WindowRequest(True, (640, 480), 1)
    for call in (
        "WindowSize(Vector2.new(0, 5))",
        "WindowSize(Vector2.new(1e9, 5))",
        "WindowSize(640)",
        "Fullscreen(1)",
    ):
        with pytest.raises(ValueError, match="argument 1 must be"):
            world.eval(f"Screen.Set{call}")
    assert world.window_request == venus.WindowRequest(True, (640, 480), 1)


@pytest.mark.parametrize("deterministic", [False, True])
def test_a_save_holds_the_request_but_undoes_no_later_choice(project, deterministic):
    world, other = (project.world(deterministic=deterministic) for _ in range(2))
    world.eval("Screen.SetWindowSize(Vector2.new(640, 480))")
    world.save(file := project.root / "a.save")
    other.restore(file)
    assert (other.window_request, other.hash()) == (world.window_request, world.hash())
    world.eval("Screen.SetFullscreen(true)")
    assert world.hash() != other.hash()
    world.restore(file)
    assert world.window_request.fullscreen != deterministic


@pytest.mark.slow
def test_the_window_grants_them(project):
    project.write("venus.yaml", "title: Moth Hunt\nicon: moth.png")
    Image.new("RGB", (8, 8), "red").save(project.root / "moth.png")
    project.script(
        "a",
        """function M.Update(self)
          local size = Screen.GetSize()
          if size.x ~= self.width then self.width = size.x print("ready") print(size.x .. "x" .. size.y) end
          if Input.WasPressed("f") then Screen.SetFullscreen(not Screen.IsFullscreen()) end
          if Input.WasPressed("s") then Screen.SetWindowSize(Vector2.new(320, 200)) end
        end""",
    )
    with x_server() as env, playing(project, env, SCENE) as player:
        assert player.do("getwindowfocus getwindowname") == "Moth Hunt - Venus"
        for key, size in (("s", "320x200"), ("f", "800x600"), ("f", "320x200")):
            player.do(f"search --name Venus windowfocus --sync key {key}")
            player.until(lambda size=size: player.printed()[-1] == size)
        assert "icon" not in player.logged()
