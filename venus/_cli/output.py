"""The files that flags ask for."""

import os
from pathlib import Path

from venus._cli import terminal
from venus._errors import Refusal
from venus._files import write_whole


def check(flag: str, path: Path) -> None:
    """Refuses before the run what would surely fail after it."""
    if str(path) == "-" or os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where this says no
        raise Refusal(f"{flag}: give the name of a file")
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise Refusal(f"{flag}: there is no folder {path.parent}")


def write(flag: str, path: Path, data: bytes) -> None:
    # Replacing the file behind /dev/stdout would throw away what scripts have printed.
    if stream := terminal.stream_at(path):
        stream.flush()
        stream.buffer.write(data)
        return
    try:
        write_whole(path, data)
    except OSError as error:
        raise Refusal(f"{flag}: cannot write {path}: {error.strerror}") from None
