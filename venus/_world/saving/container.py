"""The body of a save: compressed MessagePack."""

import secrets
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec

from venus._base.errors import Refusal
from venus._base.files import MB
from venus._world.saving.state import SaveState, whole_state


def around(make: Callable[[Any], object], middle: Iterable[bytes]) -> Iterator[bytes]:
    """The MessagePack of `make(value)`, in pieces, where `middle` is that of a value too large to copy."""
    mark = secrets.token_bytes(16)
    try:
        before, _, after = msgspec.msgpack.encode(make(msgspec.Raw(mark))).partition(mark)
    except UnicodeEncodeError as error:
        raise Refusal(f"the text {error.object!r} is not valid Unicode") from None
    return chain([before], middle, [after])


def pack(pieces: Iterable[bytes]) -> tuple[bytearray, int]:
    """Gives the body, and its size before it was compressed."""
    deflater, body, size = zlib.compressobj(level=1), bytearray(), 0
    for piece in pieces:
        body += deflater.compress(piece)
        size += len(piece)
    body += deflater.flush()
    return body, size


def unpack(body: bytes, megabytes: float) -> SaveState:
    """`megabytes` bounds its size once it is decompressed."""
    try:
        inflater = zlib.decompressobj()
        plain = inflater.decompress(body, int(megabytes * MB))
        if inflater.unconsumed_tail:
            raise Refusal(f"it holds over {megabytes:g} MB, which is more than the world's limits allow")
        state: SaveState = msgspec.msgpack.decode(plain, type=whole_state())
        return state
    except (zlib.error, msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"it is damaged: {error}") from None
