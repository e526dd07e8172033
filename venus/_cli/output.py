"""The files that flags ask for."""

import os
from collections.abc import Mapping
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.files import write_whole
from venus._cli import terminal


def check(flag: str, path: Path) -> None:
    """Refuses before the run what would surely fail after it."""
    if str(path) == "-" or os.path.isdir(path):
        raise Refusal(f"{flag}: give the name of a file")
    if not os.path.isdir(path.parent):
        raise Refusal(f"{flag}: there is no folder {path.parent}")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise Refusal(f"{flag}: cannot write {path}: Permission denied")


def check_all(outputs: Mapping[str, Path | None], inputs: Mapping[str, Path]) -> None:
    """Each is by its flag. Only a save may be written over what is read: the save that it goes on from."""
    taken = {os.path.realpath(path): flag for flag, path in inputs.items()}
    for flag, path in outputs.items():
        if path:
            check(flag, path)
            real = os.path.realpath(path)
            other, taken[real] = taken.get(real), flag
            if other and (other, flag) != ("--restore", "--save") and not terminal.stream_at(path):
                raise Refusal(f"{flag}: {path} is also the file of {other}")


def write(flag: str, path: Path, data: bytes, private: bool = False) -> None:
    # Replacing the file behind /dev/stdout would throw away what scripts have printed.
    if stream := terminal.stream_at(path):
        stream.flush()
        stream.buffer.write(data)
        stream.buffer.flush()
        return
    try:
        write_whole(path, data, private)
    except OSError as error:
        raise Refusal(f"{flag}: cannot write {path}: {error.strerror}") from None


def write_with_folders(flag: str, path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"{flag}: cannot make the folder {path.parent}: {error.strerror}") from None
    write(flag, path, data)
