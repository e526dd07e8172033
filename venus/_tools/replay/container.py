"""The bytes of a recording: MessagePack records, each of which can be checked without those after it."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

import msgspec

from venus._base.errors import Refusal
from venus._base.formats import OPENING, Format
from venus._tools.replay.records import End, Finished, Frame, Hash, Header, Record, Stored, Unstarted

FORMAT = Format("recording", b"VenusRec", version=1)
# A record's length, the checksum of that, and the checksum of its body and of all before it.
# The first checksum tells a damaged length from a file that was cut.
_PREFIX = struct.Struct("<III")


class Writer:
    """Each record is with the operating system before `write` returns."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._due = file, FORMAT.opening
        self._checksum = zlib.crc32(self._due)

    def write(self, record: Header | Record) -> None:
        body = msgspec.msgpack.encode(record)
        self._checksum = zlib.crc32(body, self._checksum)
        data, self._due = self._due + _PREFIX.pack(len(body), _of_length(len(body)), self._checksum) + body, b""
        self._file.write(data)
        self._file.flush()


@dataclass(slots=True)
class Stretch:
    """What came from outside during the load, a frame or the teardown, and the hash after it."""

    answers: list[Finished | Unstarted | Stored] = field(default_factory=list)
    digest: bytes | None = None


@dataclass
class Recording:
    header: Header
    load: Stretch = field(default_factory=Stretch)
    frames: list[tuple[Frame, Stretch]] = field(default_factory=list)
    teardown: Stretch | None = None
    """None if the file was cut short."""


def read(data: bytes) -> Recording:
    FORMAT.check(data)
    bodies = _bodies(data)
    if (first := next(bodies, None)) is None:
        raise Refusal("it is truncated, before its first frame")
    try:
        recording = Recording(msgspec.msgpack.decode(first, type=Header))
        stretch = recording.load
        for record in map(msgspec.msgpack.Decoder(Record).decode, bodies):
            if isinstance(record, Finished | Unstarted | Stored):
                stretch.answers.append(record)
            elif recording.teardown:
                raise Refusal("it is damaged: it goes on after its end")
            elif isinstance(record, Hash):
                stretch.digest = record.digest
            elif isinstance(record, End):
                stretch = recording.teardown = Stretch()
            else:
                stretch = Stretch()
                recording.frames.append((record, stretch))
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"it is damaged: {error}") from None
    return recording


def _bodies(data: bytes) -> Iterator[bytes]:
    at, running = OPENING.size, zlib.crc32(data[: OPENING.size])
    while at + _PREFIX.size <= len(data):
        length, of_length, checksum = _PREFIX.unpack_from(data, at)
        start = at + _PREFIX.size
        body = data[start : start + length]
        running = zlib.crc32(body, running)
        sound = of_length == _of_length(length)
        # A power cut can leave zeros where the last writes should be.
        if len(body) < length if sound else data.count(0, at) == len(data) - at:
            return
        if not sound or checksum != running:
            raise Refusal(f"it has been altered or damaged: the checksum at byte {at:,} is wrong")
        yield body
        at = start + length


def _of_length(length: int) -> int:
    return zlib.crc32(length.to_bytes(4, "little"))
