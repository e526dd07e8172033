"""What the server says of shared objects on the reliable stream."""

import zlib
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from venus._features.network.protocol import Malformed
from venus._features.network.sharing.kept import MOST_KEPT, Kept

_T = TypeVar("_T")
# In bytes. A shorter message gains little by compression.
_SHORT, _LARGEST_UPDATE, _LARGEST_RECORD = 600, 24 << 20, 4 << 20
_MOST = Meta(max_length=1 << 19)
# Of one object, apart from its chunks.
_MOST_DETAILS = 1200

Id = Annotated[int, Meta(ge=0, lt=1 << 48)]
Name = Annotated[str, Meta(max_length=4096)]
Seconds = Annotated[float, Meta(ge=0, le=1e12)]
Ordinal = Annotated[int, Meta(ge=0, lt=64)]
Cell = tuple[int, int, int]


class Own(Struct, array_like=True, tag=0):
    name: Name
    parent: Id
    """A shared object, one of the scene's, or 0."""
    active: bool
    tags: Annotated[tuple[Name, ...], Meta(max_length=64)]
    kept: bool
    components: Annotated[list[Name], Meta(max_length=512)]
    rank: Id = 0
    """It rises from each child of a shared parent to the next."""


class Fields(Struct, array_like=True, tag=1):
    kind: Name
    ordinal: Ordinal
    values: Annotated[dict[str, Any], Meta(max_length=1024)]
    """Those that are not at their defaults, as a save has them."""


class Doing(Struct, array_like=True, tag=2):
    kind: Name
    ordinal: Ordinal
    doing: Annotated[list[Name | int | float | bool | None], Meta(max_length=16)]
    since: Seconds


class Synced(Struct, array_like=True, tag=3):
    name: Name
    """Of a field of `self`. With none, it has the behaviors' own switches and their machines' states."""
    value: Annotated[bytes, Meta(max_length=1 << 16)]
    is_last: bool = False
    """Its object is about to end, so this holds even where that is predicted."""


class Chunk(Struct, array_like=True, tag=4):
    kind: Name
    field: Name
    cell: Cell
    packed: Annotated[bytes, Meta(max_length=1 << 13)]


class Progress(Struct, array_like=True, tag=5):
    """How far it has got with what it is doing, for a client that did not see that begin."""

    kind: Name
    ordinal: Ordinal
    seconds: Seconds


Detail = Own | Fields | Doing | Synced | Chunk | Progress


class Origin(Struct, array_like=True):
    is_scene: bool
    source: Name
    outline: Id
    key: Id
    head: Id


class Record(Struct, array_like=True):
    """What has changed of one object. With an `origin` it is all there is, and the client may have to build it."""

    id: Id
    origin: Origin | None
    details: Raw


class Scene(Struct, array_like=True):
    source: Name
    outline: Id
    first_id: Id
    count: Id
    keys: Annotated[list[Id], _MOST]
    """Those of its 3D objects, if the file has been edited since they were built."""
    kept: Annotated[list[Kept], Meta(max_length=MOST_KEPT)]


class Update(Struct, array_like=True):
    time: Seconds
    scene: Scene | None
    """With one, the update is whole: a copy that is neither in `records` nor `hidden` is gone."""
    players: Annotated[list[Id], Meta(max_length=1000)] | None
    scale: Annotated[float, Meta(ge=0, le=100)]
    paused: bool
    gone: Annotated[list[Id], _MOST]
    hidden: Annotated[list[Id], _MOST]
    """They are out of range."""
    records: Annotated[list[Record], _MOST]
    poses: bytes
    """Rows of `poses.EXACT`."""


encode = msgspec.msgpack.encode
_UPDATES = msgspec.msgpack.Decoder(Update)
_IDS = msgspec.msgpack.Decoder(Annotated[list[Id], _MOST])
_DETAILS = msgspec.msgpack.Decoder(Annotated[list[Detail], Meta(max_length=1 << 17)])


def unpack_ids(message: bytes) -> list[int]:
    return list(_decode(_IDS, message))


def pack(update: Update) -> bytes:
    body = encode(update)
    return b"\0" + body if len(body) < _SHORT else b"\1" + zlib.compress(body, 1)


def unpack(message: bytes) -> Update:
    body = message[1:]
    if message[:1] == b"\1":
        inflater = zlib.decompressobj()
        try:
            body = inflater.decompress(body, _LARGEST_UPDATE)
        except zlib.error as error:
            raise Malformed(f"an update is damaged: {error}") from None
        if not inflater.eof:
            raise Malformed("an update is cut short, or too large")
    return _decode(_UPDATES, body)


def details_of(record: Record) -> list[Detail]:
    if len(record.details) > _LARGEST_RECORD:
        raise Malformed("an object is too large")
    details = list(_decode(_DETAILS, record.details))
    if sum(not isinstance(each, Chunk) for each in details) > _MOST_DETAILS:
        raise Malformed("an object is too large")
    return details


def _decode(decoder: "msgspec.msgpack.Decoder[_T]", body: bytes | Raw) -> _T:
    try:
        return decoder.decode(body)
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError, TypeError) as error:
        raise Malformed(f"an update is damaged: {error}") from None
