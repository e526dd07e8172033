"""The host's own functions, as scripts call them. `exposed_api.lua` is the other side."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from venus._base.errors import Refusal
from venus._features.hosting.signature import Signature
from venus._scene.fields import LARGEST_WHOLE
from venus._vm.wire import Wire

# What the quick way gives when its outcome has to be fetched. Lua holds this string, so pushing it allocates nothing.
_HELD = b"held"


class Exposed:
    def __init__(self, function: Callable[..., Any], wire: Wire) -> None:
        self.function = function
        self.signature = Signature(function)
        self._takes_floats = all(each.annotation is float for each in self.signature.parameters)
        self._wire = wire
        self._held: Any = None

    def call(self, arguments: bytes) -> bytes:
        """The general way."""
        values = self.signature.check(self._wire.decode(arguments))
        return self._encode(lambda: self.function(*values))

    def takes(self, *given: float) -> bool:
        """Whether numbers and booleans of these types can go the quick way, with no check and nothing filled in."""
        with suppress(Refusal):
            values = self.signature.check(given)
            # The quick way widens ints only for a function that takes nothing but floats.
            kinds = [float] * len(given) if self._takes_floats else list(map(type, given))
            passed, padding = values[: len(given)], values[len(given) :]
            return kinds == list(map(type, passed)) and all(value is not None for value in padding)
        return False

    def quick(self) -> Callable[..., Any]:
        """For Lua to call directly, since each layer and each argument costs as much as a whole empty call."""
        function, widens = self.function, self._takes_floats

        def call(*given: float) -> Any:
            try:
                for value in given if widens else ():
                    if type(value) is int:
                        given = tuple(map(float, given))
                        break
                result = function(*given)
                kind = type(result)
                # Not NaN, whose bits LuaJIT might take for a pointer.
                if (kind is float and result == result) or result is None or kind is bool:
                    return result
                if kind is int and abs(result) <= LARGEST_WHOLE:
                    return result
                self._held = result, None
            except BaseException as error:
                self._held = None, error
            return _HELD

        return call

    def fetch(self) -> bytes:
        """What the general way would have given or raised."""
        (result, error), self._held = self._held, None

        def outcome() -> Any:
            if error is not None:
                raise error
            return result

        return self._encode(outcome)

    def _encode(self, outcome: Callable[[], Any]) -> bytes:
        try:
            return self._wire.encode(outcome())
        except Refusal:
            raise
        except Exception as error:
            raise Refusal(describe(error)) from None


def describe(error: BaseException) -> str:
    text = ""
    with suppress(Exception):  # A broken `__str__` must not end the frame.
        text = str(error)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
