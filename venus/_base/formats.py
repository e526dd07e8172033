"""How saves and recordings begin: eight bytes that name the format, then its version."""

import struct
from typing import NamedTuple

from venus._base.errors import Refusal

OPENING = struct.Struct("<8sI")


class Format(NamedTuple):
    noun: str
    magic: bytes
    version: int

    @property
    def opening(self) -> bytes:
        return OPENING.pack(self.magic, self.version)

    def check(self, data: bytes) -> None:
        """Refuses another kind of file, or a newer one. One that is only cut short passes."""
        if not data or not self.magic.startswith(data[: len(self.magic)]):
            raise Refusal(f"it is not a Venus {self.noun}" if data else "the file is empty")
        if len(data) >= OPENING.size and (version := OPENING.unpack_from(data)[1]) > self.version:
            raise Refusal(f"it is from a newer Venus: its format is {version}, and this one reads up to {self.version}")
