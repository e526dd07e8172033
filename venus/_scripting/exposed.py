"""The host's own functions, as scripts call them."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from venus._errors import Refusal
from venus._scripting.lexer import KEYWORDS
from venus._scripting.wire import Wire, to_bytes

_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)?", re.ASCII)


class Exposed:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._functions: dict[bytes, Callable[..., Any]] = {}

    def add(self, name: str, function: Callable[..., Any], reserved: Collection[str]) -> None:
        if not callable(function):
            raise TypeError(f"only a function can be exposed, got {function!r}")
        if not _NAME.fullmatch(name) or KEYWORDS.intersection(to_bytes(name).split(b".")):
            raise Refusal(f'{name!r} is not a Lua name such as "Shop.Buy"')
        key, owner = to_bytes(name), name.partition(".")[0]
        if owner in reserved:
            raise Refusal(f"{name} cannot be exposed: {owner} is the engine's")
        for other in self._functions:
            if other in (key, to_bytes(owner)) or other.startswith(key + b"."):
                raise Refusal(f"{name} cannot be exposed: {other.decode()} already is")
        self._functions[key] = function

    def clear(self) -> None:
        """Let go of the functions, and of all that they hold."""
        self._functions.clear()

    def call(self, name: bytes, arguments: bytes) -> bytes:
        values = self._wire.decode(arguments)
        try:
            return self._wire.encode(self._functions[name](*values))
        except Refusal:
            raise
        except Exception as error:
            raise Refusal(_describe(error)) from None


def _describe(error: Exception) -> str:
    text = ""
    with suppress(Exception):  # A broken `__str__` must not end the frame.
        text = str(error)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
