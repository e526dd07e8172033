"""What reaches a command through the shells of each system, and what it leaves for them."""

import json
import os
import subprocess

import pytest
import yaml
from cli_rig import clean, invoke
from click.testing import CliRunner

from venus._cli.main import main

SCENE = "scenes/main.yaml"


@pytest.fixture(autouse=True)
def scene(project):
    project.write(SCENE, "objects: [{name: A}]")


def name_of(project):
    return yaml.safe_load((project.root / SCENE).read_bytes())["objects"][0]["name"]


@pytest.mark.parametrize("flags", [(), ("--prefab",), ("light",)])
def test_a_schema_goes_to_a_file_as_utf8(project, flags):
    assert clean(project.root, "schema", *flags, "--output", "new/a.json") == []
    assert (project.root / "new/a.json").read_text("utf-8").splitlines() == clean(project.root, "schema", *flags)


def test_a_refused_schema_leaves_the_file(project):
    path = project.write("a.json", "old")
    assert (invoke(project.root, "schema", "lihgt", "--output", path).exit_code, path.read_bytes()) == (2, b"old")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_patch_comes_from_stdin(project, encoding):
    patch = '{"object": {"name": "é b"}}\r\n'.encode(encoding)
    assert CliRunner().invoke(main, ["patch", str(project.root / SCENE), "A", "-"], input=patch).exit_code == 0
    assert name_of(project) == "é b"


def test_a_patch_that_has_lost_its_quotes_is_told_so(project):
    done = invoke(project.root, "patch", SCENE, "A", "{object: {name: B}}")
    assert done.exit_code == 2 and "PowerShell" in done.stderr
    assert "PowerShell" not in invoke(project.root, "patch", SCENE, "A", '{"object": ').stderr


@pytest.mark.slow
def test_nothing_in_a_patch_is_expanded(project):
    patch = json.dumps({"object": {"name": "$COIN %COIN%"}})
    assert project.venus("patch", SCENE, "A", patch, env={**os.environ, "COIN": "x"}).returncode == 0
    assert name_of(project) == "$COIN %COIN%"


@pytest.mark.skipif(os.name != "nt", reason="other systems' shells expand these themselves")
def test_paths_take_wildcards_and_a_tilde(project, monkeypatch):
    project.write("scripts/[old]/a.lua", "x = = 1")
    monkeypatch.setenv("USERPROFILE", str(project.root))
    assert "a.lua:1:" in invoke(project.root, "check", "scripts/[old]/*.lua").output
    assert invoke(project.root.parent, "run", f"~/{SCENE}", "--frames", 0).exit_code == 0


@pytest.mark.parametrize("folder", ["plain", "my tower", "a&b/it's"])
def test_the_systems_shell_takes_the_step_after_new(tmp_path, folder):
    step = clean(tmp_path, "new", folder)[1]
    subprocess.run(f"{step} && echo > here", shell=True, cwd=tmp_path, check=True)
    assert (tmp_path / folder / "here").exists()


@pytest.mark.slow
def test_a_dump_to_the_null_device_is_not_printed(project):
    done = project.venus("run", SCENE, "--frames", 1, "--dump", os.devnull)
    assert (done.returncode, done.stdout) == (0, "")
