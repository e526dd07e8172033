"""A zipped mod, read in place. Nothing that the zip says of itself is believed further than its limits."""

import io
import os
import re
import stat
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import IO, BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from venus._base.errors import Refusal
from venus._base.files import MB, fold, is_litter, name_text
from venus._base.limits import Limits
from venus._base.wording import quote

Place = tuple[str, ...]
"""The parts of a path, from the mod's top."""

_MANIFESTS = ("mod.yaml", "mod.yml")
_LONGEST_NAME, _MOST_LEVELS = 1024, 64
# So much is unpacked at the start, smallest files first, to find damage. The rest is checked as it is read.
_VERIFIED = 16 * MB
# What the format calls things. A record is an entry's part of the table of contents.
_RECORD, _LEAST_RECORD, _ROOMY_RECORD, _LEAST_HEADER, _LONGEST_END = b"PK\1\2", 46, 512, 30, 1 << 17
_ENCRYPTED, _UTF8, _UNICODE_PATH = 0x41, 0x800, 0x7075
_ABSOLUTE = re.compile(r"/|[A-Za-z]:")
_DAMAGE = (BadZipFile, EOFError, zlib.error, struct.error, ValueError, OverflowError, NotImplementedError)


class _Source(io.RawIOBase):
    """What `zipfile` reads from. Its file is open only for each use, since there may be more mods than descriptors."""

    def __init__(self, most_entries: int) -> None:
        self.file: BinaryIO
        self.is_listing = True
        self._most_entries = most_entries

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self.file.seek(offset, whence)

    def read(self, size: int = -1) -> bytes:
        """`zipfile` takes the table of contents in one read, and builds every entry before they can be counted."""
        most = self._most_entries
        if self.is_listing and size > _LONGEST_END + most * _ROOMY_RECORD:
            raise _too_many(most)
        data = self.file.read(size)
        if self.is_listing and data.count(_RECORD) > most + _LONGEST_END // _LEAST_RECORD:
            raise _too_many(most)
        return data


class Archive:
    """Like a folder, it gives what is there now: a zip that has been replaced is listed again."""

    def __init__(self, path: Path, limits: Limits) -> None:
        """Raises a Refusal if it is unfit."""
        self.files: dict[Place, ZipInfo] = {}
        self.folders: dict[Place, list[str]] = {}
        self._path, self._limits = path, limits
        self._stamp: object = None
        with self._opened():
            left = _VERIFIED
            for info in sorted(self.files.values(), key=lambda each: each.file_size):
                if (left := left - max(info.file_size, info.compress_size)) >= 0:
                    self._copy(info, io.BytesIO())

    def copy(self, place: Place, to: IO[bytes], megabytes: float) -> None:
        with self._opened():
            if not (info := self.files.get(place)):
                raise Refusal("this is not a file" if place in self.folders else "the zip has no such file")
            if info.file_size > megabytes * MB:
                raise Refusal(f"the file is over the size limit of {megabytes:g} MB")
            self._copy(info, to)

    def _copy(self, info: ZipInfo, to: IO[bytes]) -> None:
        """In pieces, which is what keeps a file that is larger than it claims from filling the memory."""
        size = 0
        try:
            with self._zip.open(info) as packed:
                while piece := packed.read(MB):
                    size += to.write(piece)
            if size != info.file_size:
                raise EOFError
        except _DAMAGE:
            raise Refusal(f"the zip is damaged at {quote(_name_of(info))}; download or pack it again") from None

    @contextmanager
    def _opened(self) -> Iterator[None]:
        try:
            if not stat.S_ISREG(self._path.stat().st_mode):
                raise Refusal("this is not a file")
            with self._path.open("rb") as file:
                status = os.fstat(file.fileno())
                if (stamp := (status.st_ino, status.st_size, status.st_mtime_ns)) != self._stamp:
                    self._list(file, status.st_size)
                    self._stamp = stamp
                self._source.file = file
                yield
        except OSError as error:
            raise Refusal(f"cannot read the zip: {error.strerror}") from None

    def _list(self, file: BinaryIO, size: int) -> None:
        source = _Source(self._limits.zip_entries)
        source.file = file
        try:
            opened = ZipFile(cast(BinaryIO, source))
        except Refusal:
            raise
        except _DAMAGE:
            raise Refusal("it is damaged, cut short or no zip at all; download or pack it again") from None
        source.is_listing = False
        _check_whole(opened.infolist(), size, self._limits)
        self.files, self.folders = _tree(_from_the_top(_entries(opened.infolist())), self._limits.zip_entries)
        self._zip, self._source = opened, source


def _too_many(most: int) -> Refusal:
    return Refusal(f"the zip has more files and folders than the zip_entries limit of {most:,}")


def _check_whole(infos: list[ZipInfo], size: int, limits: Limits) -> None:
    if len(infos) > limits.zip_entries:
        raise _too_many(limits.zip_entries)
    if (total := sum(each.file_size for each in infos)) > limits.zip_size * MB:
        raise Refusal(f"the zip unpacks to {total / MB:,.1f} MB, over the zip_size limit of {limits.zip_size:g} MB")
    spans = sorted((each.header_offset, each.header_offset + _LEAST_HEADER + each.compress_size) for each in infos)
    if any(end > start for (_, end), (start, _) in pairwise([(0, 0), *spans, (size, size)])):
        raise Refusal("the zip is damaged: its files overlap, or lie outside it; download or pack it again")


def _name_of(info: ZipInfo) -> str:
    """Many archivers write UTF-8 without saying so, and some on Windows give it in an extra field."""
    if info.flag_bits & _UTF8:
        return info.orig_filename
    raw, extra, at = info.orig_filename.encode("cp437"), info.extra, 0
    while not raw.isascii() and at + 4 <= len(extra):
        kind, length = struct.unpack_from("<HH", extra, at)
        if kind == _UNICODE_PATH and extra[at + 5 : at + 9] == struct.pack("<I", zlib.crc32(raw)):
            return extra[at + 9 : at + 4 + length].decode(errors="replace")
        at += 4 + length
    with suppress(UnicodeDecodeError):
        return raw.decode()
    return info.orig_filename


def _entries(infos: list[ZipInfo]) -> list[tuple[Place, ZipInfo]]:
    """The files, without litter. Their names are as the file system would give them."""
    found = []
    for info in infos:
        written = _name_of(info)
        name = written.replace("\\", "/")
        parts = [each for each in name.split("/") if each not in ("", ".")]
        if ".." in parts or (parts and _ABSOLUTE.match(name)):
            raise Refusal(f"its entry {quote(written)} leads outside the zip")
        if "\0" in name or len(name) > _LONGEST_NAME or len(parts) > _MOST_LEVELS:
            raise Refusal(f"its entry {quote(written)} has no usable name")
        if not parts or name.endswith("/") or any(map(is_litter, parts)):
            continue
        kind = stat.S_IFMT(info.external_attr >> 16)
        if kind == stat.S_IFDIR:
            continue
        if kind == stat.S_IFLNK:
            raise Refusal(f"its entry {quote(written)} is a link; zip the file itself, as `venus pack` does")
        if info.flag_bits & _ENCRYPTED:
            raise Refusal(f"its entry {quote(written)} is encrypted; zip it with no password")
        # `zipfile` unpacks the other methods with no bound on memory.
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Refusal(f"its entry {quote(written)} has an unsupported compression; use Deflate, or `venus pack`")
        found.append((tuple(os.fsdecode(each.encode()) for each in parts), info))
    return found


def _from_the_top(entries: list[tuple[Place, ZipInfo]]) -> list[tuple[Place, ZipInfo]]:
    """The top is where the manifest is. A file beside the only folder, such as a readme, is no part of the mod."""
    tops = sorted((place[:-1] for place, _ in entries if place[-1].lower() in _MANIFESTS), key=len)
    if not tops:
        raise Refusal(f"the zip has no {_MANIFESTS[0]}, at its top or in its only folder")
    if not tops[0]:
        return entries
    inside = [(place, info) for place, info in entries if len(place) > 1]
    if len(tops[0]) > 1 or len({fold(place[0]) for place, _ in inside}) > 1:
        folder = quote(name_text("/".join(tops[0])))
        raise Refusal(f"{_MANIFESTS[0]} must be at the zip's top or in its only folder; zip {folder} by itself")
    return [(place[1:], info) for place, info in inside]


def _tree(entries: list[tuple[Place, ZipInfo]], most: int) -> tuple[dict[Place, ZipInfo], dict[Place, list[str]]]:
    """Folders that differ only in letter case are one, as they were to the system that zipped them."""
    files: dict[Place, ZipInfo] = {}
    folders: dict[Place, list[str]] = {(): []}
    spelt: dict[tuple[Place, str], Place] = {}
    for parts, info in entries:
        place: Place = ()
        for depth, part in enumerate(parts, 1):
            key, is_file = (place, fold(part)), depth == len(parts)
            if key not in spelt:
                folders[place].append(part)
                spelt[key] = (*place, part)
                if not is_file:
                    folders[spelt[key]] = []
            elif is_file or spelt[key] in files:
                raise Refusal(f"the zip has {quote(name_text('/'.join(spelt[key])))} twice, letter case aside")
            place = spelt[key]
        files[place] = info
        if len(spelt) > most:
            raise _too_many(most)
    return files, folders
