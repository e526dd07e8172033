"""A project's folder, and the files that names stand for."""

import pytest
from system_rig import symlink

import venus

HELLO = 'function M.OnCreate(self) print("hello from " .. self.behavior:GetScriptName()) end'
SCENE = "objects: [{name: A, components: [{type: script, script: a}]}]"


def rejection(project, name):
    world = project.world()
    assert world.create("A").attach(name) is None
    (error,) = world.errors
    return error.message


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["main.yaml", "scenes/main.yaml", "scenes/act/one/main.yaml"])
def test_a_scene_finds_the_project_above_it(project, tmp_path, scene):
    project.script("a", HELLO)
    assert project.venus("run", project.write(scene, SCENE), cwd=tmp_path).stdout == "hello from a\n"


@pytest.mark.slow
@pytest.mark.parametrize("mark", ["mod/venus.yaml", "mod/scripts/other.lua"])
def test_the_nearest_project_wins(project, mark):
    project.script("a", HELLO)
    project.write(mark, "")
    done = project.venus("run", project.write("mod/scenes/main.yaml", SCENE))
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("scenes/main.yaml:1: Load error: there is no file scripts/a.lua")


@pytest.mark.slow
def test_a_scene_in_no_project_is_its_own(project, tmp_path):
    (tmp_path / "lone.yaml").write_text("objects: 1")
    assert project.venus("run", tmp_path / "lone.yaml").stderr.startswith("lone.yaml:1:10: ")


def test_every_spelling_of_a_file_is_one_script(project):
    project.script("enemies/bat", 'print("loaded")')
    symlink(project.root / "scripts/alias.lua", "enemies/bat.lua")
    names = ["enemies/bat", "enemies/bat.lua", "./enemies//bat", "enemies\\bat", "Enemies/BAT.Lua", "alias"]
    cube = project.world().create("A")
    behaviors = [cube.attach(name) for name in [*names, "enemies/../enemies/bat"]]
    assert project.printed() == ["loaded"]
    assert {each.script for each in behaviors} == {"enemies/bat"}
    assert {cube.behavior(name) for name in names} == {behaviors[0]}


@pytest.mark.parametrize("name", ["my script", "épée", "v1.2/boss.final", "007"])
def test_ordinary_file_names_work(project, name):
    project.script(name, HELLO)
    project.start({"A": name})
    assert project.printed() == [f"hello from {name}"]


@pytest.mark.parametrize("name", ["../../out", "..\\..\\out", "a/../../../out", "{}/out", "C:/out", "file", "dir/out"])
def test_no_name_leaves_the_project(project, tmp_path, name):
    (tmp_path / "out.lua").write_text('print("escaped") return {}')
    symlink(project.root / "scripts/file.lua", tmp_path / "out.lua")
    symlink(project.root / "scripts/dir", tmp_path)
    assert "leads outside" in rejection(project, name.format(tmp_path))
    assert project.printed() == []


@pytest.mark.parametrize("name", ["", ".", "a\0b", "x" * 2000], ids=["empty", "dot", "nul", "long"])
def test_what_is_no_file_name_is_rejected(project, name):
    assert "is not a file name" in rejection(project, name)


@pytest.mark.parametrize(
    ("present", "name", "message"),
    [
        ("other.lua", "enemies/bat", "there is no file scripts/enemies/bat.lua"),
        ("spinner.lua", "spiner", 'there is no file scripts/spiner.lua; did you mean "spinner"?'),
        ("enemies/bat.lua", "enemys/bat", 'there is no file scripts/enemys/bat.lua; did you mean "enemies"?'),
        ("spinner.txt", "spiner", "there is no file scripts/spiner.lua"),
        ("spin.txt", "spin", 'there is no file scripts/spin.lua, only "spin.txt"'),
        ("spin.lua.txt", "spin", 'there is no file scripts/spin.lua, only "spin.lua.txt"'),
        ("enemies/bat.lua", "enemies", 'there is no file scripts/enemies.lua, only "enemies"'),
        ("spin.lua/inner.lua", "spin", "scripts/spin.lua is not a file"),
    ],
)
def test_a_missing_script_gives_the_path_and_a_useful_hint(project, present, name, message):
    project.write(f"scripts/{present}", "return {}")
    assert rejection(project, name) == f"Load error: {message}"


def test_a_project_may_be_reached_through_a_link(project, tmp_path):
    project.script("a", HELLO)
    symlink(tmp_path / "link", project.root)
    with venus.World(tmp_path / "link") as world:
        assert world.create("A").attach("a").script == "a"


def test_a_world_keeps_its_root_when_the_process_changes_folder(project, tmp_path, monkeypatch):
    project.script("a", HELLO)
    project.write("scenes/main.yaml", SCENE)
    monkeypatch.chdir(project.root)
    with venus.World() as world:
        monkeypatch.chdir(tmp_path)
        world.load_scene("scenes/main")
    assert project.printed() == ["hello from a"]


def test_a_missing_root_is_refused(tmp_path):
    with pytest.raises(NotADirectoryError, match="nowhere"):
        venus.World(tmp_path / "nowhere")


def test_an_unknown_setting_only_warns(project, caplog):
    project.write("venus.yaml", "limit: {}")
    project.world()
    assert caplog.messages == ['venus.yaml:1:1: warning: there is no setting "limit"; did you mean "limits"?']


@pytest.mark.parametrize("text", ["[1]", "limits: 3", "limits: {tme: 1}", "limits: {time: soon}", "limits: {"])
def test_invalid_settings_are_located(project, text):
    project.write("venus.yaml", text)
    with pytest.raises(venus.SceneError, match=r"^venus\.yaml:\d+:\d+: "):
        project.world()
