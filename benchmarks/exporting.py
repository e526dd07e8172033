"""The exported demo game: its size, and how soon it shows its first frame. It needs a display, such as Xvfb's."""

import math
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import HERE, Row, best_seconds

_VENUS = (sys.executable, "-m", "venus")


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        out = Path(scratch, "game")
        # An export is compiled, so `venus play` gets to keep its bytecode too.
        env = os.environ | {"XDG_DATA_HOME": scratch, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": scratch}
        run = partial(subprocess.run, cwd=HERE.parent, env=env, check=True, capture_output=True)
        began = time.perf_counter()
        run([*_VENUS, "export", "--out", out])
        yield Row("Exporting the demo game", time.perf_counter() - began, math.inf, " s", "")

        zipped = Path(shutil.make_archive(f"{scratch}/zipped", "zip", out)).stat().st_size
        whole = sum(each.stat().st_size for each in out.rglob("*") if each.is_file())
        yield Row("Its size, zipped", zipped / 1e6, 120, " MB", f"{whole / 1e6:.0f} MB unpacked")

        flags = ("--frames", "1", "--size", "320x180", "--save-dir", f"{scratch}/saves")
        commands = ([next(out.glob("Ember Isle*")), *flags], [*_VENUS, "play", *flags])
        exported, played = best_seconds(*(partial(run, each) for each in commands), rounds=4)
        detail = f"{exported:.2f} s against {played:.2f} s, from start to exit"
        yield Row("Its first frame, against `venus play`", exported / played, 1.5, "x", detail)
