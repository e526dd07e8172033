"""The bytes of a save: a header that can be checked, then compressed MessagePack."""

import hashlib
import struct
import zlib

import msgspec

from venus._base.errors import Refusal
from venus._base.files import MB
from venus._base.formats import Format
from venus._world.saving.state import SaveState, whole_state

FORMAT = Format("save", b"VenusSav", version=1)
# The magic, the version, the length of the body, and the checksum.
_HEADER = struct.Struct("<8sIQ32s")


def pack(state: SaveState) -> bytes:
    try:
        body = zlib.compress(msgspec.msgpack.encode(state), level=1)
    except UnicodeEncodeError as error:
        raise Refusal(f"the text {error.object!r} is not valid Unicode") from None
    return _HEADER.pack(FORMAT.magic, FORMAT.version, len(body), _checksum(FORMAT.version, body)) + body


def unpack(data: bytes, megabytes: float) -> SaveState:
    """`megabytes` bounds its size once it is decompressed."""
    FORMAT.check(data)
    if len(data) < _HEADER.size:
        raise Refusal("it is truncated")
    (_, version, length, checksum), body = _HEADER.unpack_from(data), data[_HEADER.size :]
    if len(body) < length:
        raise Refusal(f"it is truncated: {length - len(body):,} bytes are missing")
    if len(body) > length or checksum != _checksum(version, body):
        raise Refusal("it has been altered or damaged: its checksum is wrong")
    try:
        inflater = zlib.decompressobj()
        plain = inflater.decompress(body, int(megabytes * MB))
        if inflater.unconsumed_tail:
            raise Refusal(f"it holds over {megabytes:g} MB, which is more than the world's limits allow")
        state: SaveState = msgspec.msgpack.decode(plain, type=whole_state())
        return state
    except (zlib.error, msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"it is damaged: {error}") from None


def _checksum(version: int, body: bytes) -> bytes:
    return hashlib.sha256(struct.pack("<I", version) + body).digest()
