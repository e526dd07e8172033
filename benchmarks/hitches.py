"""The longest frame of the demo game: its menus, its cutscene and the winning run. The window's needs `xvfb-run`.

A run has a process of its own, so that it pays for every first use. A frame's time is its thread's CPU time, and the
least of all runs, which leaves out what the machine did to it. The window's leaves out the rasteriser.
"""

import io
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, redirect_stdout
from tempfile import TemporaryDirectory
from unittest.mock import patch

import yaml
from harness import HERE, Row

import venus

RUNS, WINNING_RUN = 3, 2180
# Into the settings, German, the controls, and back to Play; and after the cutscene, a pause.
MENUS = "down enter down down down enter up enter down down enter escape escape up enter"
CUTSCENE, PAUSE = 660, "escape escape"


def keys() -> tuple[dict[int, list[tuple[str, bool]]], int]:
    """By frame, and the number of frames."""
    found, frame = defaultdict[int, list[tuple[str, bool]]](list), 10
    for taps, wait in (MENUS, CUTSCENE), (PAUSE, 0):
        for key in taps.split():
            found[frame].append((key, True))
            found[frame + 2].append((key, False))
            frame += 5
        frame += wait
    for entry in yaml.safe_load((HERE.parent / "inputs/game.yaml").read_text("utf-8")):
        found[frame + entry["frame"]].append((entry["key"], entry.get("down", True)))
    return found, frame + WINNING_RUN


def play(windowed: bool) -> list[float]:
    (presses, frames), seconds = keys(), []
    with TemporaryDirectory() as saves, venus.World(HERE.parent, save_dir=saves) as world, ExitStack() as stack:
        stack.enter_context(redirect_stdout(io.StringIO()))
        world.load_scene("scenes/game.yaml")
        parts = [world.step]
        if windowed:
            from window import RASTERISING, window

            shown = stack.enter_context(window.opened(world, "Benchmark", (640, 360), live=False))
            for name in RASTERISING:
                stack.enter_context(patch(f"raylib.{name}", lambda *_: None))
            parts = [shown.listen, world.step, shown.draw, shown.show]
        for frame in range(1, frames + 1):
            for key, down in presses.get(frame, ()):
                world.input.key(key, down)
            began = time.thread_time()
            for part in parts:
                part()
            seconds.append(time.thread_time() - began)
        assert not world.errors and world.find("/Rules").behavior("game/rules").state["outcome"] == "won"
    return seconds


def measure() -> Iterator[Row]:
    for name, windowed in ("The core's", False), ("The window's", True):
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            seconds = [min(each) for each in zip(*pool.map(play, [windowed] * RUNS), strict=True)][1:]
        median, longest = statistics.median(seconds), max(seconds)
        detail = f"{longest * 1e3:.1f} ms in frame {seconds.index(longest) + 2:,} against {median * 1e3:.1f} ms"
        yield Row(f"{name} longest frame after the first, against the median", longest / median, 5, "x", detail)
