"""Saved games."""

from __future__ import annotations

import io
import os
from pathlib import Path
from typing import Any, BinaryIO

from venus._base.errors import Refusal, SaveError
from venus._base.files import read_bytes, read_stream, write_stream, write_whole
from venus._base.save_file import sealed
from venus._features.network import Network
from venus._world.members.base import Members

# What `open` gives. A host's own stream may work without saying that it does.
_FILES = (io.FileIO, io.BufferedReader, io.BufferedWriter)


class SavingMembers(Members):
    def save(self, path: str | os.PathLike[str] | BinaryIO) -> None:
        """Write the whole game to a file or a binary stream. After a SaveError, a file that was there is as it was."""
        self._require_game("save a game")
        target, name = _place(path, "write")
        try:
            with sealed(self._engine.capture()[0]) as data:
                if isinstance(target, Path):
                    write_whole(target, data)
                else:
                    write_stream(target, data)
        except (Refusal, OSError) as error:
            raise SaveError(f"{name}: cannot save: {getattr(error, 'strerror', None) or error}") from None

    def restore(self, path: str | os.PathLike[str] | BinaryIO) -> None:
        """Replace the game with one from a file or a binary stream. If that raises SaveError, nothing has changed."""
        self._require_game("restore a game")
        engine, (source, name) = self._engine, _place(path, "read")
        try:
            self._feature(Network).require_replaceable()
            most = engine.largest_save
            data = read_bytes(source, most) if isinstance(source, Path) else read_stream(source, most)
            if not (data or isinstance(source, Path)):
                raise Refusal("it is at its end; if it has just been written, call seek(0) first")
            engine.load(data, exact=engine.options.deterministic)
        except Refusal as refusal:
            raise SaveError(f"{name}: cannot restore: {refusal}") from None

    def hash(self) -> str:
        """A digest of all that a save would hold of the game, in hexadecimal."""
        self._require_game("be hashed")
        return self._engine.digest()


def _place(given: Any, method: str) -> tuple[Path | BinaryIO, str]:
    """A path or a stream, and what messages call it."""
    if isinstance(given, str | os.PathLike):
        return Path(given), str(Path(given))
    if isinstance(given, io.TextIOBase) or not hasattr(given, method):
        raise TypeError(f"expected a path, or a file that is open in binary mode, got a {type(given).__name__}")
    name = name if isinstance(name := getattr(given, "name", None), str) else "the stream"
    if isinstance(given, io.IOBase) and given.closed:
        raise SaveError(f"{name}: cannot {method} it, since it is closed")
    if isinstance(given, _FILES) and not (given.writable() if method == "write" else given.readable()):
        raise SaveError(f"{name}: it is not open to {method}")
    return given, name
