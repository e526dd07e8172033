"""The editor in its window. Whoever opens it calls `frame` until that gives false."""

import io
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import raylib as rl

from venus._editor import backend
from venus._editor.document import Document
from venus._editor.output import Output
from venus._editor.solids import Solids
from venus._editor.stage import Stage
from venus._editor.trial import Launcher, Trial
from venus._editor.workspace import Workspace, window_title
from venus._play import display
from venus._play.budget import Budget

_Size = tuple[int, int]
_POLL_SECONDS = 0.4
_MOST_STEPS = 30


class Window:
    def __init__(
        self, document: Document, gui: backend.Backend, output: Output, trial: Trial, size: _Size | None
    ) -> None:
        """With a `size`, it keeps to that whatever the window's is, and never waits for input."""
        self._document, self._gui, self._trial, self._size = document, gui, trial, size
        budget = Budget(document.world)
        self.stage = Stage(document.world, budget)
        self._workspace = Workspace(document, Solids(document.world, budget), output, trial)
        self._last = self._polled = time.perf_counter()
        self._title = ""

    def frame(self) -> bool:
        document, gui = self._document, self._gui
        if gui.listen(wait=not self._size):
            if self._size:
                return False
            self._workspace.close()
        before, self._last = self._last, time.perf_counter()
        if self._last - self._polled > _POLL_SECONDS:
            self._polled = self._last
            document.poll()
            self._trial.poll()
        shown = display.pixels()
        size, pixels = (self._size, self._size) if self._size else (display.size(), shown)
        # An object can be scaled to nothing or to infinity.
        with np.errstate(all="ignore"):
            # Where drawing is slow, input is caught up with in frames that are not drawn.
            for step in range(_MOST_STEPS):
                gui.begin(size, pixels, 0 if step else self._last - before)
                shot = self._workspace.draw(gui.held)
                gui.end()
                if self._workspace.is_done or not gui.is_behind:
                    break
            self.stage.begin(shot, document.version, pixels, pixels[0] / size[0])
        gui.draw()
        self.stage.picture.show(shown)
        rl.SwapScreenBuffer()
        if self._title != (title := window_title(document)):
            self._title = title
            rl.SetWindowTitle(title.encode(errors="replace"))
        return not self._workspace.is_done

    def screenshot(self, kind: str) -> bytes:
        """The last frame, in one of Pillow's formats."""
        file = io.BytesIO()
        self.stage.picture.read().save(file, kind)
        return file.getvalue()


@contextmanager
def listening() -> Iterator[Output]:
    """To the engine's log."""
    log, output = logging.getLogger("venus"), Output()
    log.addHandler(output)
    try:
        yield output
    finally:
        log.removeHandler(output)


@contextmanager
def opened(document: Document, output: Output, launcher: Launcher, size: _Size, live: bool) -> Iterator[Window]:
    """Raises OSError if there can be no window."""
    trial = Trial(document, output, launcher)
    with display.opened(window_title(document), size, synced=live), backend.started() as gui:
        try:
            yield Window(document, gui, output, trial, None if live else size)
        finally:
            trial.stop()
