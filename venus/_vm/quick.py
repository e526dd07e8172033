"""Requests that compiled Lua makes without leaving its trace, through the FFI and a C callback of ctypes.

That takes a tenth of the time of a call through lupa. In return, such a request must never lead back into Lua.
`lua/base/python.lua` is the other side.
"""

import ctypes
from array import array
from collections.abc import Callable, Iterator
from struct import Struct
from typing import Any, Protocol, TypeVar

_Request = TypeVar("_Request", bound=Callable[..., tuple[float, ...] | bytes | None])

LONGEST_TEXT = 4096
"""In bytes, of an argument."""
_MOST_NUMBERS = 12
# The first cell has the number of results, or one of these. The numbers follow it, and then the text's address.
_UNDER_WAY, _TEXT = -1, -2
_ADDRESS = 1 + _MOST_NUMBERS
_CALLBACK = ctypes.CFUNCTYPE(None)
_PACKERS = [Struct(f"{count + 1}d").pack_into for count in range(_MOST_NUMBERS)]


def quick(request: _Request) -> _Request:
    """Marks a method whose arguments are floats, but for a last one named `text`. It gives numbers, bytes or None."""
    request.is_quick = True  # type: ignore[attr-defined]
    return request


class Batch(Protocol):
    """What Lua has left for Python to finish before it answers anything."""

    is_open: bool

    def close(self) -> None: ...


class QuickRequests:
    def __init__(self, texts: Batch) -> None:
        self._texts = texts
        self.cells = array("d", bytes(8 * (_ADDRESS + 1)))
        self._callbacks: list[Any] = []
        self._failure: BaseException | None = None
        self._make_room(LONGEST_TEXT)

    def lua_config(self) -> dict[str, int]:
        address = self.cells.buffer_info()[0]
        return {"address": address, "text_at": _ADDRESS, "longest": LONGEST_TEXT, "under_way": _UNDER_WAY}

    def is_under_way(self) -> bool:
        return self.cells[0] == _UNDER_WAY

    def open(self, request: Any) -> int:
        """Gives the address of a C function that answers it."""
        assert request.is_quick
        answers = self._answers(request)
        next(answers)
        self._callbacks.append(_CALLBACK(answers.__next__))
        return ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value or 0

    def fail(self) -> None:
        """Raises what the last one did, since no exception can cross a C callback."""
        failure, self._failure = self._failure, None
        raise failure or KeyboardInterrupt

    def close(self) -> None:
        self._callbacks.clear()

    def _answers(self, request: Any) -> Iterator[None]:
        """A generator, because a function would be entered outside its `try`, and that is where Ctrl-C lands."""
        names = request.__code__.co_varnames[1 : request.__code__.co_argcount]
        cells, texts, last, has_text = self.cells, self._texts, len(names), "text" in names
        take = Struct(f"8x{last - has_text}d").unpack_from
        while True:
            try:
                while True:
                    yield
                    if texts.is_open:
                        texts.close()
                    result = (
                        request(*take(cells), self._text[: int(cells[last])]) if has_text else request(*take(cells))
                    )
                    if result is None:
                        cells[0] = 0
                    elif type(result) is tuple:
                        _PACKERS[len(result)](cells, 0, len(result), *result)
                    else:
                        self._give(result)
            except GeneratorExit:
                return
            except BaseException as error:
                self._failure = error

    def _give(self, text: bytes) -> None:
        if len(text) > len(self._text):
            self._make_room(len(text))
        self._text.raw = text
        self.cells[1], self.cells[0] = len(text), _TEXT

    def _make_room(self, size: int) -> None:
        self._text: Any = ctypes.create_string_buffer(size)
        self.cells[_ADDRESS] = ctypes.addressof(self._text)
