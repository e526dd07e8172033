"""The cache of large scenes must make no difference but in time."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import pytest

import venus
from venus._yaml import library

SCENE = f"""
objects:
  - name: A
    tags: [one]
    position: [1, 2, 3]
    components:
      - {{type: mesh, color: "#ff0000", model: rock.obj}}
      - {{type: voxel_terrain, boxes: [{{from: [0, 0, 0], to: [2, 0, 2]}}]}}
      - {{type: script, script: a, params: {{list: [1, {{x: 2}}], on: true}}}}
    children: [{{prefab: part}}]
ui: [{{name: U, size: [5, 6], components: [{{type: text, text: Zoë}}]}}]
# {"x" * 40_000}
"""


@pytest.fixture
def cache(project, tmp_path, monkeypatch):
    project.script("a", "")
    project.write("prefabs/part.yaml", "name: Part")
    project.write("assets/rock.obj", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache" / name)
    return tmp_path / "cache/venus/scenes"


@pytest.fixture
def readings(monkeypatch):
    seen, read = [], library.read_scene
    monkeypatch.setattr(library, "read_scene", lambda *given: seen.append(1) or read(*given))
    return seen


def test_a_second_load_parses_nothing_and_gives_the_same_game(project, cache, readings):
    assert project.load(SCENE).hash() == project.load(SCENE).hash()
    assert len(readings) == len(list(cache.iterdir())) == 1


def test_an_edit_of_the_scene_or_of_its_prefab_is_seen(project, cache):
    project.load(SCENE)
    project.write("prefabs/part.yaml", "name: Other")
    assert project.load(SCENE).find("/A/Other")
    assert project.load(SCENE.replace("name: A", "name: B")).find("/B")


def test_an_asset_that_has_gone_is_warned_of(project, cache, caplog):
    project.load(SCENE)
    (project.root / "assets/rock.obj").unlink()
    project.load(SCENE)
    assert "rock.obj" in caplog.text


def test_the_limits_and_the_hosts_components_still_apply(project, cache):
    scene = SCENE.replace("ui:", "  - {components: [{type: health, points: 500}]}\nui:")
    for default in (1, 1.5, "text"):

        @dataclass
        class Health:
            points: type(default) = default

        world = project.world()
        world.register_component("health", Health)
        world.load_scene(project.write("scenes/main.yaml", scene))
        assert world.query("health").fields[0]["points"] == type(default)(500)
    project.load(SCENE)
    assert project.problems(SCENE, limits=venus.Limits(scene_depth=3))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data.replace(b"one", b"two"),
        lambda data: pickle.dumps(Path),
    ],
)
def test_a_damaged_file_is_not_believed(project, cache, readings, damage):
    good = project.load(SCENE).hash()
    (file,) = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert (project.load(SCENE).hash(), len(readings)) == (good, 2)


def test_the_file_of_another_scene_is_not_believed(project, cache):
    project.load(SCENE)
    (first,) = cache.iterdir()
    project.load(SCENE.replace("name: A", "name: B"))
    (second,) = set(cache.iterdir()) - {first}
    first.write_bytes(second.read_bytes())
    assert project.load(SCENE).find("/A")


def test_a_folder_that_cannot_be_written_is_no_fault(project, cache, caplog):
    cache.parent.parent.write_text("in the way")
    assert project.load(SCENE).find("/A") and caplog.messages == []


def test_a_folder_inside_the_project_is_not_used(project, cache, readings, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: project.root / ".cache")
    project.load(SCENE)
    project.load(SCENE)
    assert len(readings) == 2 and not (project.root / ".cache").exists()
