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
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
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
