"""The demo game's assets are all made by its own script."""

import shutil
import subprocess
import sys

from paths import ROOT


def test_the_asset_script_makes_every_asset(tmp_path):
    shutil.copytree(ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("game"))
    shutil.copytree(ROOT / "scenes", tmp_path / "scenes")
    subprocess.run([sys.executable, tmp_path / "assets/make_game_assets.py"], check=True, timeout=120)
    assert {path.name for path in tmp_path.glob("assets/game/*")} == {path.name for path in ROOT.glob("assets/game/*")}
