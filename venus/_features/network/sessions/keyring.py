"""What lets a client return as the same player. With a name, it is kept in a private file in the save folder."""

import hashlib
import hmac
import re
import secrets
from pathlib import Path

import msgspec

from venus._base.document import decode
from venus._base.errors import Refusal
from venus._base.files import fold, read_bytes, write_whole
from venus._features.network.sessions.records import TOKEN, Ticket, Token

_MOST_SERVERS = 256


class _Keys(msgspec.Struct):
    key: Token
    tickets: dict[str, Ticket] = {}
    """By the server's fingerprint, oldest first."""


class Keyring:
    def __init__(self, folder: Path, name: str | None, fingerprint: bytes) -> None:
        self.path = None if name is None else folder / _file_of(name)
        self._server, self._keys = fingerprint.hex(), _Keys(secrets.token_bytes(TOKEN))
        if self.path and self.path.exists():
            self._keys = _read(self.path)
        else:
            self._write()
        # No server learns a key that would pass at another.
        self.key = hmac.digest(self._keys.key, fingerprint, "sha256")[:TOKEN]

    @property
    def ticket(self) -> Ticket | None:
        return self._keys.tickets.get(self._server)

    def keep(self, ticket: Ticket) -> None:
        """It may raise a Refusal, and then has kept it only in memory."""
        if ticket != self.ticket:
            self._keys.tickets = dict([*self._keys.tickets.items(), (self._server, ticket)][-_MOST_SERVERS:])
            self._write()

    def _write(self) -> None:
        if self.path:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(self.path, msgspec.json.encode(self._keys), private=True)
            except OSError as error:
                raise Refusal(f"{self.path}: cannot keep the player's key: {error.strerror}") from None


def _file_of(name: str) -> str:
    """Any name gives one that every system takes."""
    if not (name := fold(name.strip())):
        raise Refusal("a player's name cannot be empty")
    digest = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()
    return f"player-{re.sub('[^a-z0-9]', '', name)[:24]}-{digest[:12]}.key"


def _read(path: Path) -> _Keys:
    try:
        return msgspec.json.decode(decode(read_bytes(path, 1))[0].lstrip("\ufeff"), type=_Keys)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Refusal(f"{path}: the player's key is damaged; delete the file to join as a new player") from None
