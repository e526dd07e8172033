"""Venus works away from its checkout, from the files that its wheel holds."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from paths import ROOT

import venus
from venus._base.distribution import missing_extra, requirements


@pytest.mark.slow
def test_the_wheel_runs_the_shipped_scene(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    # The current folder comes first on the path, so this runs the unpacked copy.
    code = "import sys, venus, venus._cli.main as cli; print(venus.__file__); cli.main(sys.argv[1:])"
    command = [sys.executable, "-c", code, "run", ROOT / "scenes/spin.yaml"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60, check=True)
    origin, first, *_ = done.stdout.splitlines()
    assert Path(origin).is_relative_to(tmp_path)
    assert "/Cube/Moon" in first
    assert Path(wheel).name.startswith(f"venus_lua-{venus.__version__}-")

    code = "from venus._base.distribution import requirements; print(*requirements('edit'))"
    from_the_wheel = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert sorted(from_the_wheel) == sorted(requirements("edit"))


@pytest.mark.parametrize(("extra", "library"), [("play", "raylib"), ("edit", "raylib"), ("export", "pyinstaller")])
def test_advice_to_install_an_extra_asks_no_index_for_venus(extra, library):
    libraries = missing_extra("it", extra, ImportError()).partition(" run: ")[2].split('" "')
    assert any(library in each for each in libraries) and not any(each.startswith("venus") for each in libraries)


def test_every_public_name_and_member_is_documented():
    text = " ".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    classes = [getattr(venus, name) for name in venus.__all__ if isinstance(getattr(venus, name), type)]
    members = {name for cls in classes for base in cls.__mro__ if "venus" in base.__module__ for name in vars(base)}
    members |= {name for cls in classes for name in getattr(cls, "__annotations__", ())}
    public = {name for name in (*venus.__all__, *members) if not name.startswith("_")}
    assert public > {"World", "query", "matrices", "position"}
    assert sorted(name for name in public if not re.search(rf"`[\w.]*\b{name}\b", text)) == []
