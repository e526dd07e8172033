# PyInstaller runs this, with the plan that `build.py` has written beside a copy of it.
import json
import sys
from pathlib import Path

plan = json.loads(Path(SPECPATH, "plan.json").read_text("utf-8"))
# Last, so that no file of the host's can pass for a library.
sys.path += [each for each in plan["path"] if each not in sys.path]

found = Analysis(
    [str(Path(SPECPATH, "launch_game.py"))],
    hiddenimports=plan["imports"],
    datas=[tuple(each) for each in plan["data"]],
    hookspath=plan["hooks"],
    excludes=plan["excludes"],
)
binaries = [each for each in found.binaries if not each[0].startswith(tuple(plan["players_own"]))]
if sys.platform == "linux":
    # Each wheel finds its own libraries there, and a zip would hold a second copy for each link.
    found.datas = [each for each in found.datas if each[2] != "SYMLINK"]
    binaries = [each for each in binaries if each[2] != "SYMLINK"]
# It says where on this machine a library was installed from.
datas = [each for each in found.datas if Path(each[0]).name != "direct_url.json"]
program = EXE(
    PYZ(found.pure),
    found.scripts,
    [("X utf8", None, "OPTION")],
    exclude_binaries=True,
    name="game",
    console=sys.platform != "win32",
    icon=plan["icon"],
    contents_directory=plan["internal"],
)
COLLECT(program, binaries, datas, name="game")
