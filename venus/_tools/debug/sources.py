"""A game's files as it read them, since they are edited while it is stopped."""

from collections.abc import Callable
from pathlib import Path

from venus._base.files import text_digest
from venus._base.project import DATA_SUFFIXES, LUA
from venus._tools.debug.statements import Statements


class Sources:
    def __init__(self, is_past: Callable[[], bool]) -> None:
        self._is_past = is_past
        self._in_use: dict[Path, bytes] = {}
        self._latest: dict[Path, bytes] = {}
        self._by_digest: dict[bytes, bytes | Statements] = {}

    def read(self, path: Path, read: Callable[[], bytes]) -> bytes:
        """For `Mounts.intercept`."""
        suffix = path.suffix.lower()
        if suffix != LUA and suffix not in DATA_SUFFIXES:
            return read()
        if self._is_past() and path in self._in_use:
            return self._in_use[path]
        data = self._latest[path] = read()
        self._in_use.setdefault(path, data)
        if suffix == LUA:
            self._by_digest.setdefault(text_digest(data), data)
        return data

    def reloaded(self, path: Path) -> None:
        """An edit that is refused leaves the game with the text that it had."""
        if path in self._latest:
            self._in_use[path] = self._latest[path]

    def statements(self, digest: bytes) -> Statements:
        found = self._by_digest.get(digest, b"")
        if isinstance(found, bytes):
            found = self._by_digest[digest] = Statements(found)
        return found
