"""A data module as a chunk of Lua, so that all that reloads and saves a module serves for it too.

Its value is one string in the format of LuaJIT's `string.buffer`, which decodes in C. Table constructors would run into
the limit of 65,536 constants, and would need guards.
"""

import math
import struct
from typing import Any

from venus._vm.wire import to_bytes

_CONSTANTS = {None: b"\0", False: b"\1", True: b"\2"}
_NUMBER, _EMPTY, _MAP, _LIST, _STRING = 7, 8, 9, 12, 32
_DOUBLE, _LONG_COUNT = struct.Struct("<Bd"), struct.Struct("<BI")
_ONE_BYTE = 0xE0
_ESCAPES = ((b"\\", b"\\\\"), (b'"', b'\\"'), (b"\n", b"\\n"), (b"\r", b"\\r"))


def data_chunk(value: Any) -> bytes:
    """`lua/scripts/data.lua` gives it `decode`."""
    _put(out := bytearray(), value)
    for sign, escaped in _ESCAPES:
        out = out.replace(sign, escaped)
    return b'return (decode("%b"))' % bytes(out)


def _count(number: int) -> bytes:
    return bytes((number,)) if number < _ONE_BYTE else _LONG_COUNT.pack(0xFF, number)


def _put(out: bytearray, value: Any) -> None:
    kind = type(value)
    if kind is str:
        text = to_bytes(value)
        out += _count(_STRING + len(text))
        out += text
    elif kind is int or kind is float:  # A NaN may carry bits that LuaJIT would take for a pointer.
        out += _DOUBLE.pack(_NUMBER, value if value == value else math.nan)
    elif kind is dict and (pairs := [pair for pair in value.items() if pair[1] is not None]):
        out.append(_MAP)
        out += _count(len(pairs))
        for key, item in pairs:
            _put(out, key)
            _put(out, item)
    elif kind is list and value:
        out.append(_LIST)
        out += _count(len(value) + 1)  # The format counts an item 0.
        for item in value:
            _put(out, item)
    elif kind is dict or kind is list:
        out.append(_EMPTY)
    else:
        out += _CONSTANTS[value]
