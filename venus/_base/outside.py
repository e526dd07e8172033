"""Outside input: the one interface for all that reaches a game and that its own files and seed do not decide."""

from collections.abc import Callable
from typing import Any, TypeVar

Answer = TypeVar("Answer", bound=bytes | bool | None)


class Outside:
    """It passes all on as it is. A recorder, a replay or a test puts a subclass in its place."""

    def fed(self, call: str, *arguments: object) -> None:
        """The host has made this call of `world.input`. The arguments are plain data."""

    def ask(self, topic: str, fetch: Callable[..., Answer], subject: str, *more: object) -> Answer:
        """The answer of `fetch(subject, *more)`, such as a file's content. It may raise a Refusal."""
        return fetch(subject, *more)

    def arrivals(self, live: dict[int, bytes]) -> dict[int, bytes]:
        """Once a frame, for background work: each finished job's result and error, encoded for Lua, by its number."""
        return live

    def hosted(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """What the game is to call for a function or a listener that the host gives it."""
        return function
