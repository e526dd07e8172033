"""`venus new`."""

import errno
import json
from pathlib import Path

import pytest
from cli_rig import invoke

import venus


def run(*arguments):
    return invoke(".", *arguments)


def test_the_project_runs_and_passes_its_tests(tmp_path, caplog):
    folder = tmp_path / "new" / "my game"
    made = run("new", folder)
    assert made.exit_code == 0 and f" '{folder}'" in made.output.replace('"', "'")
    assert run("test", folder).exit_code == 0
    with venus.World(folder) as world:
        world.load_scene("scenes/main.yaml")
        world.step(frames=3)
        assert world.camera and len(world.query("light"))
    assert caplog.records == []
    assert (folder / ".gitignore").read_text("utf-8") == "saves/\n"
    assert (folder / "types/venus.lua").is_file()
    for name in (".luarc.json", *json.loads((folder / ".vscode/settings.json").read_text("utf-8"))["yaml.schemas"]):
        assert isinstance(json.loads((folder / name).read_text("utf-8")), dict)


def test_the_current_folder_will_do_if_it_is_empty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = run("new", ".")
    assert made.exit_code == 0 and "cd " not in made.output
    assert Path("venus.yaml").is_file()


@pytest.mark.parametrize("arguments", [["."], [".hidden"], [".hidden/below"], ["fresh", "--host", "ghost:setup"]])
def test_a_refusal_touches_nothing(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    Path(".hidden").write_text("mine")
    assert run("new", *arguments).exit_code == 2
    assert [(path.name, path.read_text("utf-8")) for path in tmp_path.iterdir()] == [(".hidden", "mine")]


def test_a_full_disk_leaves_nothing(tmp_path, monkeypatch):
    open_file = Path.open

    def open_until_full(path, *arguments, **options):
        if path.name == "prefab.schema.json":
            raise OSError(errno.ENOSPC, "No space left on device")
        return open_file(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_until_full)
    refused = run("new", tmp_path / "a" / "b")
    assert refused.exit_code == 2 and "No space left" in refused.output
    assert list(tmp_path.iterdir()) == []
