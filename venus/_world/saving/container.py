"""The body of a save: compressed MessagePack."""

import zlib

import msgspec

from venus._base.errors import Refusal
from venus._base.files import MB
from venus._base.save_file import unseal
from venus._world.saving.state import SaveState, whole_state


def pack(state: SaveState) -> tuple[bytes, int]:
    try:
        plain = msgspec.msgpack.encode(state)
    except UnicodeEncodeError as error:
        raise Refusal(f"the text {error.object!r} is not valid Unicode") from None
    return zlib.compress(plain, level=1), len(plain)


def unpack(data: bytes, megabytes: float) -> SaveState:
    """`megabytes` bounds its size once it is decompressed."""
    body = unseal(data).body
    try:
        inflater = zlib.decompressobj()
        plain = inflater.decompress(body, int(megabytes * MB))
        if inflater.unconsumed_tail:
            raise Refusal(f"it holds over {megabytes:g} MB, which is more than the world's limits allow")
        state: SaveState = msgspec.msgpack.decode(plain, type=whole_state())
        return state
    except (zlib.error, msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"it is damaged: {error}") from None
