"""The process's streams and Ctrl-C, as a command needs them."""

import errno
import io
import logging
import os
import re
import shlex
import signal
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TextIO, cast

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_QUIET_SECONDS = 1.0
_LONGEST_CATCH_UP = 0.25


def prepare() -> None:
    """Both streams exist, are UTF-8 in any locale, and keep their order when they share a pipe or a file."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    with suppress(OSError):
        if isinstance(sys.stdout, io.TextIOWrapper) and os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno()):
            sys.stdout.reconfigure(line_buffering=True)


def stream_at(path: Path) -> TextIO | None:
    """Stdout or stderr, if `path` is where one of them goes."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            # Windows gives every pipe and device the number 0.
            if (status := path.stat()).st_ino and os.path.samestat(status, os.fstat(stream.fileno())):
                return stream
    return None


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of stdout has gone, which Windows calls an invalid argument."""
    if os.name == "nt" and error.errno == errno.EINVAL and error.filename is None:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def shell_word(text: str) -> str:
    """Quoted, if need be, for the system's shell. cmd.exe and PowerShell share only the double quote."""
    if os.name != "nt":
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w.-]+", text) else f'"{text}"'


def abandon_stdout() -> None:
    """Python flushes stdout as it exits, and would report a broken one again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def log_filter(shown: Callable[[logging.LogRecord], bool]) -> Iterator[None]:
    log = logging.getLogger("venus")
    log.addFilter(shown)
    try:
        yield
    finally:
        log.removeFilter(shown)


@contextmanager
def interruptible(interrupt: Callable[[], bool]) -> Iterator[None]:
    """Lets `interrupt` choose a safe moment for the first Ctrl-C, if it answers that it will."""

    def handle(*_: Any) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if not interrupt():
            raise KeyboardInterrupt

    previous = signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


@contextmanager
def progress(frames: float, wanted: bool) -> Iterator[Callable[[], object]]:
    """A bar on a terminal, once the run has proved long. Yields the function that counts a frame."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda: None
        return
    from tqdm import tqdm

    with (
        tqdm(total=frames, unit=" frames", delay=_QUIET_SECONDS, leave=False, file=sys.stderr) as bar,
        redirect_stdout(cast(TextIO, _AboveBar(sys.stdout, bar))) if sys.stdout.isatty() else nullcontext(),
        redirect_stderr(cast(TextIO, _AboveBar(sys.stderr, bar))),
    ):
        try:
            yield bar.update
        except KeyboardInterrupt:
            # One that lands while the bar is being drawn leaves tqdm unaware that there is anything to wipe.
            sys.stderr.write(f"\r{' ' * (bar.ncols or 0)}\r")
            raise


@contextmanager
def pace(dt: float) -> Iterator[Callable[[], object]]:
    """In place of `progress`, for a run that someone is following: the function waits until the next frame is due."""
    due = time.perf_counter()

    def wait() -> None:
        nonlocal due
        sys.stdout.flush()
        now = time.perf_counter()
        due = max(due + dt, now - _LONGEST_CATCH_UP)
        time.sleep(max(due - now, 0))

    yield wait


class _AboveBar:
    """A stream that wipes the bar before it writes. The bar's next update draws it again."""

    def __init__(self, stream: TextIO, bar: Any) -> None:
        self._stream = stream
        self._bar = bar
        self._wiped_at = bar.last_print_t

    def write(self, text: str) -> int:
        if self._bar.last_print_t != self._wiped_at:
            self._wiped_at = self._bar.last_print_t
            self._bar.clear()
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
