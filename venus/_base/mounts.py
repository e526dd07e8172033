"""The file system as a world sees it, in which a zipped mod is a folder: `mods/frost.zip/scripts/x.lua` is a path.

Whatever may be a mod's file is read through here, and not by the methods of its `Path`.
"""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from venus._base.errors import Refusal
from venus._base.files import fold, name_text, patiently, read_bytes
from venus._base.limits import Limits

if TYPE_CHECKING:
    from tempfile import TemporaryDirectory

    from venus._base.archive import Archive, Place

ZIP = ".zip"


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ZIP and os.path.isfile(path)


def zip_around(path: Path) -> Path | None:
    """The zip that a path names, or goes through."""
    return next(filter(is_zip, (path, *path.parents)), None)


class Mounts:
    def __init__(self) -> None:
        self._archives: dict[tuple[str, ...], Archive] = {}
        self._depths: set[int] = set()
        self._scratch: TemporaryDirectory[str] | None = None
        self._copies: dict[Path, Path] = {}
        self._failures: dict[Path, str] = {}
        self._folders: dict[Archive, Path] = {}
        self._closed = False
        self.intercept: Callable[[Path, Callable[[], bytes]], bytes] = lambda _, read: read()
        """Gives the content of each file that is read. The debugger has it give what a past frame found."""

    def mount(self, path: Path, limits: Limits) -> None:
        """`path` is a real one. Raises a Refusal if the zip is unfit."""
        from venus._base.archive import Archive

        self._archives[path.parts] = Archive(path, limits)
        self._depths.add(len(path.parts))

    def is_zipped(self, path: Path) -> bool:
        return self._inside(path) is not None

    def is_file(self, path: Path) -> bool:
        return found[1] in found[0].files if (found := self._inside(path)) else os.path.isfile(path)

    def is_dir(self, path: Path) -> bool:
        return found[1] in found[0].folders if (found := self._inside(path)) else os.path.isdir(path)

    def exists(self, path: Path) -> bool:
        return self.is_file(path) or self.is_dir(path) if self.is_zipped(path) else os.path.exists(path)

    def names(self, folder: Path) -> list[str]:
        """Raises an OSError if it cannot be listed."""
        found = self._inside(folder)
        return found[0].folders[found[1]] if found and self.is_dir(folder) else os.listdir(folder)  # noqa: PTH208

    def subfolder(self, top: Path, name: str) -> Path | None:
        """The folder of that lower-case name, in any letter case."""
        with suppress(OSError):
            return max(filter(self.is_dir, (top / n for n in self.names(top) if n.lower() == name)), default=None)
        return None

    def walk(
        self, top: Path, onerror: Callable[[OSError], object] | None = None
    ) -> Iterator[tuple[str, list[str], list[str]]]:
        """As `os.walk`."""
        if not (found := self._inside(top)):
            yield from os.walk(top, onerror=onerror)
        elif self.is_dir(top):
            (archive, place), names = found, self.names(top)
            folders = [each for each in names if (*place, each) in archive.folders]
            yield str(top), folders, [each for each in names if (*place, each) in archive.files]
            for each in folders:
                yield from self.walk(top / each)

    def read(self, path: Path, megabytes: float) -> bytes:
        return self.intercept(path, lambda: self._read(path, megabytes))

    def _read(self, path: Path, megabytes: float) -> bytes:
        if not (found := self._inside(path)):
            return read_bytes(path, megabytes)
        found[0].copy(found[1], data := io.BytesIO(), megabytes)
        return data.getvalue()

    def on_disk(self, path: Path) -> Path:
        """A file that any program can open. One in a zip is unpacked, with those that it refers to, until `close`."""
        if not (found := self._inside(path)):
            return path
        if path in self._failures:  # A window asks again and again, and finding the damage may take long.
            raise Refusal(self._failures[path])
        if not (path in self._copies and os.path.isfile(self._copies[path])):
            try:
                self._copies[path] = self._unpack_with_side_files(*found)
            except Refusal as refusal:
                self._failures[path] = str(refusal)
                raise
        return self._copies[path]

    def close(self) -> None:
        self._closed = True
        if self._scratch:
            self._scratch.cleanup()

    def _inside(self, path: Path) -> "tuple[Archive, Place] | None":
        for depth in self._depths:
            if archive := self._archives.get(path.parts[:depth]):
                return archive, path.parts[depth:]
        return None

    def _unpack_with_side_files(self, archive: "Archive", place: "Place") -> Path:
        from venus._base.side_files import LARGEST_MODEL, REFERRING, last_word, mentions

        pending, named = [copy := self._unpack(archive, place)], dict[str, list[tuple[str, ...]]]()
        for each in archive.files if copy.suffix.lower() in REFERRING else ():
            if each != place and fold(each[0]) == fold(place[0]):
                named.setdefault(last_word(each[-1]), []).append(each)
        for file in pending:
            with suppress(Refusal):  # Whoever loads the model finds it missing, and says so.
                refers = file.suffix.lower() in REFERRING
                for word in mentions(file.suffix, read_bytes(file, LARGEST_MODEL)) if refers else ():
                    pending += [self._unpack(archive, each) for each in named.pop(word, ())]
        return copy

    def _unpack(self, archive: "Archive", place: "Place") -> Path:
        from tempfile import TemporaryDirectory

        if self._closed:
            raise Refusal("the world is closed, and this file is in a zip")
        try:
            self._scratch = self._scratch or TemporaryDirectory(prefix="venus-", ignore_cleanup_errors=True)
            folder = self._folders.setdefault(archive, Path(self._scratch.name, str(len(self._folders))))
            copy = folder.joinpath(*place)
            if not copy.is_relative_to(folder):  # On Windows, a part such as `C:` starts the path anew.
                raise Refusal(f"cannot unpack {name_text(place[-1])}: its path leads outside the zip")
            if not copy.is_file():
                copy.parent.mkdir(parents=True, exist_ok=True)
                with (draft := folder / ".draft").open("wb") as file:
                    archive.copy(place, file, float("inf"))
                patiently(lambda: draft.replace(copy))
        except OSError as error:
            raise Refusal(f"cannot unpack {name_text(place[-1])}: {error.strerror}") from None
        return copy
