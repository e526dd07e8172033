"""The save folder: what its files are called, how much it may hold, and the only way to it."""

import os
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from venus._base.errors import GAME, Refusal
from venus._base.files import MB, Bytes, fold, name_text, patiently, read_bytes, write_whole
from venus._base.save_file import LONGEST_HEAD, info_in
from venus._base.wording import printable, quote
from venus._features.feature import Services

MOST_SLOTS, MOST_MEGABYTES = 200, 1024
SUFFIX = ".save"
_LONGEST_NAME, _LONGEST_FILE = 64, 255
_SPECIAL = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]')
# Windows takes these for devices, whatever comes after a dot.
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?")


def slot_file(slot: str) -> str:
    """The same on every system and in any letter case. It refuses all but a plain name."""
    folded = fold(slot)
    if not slot:
        why = "it is empty"
    elif len(slot) > _LONGEST_NAME or len((folded + SUFFIX).encode()) > _LONGEST_FILE:
        why = f"it is too long; the limit is {_LONGEST_NAME} characters"
    elif special := _SPECIAL.search(folded):
        why = f"it has '{special[0]}' in it"
    elif folded != folded.strip().strip("."):
        why = "it starts or ends with a dot or a space"
    elif _DEVICE.fullmatch(folded):
        why = "Windows keeps that name for a device"
    else:
        return folded + SUFFIX
    raise Refusal(printable(f'a slot is a plain name such as "quick", and {quote(slot)} is not: {why}'))


def folder_of(owner: str) -> str:
    """What goes before the file of one of its slots."""
    return "" if owner == GAME else f"mod.{owner.lower()}.slots/"


class Listed(NamedTuple):
    file: str
    written: float
    info: bytes


def _info_of(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return info_in(file.read(LONGEST_HEAD))
    return b""


def _slots_in(folder: Path, prefix: str) -> Iterator[Listed]:
    with suppress(OSError):
        for path in folder.iterdir():
            with suppress(OSError):
                status = path.lstat()
                if fold(path.name).endswith(SUFFIX) and stat.S_ISREG(status.st_mode):
                    yield Listed(prefix + name_text(path.name), status.st_mtime, _info_of(path))


class Folder:
    """It is made by the first write. A link in it is never followed. A name may start with a `folder_of`."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, name: str) -> bytes | None:
        try:
            path = self._find(name)
        except OSError as error:
            raise Refusal(f"cannot read the save folder: {error.strerror}") from None
        return read_bytes(path, MOST_MEGABYTES) if path else None

    def exists(self, name: str) -> bool:
        try:
            return self._find(name) is not None
        except (OSError, Refusal):
            return False

    def write(self, name: str, data: Bytes) -> None:
        try:
            folder, leaf = self._split(name)
            folder.mkdir(parents=True, exist_ok=True)
            require_room({fold(path.name): path.lstat().st_size for path in folder.iterdir()}, leaf, data)
            write_whole(self._find(name) or folder / leaf, data)
        except OSError as error:
            raise Refusal(f"cannot write to the save folder: {error.strerror}") from None

    def delete(self, name: str) -> None:
        try:
            if path := self._find(name):
                patiently(lambda: path.unlink(missing_ok=True))
        except OSError as error:
            raise Refusal(f"cannot delete from the save folder: {error.strerror}") from None

    def slots(self, only: str) -> bytes:
        """A list of `Listed`, in MessagePack: the game's, and those of one mod's folder or else of all."""
        import msgspec

        found = list(_slots_in(self._path, ""))
        with suppress(OSError):
            for path in [self._path / only] if only else self._path.glob("mod.*.slots"):
                if not path.is_symlink():
                    found += _slots_in(path, name_text(path.name) + "/")
        return msgspec.msgpack.encode(found)

    def _split(self, name: str) -> tuple[Path, str]:
        folder, _, leaf = name.rpartition("/")
        if folder and (self._path / folder).is_symlink():
            raise Refusal(f"{folder} is a link, not a plain folder")
        return self._path / folder, leaf

    def _find(self, name: str) -> Path | None:
        """A file that was copied in may be spelt in another letter case."""
        folder, leaf = self._split(name)
        path: Path | None = folder / leaf
        if not os.path.lexists(folder / leaf):
            others = sorted(folder.iterdir()) if folder.is_dir() else []
            path = next((each for each in others if fold(each.name) == leaf), None)
        if path and not stat.S_ISREG(path.lstat().st_mode):
            raise Refusal(f"{name} is a link or a folder, not a plain file")
        return path


class Storage:
    """All that a script can learn of the folder comes through these calls, from outside. Each may raise a Refusal."""

    def __init__(self, path: Path, engine: Services) -> None:
        self._folder, self._engine = Folder(path), engine

    def read(self, name: str) -> bytes | None:
        data = self._engine.outside.ask("read", self._folder.read, name)
        return data if isinstance(data, bytes) else None  # A recording may be forged.

    def exists(self, name: str) -> bool:
        return self._engine.outside.ask("exists", self._folder.exists, name) is True

    def write(self, name: str, data: Bytes) -> None:
        self._engine.outside.ask("write", self._folder.write, name, data)

    def delete(self, name: str) -> None:
        self._engine.outside.ask("delete", self._folder.delete, name)

    def slots(self, only: str) -> list[Listed]:
        import msgspec

        with suppress(msgspec.MsgspecError, TypeError, UnicodeDecodeError):  # A recording may be forged.
            listed = self._engine.outside.ask("slots", self._folder.slots, only)
            return msgspec.msgpack.decode(listed, type=list[Listed])
        return []


def require_room(sizes: Mapping[str, int], name: str, data: Bytes) -> None:
    """`sizes` are of the files beside it. Only slots count. Each mod's settings have a limit of their own."""
    if not name.endswith(SUFFIX):
        return
    others = [size for each, size in sizes.items() if each.endswith(SUFFIX) and each != name]
    if name not in sizes and len(others) >= MOST_SLOTS:
        raise Refusal(f"the save folder is at its limit of {MOST_SLOTS} slots; write over one of them")
    if len(data) > sizes.get(name, 0) and sum(others) + len(data) > MOST_MEGABYTES * MB:
        raise Refusal(f"the slots would be over their limit of {MOST_MEGABYTES:,} MB in all")
