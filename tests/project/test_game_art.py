"""The demo game's assets are what its own script makes."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def made(root):
    """Models by their size, which follows the map, but not the last bit of a machine's sines."""
    files = [*root.glob("assets/game/*"), *root.glob("examples/mods/**/*.glb")]
    return {path.relative_to(root): path.stat().st_size * (path.suffix == ".glb") for path in files}


@pytest.mark.slow
def test_the_asset_script_makes_every_asset(tmp_path):
    shutil.copytree(ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("game"))
    shutil.copytree(ROOT / "scenes", tmp_path / "scenes")
    subprocess.run([sys.executable, tmp_path / "assets/make_game_assets.py"], check=True, timeout=120)
    assert made(tmp_path) == pytest.approx(made(ROOT), rel=0.01)
