"""Freezes the engine and a host with PyInstaller, and moves the result into place whole or not at all."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, suppress
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from venus._base.errors import Refusal
from venus._export import hook_dirs, libraries
from venus._export.contents import Files
from venus._export.licences import notices
from venus._export.names import INTERNAL, LICENCES

if TYPE_CHECKING:
    from PIL.Image import Image

_SUFFIX = ".exe" if sys.platform == "win32" else ""
_UNUSED = (
    # readline is under the GPL.
    *("readline", "tkinter", "_tkinter", "curses", "_curses", "pydoc_data", "lib2to3", "PIL._avif"),
    # The only importer of distutils, which PyInstaller cannot exclude by name from Python 3.12 on.
    "cffi._shimmed_dist_utils",
    *("lupa.lua51", "lupa.lua52", "lupa.lua53", "lupa.lua54", "lupa.lua55", "lupa.luajit20"),
)
# A player's graphics driver needs the versions that came with it.
_PLAYERS_OWN = [f"lib{each}.so" for each in ("stdc++", "gcc_s", "mvec", "X11", "Xau", "Xdmcp", "xcb", "bsd", "md")]
_LINES_SHOWN = 20


def freeze(scratch: Path, name: str, host: str | None, icon: "Image | None") -> tuple[Path, Path]:
    """Gives the folder, which has no project yet, and the program in it."""
    module = host and host.partition(":")[0]
    kept, others = libraries.select(module)
    plan = {
        "path": [os.path.abspath(each) for each in sys.path] if module else [],
        "imports": ["_cffi_backend", *filter(None, [module])],  # raylib loads the first from C.
        "data": libraries.data_files(kept),
        "hooks": hook_dirs(),
        "excludes": [*others, *_UNUSED],
        "players_own": _PLAYERS_OWN,
        "icon": None,
        "internal": INTERNAL,
    }
    if icon and _SUFFIX:
        icon.save(scratch / "icon.ico")
        plan["icon"] = str(scratch / "icon.ico")
    (scratch / "plan.json").write_text(json.dumps(plan), "utf-8")
    (scratch / "launch_game.py").write_text(f"from venus._cli.exported import main\n\nmain({name!a}, {host!a})\n")
    _run_pyinstaller(Path(shutil.copyfile(Path(__file__).with_name("game.spec"), scratch / "game.spec")))

    folder = scratch / "dist" / "game"
    systems = [each for each in sorted((folder / INTERNAL).glob("lib*.so*")) if "python" not in each.name]
    text = notices([*kept.values(), metadata.distribution("pyinstaller")], systems)
    (folder / LICENCES).write_text(text, "utf-8")
    return folder, (folder / f"game{_SUFFIX}").rename(folder / f"{name}{_SUFFIX}")


def _run_pyinstaller(spec: Path) -> None:
    scratch = spec.parent
    search = [str(Path(__file__).parents[2]), *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, search)),
        "PYTHONIOENCODING": "utf-8",
        "PYINSTALLER_CONFIG_DIR": str(scratch / "cache"),
    }
    command = [sys.executable, "-P", "-m", "PyInstaller", "--log-level=WARN", spec.name]
    done = subprocess.run(command, cwd=scratch, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode:
        last = done.stderr.decode(errors="replace").splitlines()[-_LINES_SHOWN:]
        raise Refusal("\n".join(["nothing is written: PyInstaller failed", *last]))


def copy(files: Files, to: Path) -> None:
    """Without their modes, so that what only the author could read, every player can."""
    for name, file in files.items():
        (to / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, to / name)


def deliver(folder: Path, out: Path) -> None:
    """`out` is empty, or not there yet. If this fails, it is left so."""
    with ExitStack() as undo:
        for each in (*reversed(out.parents), out):
            if not each.is_dir():
                each.mkdir()
                undo.callback(each.rmdir)
        # The program comes last, so that it never stands beside half of its files.
        for entry in sorted(folder.iterdir(), key=lambda entry: entry.name not in (INTERNAL, LICENCES)):
            if os.path.lexists(target := out / entry.name):
                raise Refusal(f"nothing is written: {target} has appeared during the export")
            undo.callback(_remove, target)
            shutil.move(entry, target)
        undo.pop_all()


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
