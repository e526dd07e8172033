"""`venus play`."""

import itertools
import math
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from venus._base.distribution import missing_extra
from venus._base.errors import Refusal
from venus._base.limits import LONGEST_SIDE
from venus._cli import output
from venus._cli.icon import icon_of
from venus._cli.session import SceneCommand
from venus._world.inspector import Inspector
from venus._world.world import World

if TYPE_CHECKING:
    from venus._play.window import Window

FIXED_DT = 1 / 60
_MOST_SKIPPED = 30
_SHORTEST_DT = 1 / 250
"""For a driver that ignores vertical sync."""
_LONGEST_DT = 0.1
"""After a stall the game goes on from where it was, and does not leap."""
_CHEAP_HASH = 0.002
PICTURES = {".jpg": "JPEG", ".jpeg": "JPEG", ".bmp": "BMP", ".webp": "WEBP"}


@dataclass
class Play(SceneCommand):
    size: tuple[int, int] | None
    screenshot: Path | None
    dev: bool = field(default=True, kw_only=True)
    """Hot reload, F1 to F3 and errors over the game, which an exported game has only if it is asked."""
    caption: str | None = field(default=None, kw_only=True)
    """For the window of a game that has no title."""

    def _run(self) -> int:
        self._check({"--screenshot": self.screenshot})
        _import_window()
        with self._session(_CHEAP_HASH) as session:
            name = self.caption or Path(self.scene or self.restore or Inspector(session.world).project.root).stem
            is_live = self.frames is None
            with open_window(session.world, name, self.size, is_live, bool(self.record), self.dev) as window:
                session.start(watch=self.dev, exact_input=bool(self.input))
                for dt, drawn in free_frames() if self.frames is None else _fixed_frames():
                    if not (session.goes_on(math.inf if self.frames is None else self.frames) and window.listen()):
                        break
                    session.step(dt, window.intercept)
                    sys.stdout.flush()
                    if drawn:
                        window.draw()
                        window.show()
                if self.screenshot:
                    picture = window.screenshot(PICTURES.get(self.screenshot.suffix.lower(), "PNG"))
                    output.write("--screenshot", self.screenshot, picture)
        return session.report()


def _import_window() -> None:
    try:
        import_module("venus._play.window")
    except (ImportError, OSError) as error:
        raise Refusal(missing_extra("venus play", "play", error)) from None


def open_window(
    world: World, name: str, size: tuple[int, int] | None, live: bool, recording: bool, dev: bool = True
) -> "AbstractContextManager[Window]":
    _import_window()
    from venus._play.window import opened

    width, height = size or (min(max(round(side), 1), LONGEST_SIDE) for side in world.screen_size)
    title = (Inspector(world).settings.presentation.title or name) + " - Venus" * dev
    return opened(world, title, (width, height), live, recording, icon_of(world), dev)


def free_frames() -> Iterator[tuple[float, bool]]:
    """Each frame's dt, and whether to draw it."""
    last = time.perf_counter() - FIXED_DT
    while True:
        time.sleep(max(last + _SHORTEST_DT - time.perf_counter(), 0))
        before, last = last, time.perf_counter()
        yield min(last - before, _LONGEST_DT), True


def _fixed_frames() -> Iterator[tuple[float, bool]]:
    """In real time too: a slow rasteriser gets fewer of them to draw."""
    due = time.perf_counter()
    for frame in itertools.count():
        now = time.perf_counter()
        due = max(due, now - _MOST_SKIPPED * FIXED_DT)
        time.sleep(max(due - now, 0))
        due += FIXED_DT
        yield FIXED_DT, now < due or frame % _MOST_SKIPPED == 0
