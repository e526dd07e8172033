"""The outside of a save's file: a header that can be checked, a slot's info, and the body."""

import hashlib
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from venus._base.errors import Refusal
from venus._base.files import Bytes
from venus._base.formats import Format

FORMAT = Format("save", b"VenusSav", version=2)
_LARGEST_INFO = 8192
# The magic, the version, the length of the rest, and the checksum.
_HEADER = struct.Struct("<8sIQ32s")
_INFO_SIZE = struct.Struct("<H")
LONGEST_HEAD = _HEADER.size + _INFO_SIZE.size + _LARGEST_INFO


class Contents(NamedTuple):
    info: bytes
    body: bytes


def _opening(body: Bytes, info: bytes = b"") -> bytes:
    """All that goes before the body."""
    head = _INFO_SIZE.pack(len(info)) + info
    checksum = _checksum(FORMAT.version, head, body)
    return _HEADER.pack(FORMAT.magic, FORMAT.version, len(head) + len(body), checksum) + head


def seal(body: bytes, info: bytes = b"") -> bytes:
    return _opening(body, info) + body


@contextmanager
def sealed(body: bytearray, info: bytes = b"") -> Iterator[bytearray]:
    """As `seal`, but in place and for a while, since a body may be as large as the game."""
    body[:0] = front = _opening(body, info)
    try:
        yield body
    finally:
        del body[: len(front)]


def unseal(data: bytes) -> Contents:
    FORMAT.check(data)
    if len(data) < _HEADER.size:
        raise Refusal("it is truncated")
    (_, version, length, checksum), rest = _HEADER.unpack_from(data), data[_HEADER.size :]
    if len(rest) < length:
        raise Refusal(f"it is truncated: {length - len(rest):,} bytes are missing")
    if len(rest) > length or checksum != _checksum(version, rest):
        raise Refusal("it has been altered or damaged: its checksum is wrong")
    return _split(version, rest)


def info_in(head: bytes) -> bytes:
    """From the first `LONGEST_HEAD` bytes of a file, unchecked. Empty if it has none."""
    if len(head) < _HEADER.size or not head.startswith(FORMAT.magic):
        return b""
    return _split(_HEADER.unpack_from(head)[1], head[_HEADER.size :]).info


def _split(version: int, rest: bytes) -> Contents:
    if version == 1 or len(rest) < _INFO_SIZE.size:
        return Contents(b"", rest)
    end = _INFO_SIZE.size + _INFO_SIZE.unpack_from(rest)[0]
    return Contents(rest[_INFO_SIZE.size : end], rest[end:])


def _checksum(version: int, *parts: Bytes) -> bytes:
    sha = hashlib.sha256(struct.pack("<I", version))
    for part in parts:
        sha.update(part)
    return sha.digest()
