"""A progress bar on a terminal, once a run has proved long. It keeps below what is printed, and leaves no trace."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

_QUIET_SECONDS, _SECONDS_APART = 1.0, 0.1
_CELLS = 20


@contextmanager
def progress(frames: float, wanted: bool) -> Iterator[Callable[[], object]]:
    """Yields the function that counts a frame."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda: None
        return
    bar = _Bar(sys.stderr, frames)
    with (
        redirect_stdout(cast(TextIO, _AboveBar(sys.stdout, bar))) if sys.stdout.isatty() else nullcontext(),
        redirect_stderr(cast(TextIO, _AboveBar(sys.stderr, bar))),
    ):
        try:
            yield bar.advance
        finally:
            bar.wipe()


class _Bar:
    def __init__(self, stream: TextIO, frames: float) -> None:
        self._stream, self._frames = stream, frames
        self._began = time.monotonic()
        self._due = self._began + _QUIET_SECONDS
        self._done = self._width = 0

    def advance(self) -> None:
        self._done += 1
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + _SECONDS_APART
        share, rate = self._done / self._frames, self._done / (now - self._began)
        line = f"{share:4.0%} [{'#' * int(share * _CELLS):{_CELLS}}] {self._done}/{self._frames}, {rate:.0f} frames/s"
        line += f", {(self._frames - self._done) / rate:.0f} s left"
        # A line that wraps could not be wiped. Some terminals give their width as 0.
        line = line[: (os.get_terminal_size(self._stream.fileno()).columns or 80) - 1]
        self._width = max(self._width, len(line))
        self._write(line.ljust(self._width))

    def wipe(self) -> None:
        if self._width:
            self._write(" " * self._width + "\r")
            self._width = 0

    def _write(self, text: str) -> None:
        self._stream.write(f"\r{text}")
        self._stream.flush()


class _AboveBar:
    """A stream that wipes the bar before it writes. The bar's next update draws it again."""

    def __init__(self, stream: TextIO, bar: _Bar) -> None:
        self._stream, self._bar = stream, bar

    def write(self, text: str) -> int:
        self._bar.wipe()
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
