"""`venus pack`."""

import os
from pathlib import Path
from zipfile import ZipFile

import pytest
from cli_rig import clean, invoke
from mod_rig import folder_mod, init, zip_mod
from system_rig import need_letter_case, symlink


def test_it_writes_the_same_zip_each_time_without_litter(project):
    litter = dict.fromkeys((".git/HEAD", "assets/Thumbs.db", "scripts/init.lua~", ".DS_Store"), "")
    folder = folder_mod(project, "frost", {**init("print('cold')"), "assets/a.png": "a", **litter}, under="work")
    symlink(folder / "assets/b.png", "a.png")
    assert clean(project.root, "pack", "work/frost") == ["wrote frost.zip: 4 files"]
    os.utime(folder / "mod.yaml", (1e9, 1e9))
    for _ in range(2):  # From inside, where the second finds the first.
        clean(folder, "pack", ".")
    assert (folder / "frost.zip").read_bytes() == (project.root / "frost.zip").read_bytes()
    with ZipFile(folder / "frost.zip") as packed:
        assert packed.namelist() == ["assets/a.png", "assets/b.png", "mod.yaml", "scripts/init.lua"]
    project.world(mods=["frost.zip"]).step()
    assert project.printed() == ["cold"]


def test_it_checks_against_the_project_and_its_other_mods(project):
    project.write("scripts/broken.lua", "not its fault (")
    project.write("scripts/rules.lua", "return {}")
    zip_mod(project, "base", {"scripts/tools.lua": "return {}"})
    zip_mod(project, "frost", {"scripts/old.lua": "("})
    files = init("require('base:tools') require('game:rules')")
    folder_mod(project, "frost", files, "depends: [base]\ncolour: blue", under="work")
    warning, wrote = clean(project.root, "pack", "work/frost", "--out", "mods/frost.zip")
    assert warning.startswith("work/frost/mod.yaml:4:1: warning")
    assert wrote == f"wrote {Path('mods/frost.zip')}: 2 files"


def test_it_needs_no_project(project, tmp_path):
    folder_mod(project, "frost", init("print(1)"), under="../alone")
    assert clean(tmp_path / "alone", "pack", "frost") == ["wrote frost.zip: 2 files"]
    assert clean(tmp_path / "alone/frost", "pack", ".") == ["wrote frost.zip: 2 files"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"mod.yaml": "id: frost"}, 'needs "version"'),
        ({"mod.yaml": "{id: frost, version: 1, depends: [ghost]}"}, "it needs ghost"),
        ({"scripts/data.yaml": "a: 1\na: 2"}, "scripts/data.yaml:2:1"),
        ({"patches/game/nothing.yaml": "name: A"}, "the patch is ignored"),
        ({"patches/game/assets/nothing.png": ""}, "the patch is ignored"),
        ({"assets/a.png": "", "assets/A.png": ""}, "twice"),
    ],
)
def test_a_mistake_leaves_the_old_zip(project, files, said):
    if said == "twice":
        need_letter_case(project.root)
    folder_mod(project, "frost", files, under="work")
    old = project.write("frost.zip", b"old")
    done = invoke(project.root, "pack", "work/frost")
    assert done.exit_code and said in done.output and old.read_bytes() == b"old"


def test_a_link_that_leads_out_is_not_packed(project):
    symlink(folder_mod(project, "frost", under="work") / "notes.txt", project.write("secret.txt", "x"))
    assert "notes.txt: it is a link that leads outside" in invoke(project.root, "pack", "work/frost").stderr
