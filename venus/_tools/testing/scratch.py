"""An empty save folder in memory, for a Lua test."""

from collections.abc import Callable

from venus._base.errors import Refusal
from venus._base.outside import Answer, Outside
from venus._features.storage.folder import SUFFIX, require_room


class Scratch(Outside):
    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def ask(self, topic: str, fetch: Callable[..., Answer], subject: str, *more: object) -> Answer:
        own: Callable[..., Answer] = getattr(self, topic) if topic in ("read", "exists", "write") else fetch
        return own(subject, *more)

    def read(self, name: str) -> bytes | None:
        if name.endswith(SUFFIX) and name in self._files:
            raise Refusal("a Lua test cannot load a save, which would replace the test along with the game")
        return self._files.get(name)

    def exists(self, name: str) -> bool:
        return name in self._files

    def write(self, name: str, data: bytes) -> None:
        require_room({each: len(held) for each, held in self._files.items()}, name, data)
        self._files[name] = data
