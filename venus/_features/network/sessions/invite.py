"""An invite: where a server is, the certificate that it must show, and the secret that it asks for."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from venus._base.document import decode
from venus._base.errors import Refusal
from venus._base.files import read_bytes

_FORM = "venus://HOST:PORT/FINGERPRINT/SECRET"
_INVITE = re.compile(
    r"venus://(?:\[([0-9a-f:.]+(?:%\w+)?)\]|([\w.-]+)):([0-9]{1,5})/([0-9a-f]{64})/([0-9a-f]{32})", re.IGNORECASE
)
_ADDRESS = re.compile(r"localhost|[0-9.]+|(?:\[[0-9a-f:.]+\]|[\w.-]{2,}):[0-9]{1,5}", re.IGNORECASE)
# What a mail program or a chat breaks a long line with.
_BREAKS = re.compile(r"(?:\r?\n|\r)[>\s]*|[\u00ad\u200b-\u200d\u2060\ufeff]")
_LARGEST_MB = 0.1


class Invite(NamedTuple):
    host: str
    port: int
    fingerprint: bytes
    secret: bytes

    @property
    def place(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        return f"venus://{self.place}/{self.fingerprint.hex()}/{self.secret.hex()}"


def read_invite(given: str | os.PathLike[str]) -> Invite:
    """From text that has one in it, or from such a file. A Refusal never repeats what may be a secret."""
    text = os.fspath(given)
    if not text or "venus:/" in text.lower() or (re.search("[0-9a-fA-F]{32}", text) and not os.path.exists(text)):
        return _parse(text, "this is")
    if _ADDRESS.fullmatch(text) and not os.path.exists(text):
        raise Refusal(f"{text}: an address is not enough; give the invite that the server printed, which is {_FORM}")
    try:
        return _parse(decode(read_bytes(Path(text), _LARGEST_MB))[0], "what it holds is")
    except ValueError as error:
        raise Refusal(f"{text}: {error}") from None


def _parse(text: str, subject: str) -> Invite:
    for each in (text, _BREAKS.sub("", text)):
        # Joining the lines may put any word after it.
        found = _INVITE.search(each)
        if found and 0 < int(found[3]) < 1 << 16 and not (each is text and each[found.end() :][:1].isalnum()):
            return Invite(found[1] or found[2], int(found[3]), bytes.fromhex(found[4]), bytes.fromhex(found[5]))
        if found:
            break
    raise Refusal(f"{subject} not a whole invite, which is {_FORM} with 64 and 32 hexadecimal digits")
