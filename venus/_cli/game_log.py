"""An exported game's output, which also goes to a file in the player's folder."""

import ctypes
import faulthandler
import os
import re
import stat
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TextIO, cast

from venus._base.files import MB
from venus._cli import terminal

_LARGEST, _LAST_WRITES, _LONGEST_WRITE = 8 * MB, 8, 600
_SECRET = re.compile(r"(venus://\S+?/)[0-9a-fA-F]{64}/[0-9a-fA-F]{32}")
_PARENT = -1


def connect_streams() -> bool:
    """Makes sure of stdout and stderr. Says whether someone reads them, which no one does after a double click."""
    is_read = False
    with suppress(AttributeError, OSError):
        is_read = sys.stderr.isatty() or stat.S_ISFIFO(os.fstat(sys.stderr.fileno()).st_mode)
    nowhere = os.devnull
    # A Windows program with no console of its own may borrow that of the shell which started it.
    if sys.platform == "win32" and sys.stderr is None and ctypes.windll.kernel32.AttachConsole(_PARENT):
        nowhere, is_read = "CONOUT$", True
    for number, name in enumerate(("stdout", "stderr"), 1):
        if getattr(sys, name) is None:
            setattr(sys, name, stream := Path(nowhere).open("w"))  # noqa: SIM115
            os.dup2(stream.fileno(), number)
    terminal.prepare()
    return is_read


@contextmanager
def kept(path: Path) -> Iterator[Iterable[str]]:
    """Gives the latest of what goes to stderr. The run before keeps its file. A game that can have none still runs."""
    last_words: deque[str] = deque(maxlen=_LAST_WRITES)
    with ExitStack() as stack:
        file = None
        with suppress(OSError):
            path.replace(path.with_stem(f"{path.stem}-previous"))
        with suppress(OSError):
            file = stack.enter_context(path.open("ab", buffering=0))
        if file and sys.platform != "win32":  # There, each error in Lua would pass for a crash.
            faulthandler.enable(file)
            stack.callback(faulthandler.disable)
        stack.enter_context(redirect_stdout(cast(TextIO, _Tee(sys.stdout, file, deque(maxlen=0)))))
        stack.enter_context(redirect_stderr(cast(TextIO, _Tee(sys.stderr, file, last_words))))
        yield last_words


class _Tee:
    def __init__(self, stream: TextIO, file: Any, latest: deque[str]) -> None:
        self._stream, self._file, self._latest = stream, file, latest

    def write(self, text: str) -> int:
        written = self._stream.write(text)
        # Players pass their logs on.
        text = _SECRET.sub(r"\1...", text)
        self._latest.append(text[-_LONGEST_WRITE:])
        if self._file:
            with suppress(OSError):
                if self._file.tell() > _LARGEST:
                    self._file.truncate(0)
                self._file.write(text.encode(errors="replace"))
        return written

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
