"""The host's own functions, as scripts call them."""

import re
from collections.abc import Callable, Collection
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

    def call(self, name: bytes, arguments: bytes) -> bytes:
        values = self._wire.decode(arguments)
        try:
            return self._wire.encode(self._functions[name](*values))
        except Refusal:
            raise
        except Exception as error:
            raise Refusal(f"{type(error).__name__}: {error}") from None
