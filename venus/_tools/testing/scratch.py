"""An empty save folder in memory, for a Lua test."""

import time
from collections.abc import Callable
from posixpath import dirname

import msgspec

from venus._base.files import Bytes
from venus._base.outside import Answer, Outside
from venus._base.save_file import info_in
from venus._features.storage.folder import SUFFIX, Listed, require_room

_TOPICS = ("read", "exists", "write", "delete", "slots")


class Scratch(Outside):
    def __init__(self) -> None:
        self._files: dict[str, tuple[bytes, float]] = {}
        """Each with the time at which it was written."""
        self._latest = 0.0

    def ask(self, topic: str, fetch: Callable[..., Answer], subject: str, *more: object) -> Answer:
        own: Callable[..., Answer] = getattr(self, topic) if topic in _TOPICS else fetch
        return own(subject, *more)

    def read(self, name: str) -> bytes | None:
        return self._files[name][0] if name in self._files else None

    def exists(self, name: str) -> bool:
        return name in self._files

    def write(self, name: str, data: Bytes) -> None:
        beside = {each: len(held) for each, (held, _) in self._files.items() if dirname(each) == dirname(name)}
        require_room(beside, name, data)
        self._latest = max(time.time(), self._latest + 0.001)
        self._files[name] = bytes(data), self._latest

    def delete(self, name: str) -> None:
        self._files.pop(name, None)

    def slots(self, _: str) -> bytes:
        files = [(name, *each) for name, each in self._files.items() if name.endswith(SUFFIX)]
        return msgspec.msgpack.encode([Listed(name, written, info_in(data)) for name, data, written in files])
