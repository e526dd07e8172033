"""The messages of the handshake, and what a room keeps of a server. Maps, so that any version can read another's."""

import hashlib
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from venus._base.files import changes
from venus._base.wording import printable, shorten
from venus._features.network.protocol import Malformed

TOKEN = 16
Token = Annotated[bytes, Meta(min_length=TOKEN, max_length=TOKEN)]
Number = Annotated[int, Meta(ge=1, lt=1 << 31)]
_Record = TypeVar("_Record", bound=Struct)
_MOST_NAMED = 8


class Ticket(Struct):
    """A server's word that a key is that player's. With it the server need remember no one who has left."""

    player: Number
    proof: Token


class Hello(Struct):
    secret: Token
    key: Token
    visit: Token
    edition: bytes
    """The digest of the client's."""
    ticket: Ticket | None = None
    is_reconnect: bool = False


class Edition(Struct):
    """All that the two ends must have alike."""

    version: str
    mods: list[str]
    """Each one's id and version, in starting order."""
    files: dict[str, bytes]

    def digest(self) -> bytes:
        return hashlib.sha256(encode([self.version, self.mods, sorted(self.files.items())])).digest()

    def differences(self, server: "Edition") -> str:
        if self.version != server.version:
            return f"this is Venus {self.version}, and the server's version is {as_text(server.version)}"
        if self.mods != server.mods:
            ours, theirs = (as_text(", ".join(each.mods)) or "none" for each in (self, server))
            return f"the mods differ: the server has {theirs}, and this game has {ours}"
        named = changes(server.files, self.files)
        more = f", and {len(named) - _MOST_NAMED:,} more" * (len(named) > _MOST_NAMED)
        return f"this game differs from the server's: {', '.join(map(as_text, named[:_MOST_NAMED]))}{more}"


class SavedPlayer(Struct):
    key: Token
    visit: Token


class ServerState(Struct):
    certificate: bytes
    key: bytes
    secret: Token
    port: Annotated[int, Meta(ge=0, lt=1 << 16)]
    players: dict[Number, SavedPlayer]
    next_player: Number


def as_text(words: str) -> str:
    """The other end's, fit for a terminal."""
    return printable(shorten(words, 500))


def encode(record: object) -> bytes:
    return msgspec.msgpack.encode(record)


def decode(body: bytes, kind: type[_Record]) -> _Record:
    try:
        return msgspec.msgpack.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Malformed(f"an undecodable {kind.__name__.lower()}") from None
