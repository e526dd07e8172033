"""Values as bytes, for crossing to and from Lua. `lua/wire.lua` is the other end.

Only numbers, booleans and byte strings ever pass through lupa. It can mistake one Python object for
another, and a Lua value that Python keeps past its coroutine crashes the process.
"""

import math
import numbers
import struct
from array import array
from collections.abc import Mapping
from enum import IntEnum, auto
from typing import Any, NamedTuple, Protocol

import numpy as np
from pyglm import glm

from venus._errors import Refusal
from venus._scene.fields import LARGEST_WHOLE

DEEPEST = 256
# From Lua only: Python's copy can take thirty times as much.
LARGEST = 16 << 20


class Tag(IntEnum):
    NIL = auto()
    FALSE = auto()
    TRUE = auto()
    NUMBER = auto()
    STRING = auto()
    LIST = auto()
    MAP = auto()
    Vector2 = auto()
    Vector3 = auto()
    Quaternion = auto()
    Color = auto()
    GameObject = auto()
    UIObject = auto()
    Behavior = auto()


# Looking a member of an enum up takes as long as packing it.
_NUMBER, _STRING, _LIST, _MAP = map(int, (Tag.NUMBER, Tag.STRING, Tag.LIST, Tag.MAP))
# Every value starts with its tag and one number: the value, a length or an index.
_HEAD = struct.Struct("=Bd")
_MORE = struct.Struct("=d")
_VECTORS: dict[type, Tag] = {
    glm.vec2: Tag.Vector2,
    glm.dvec2: Tag.Vector2,
    glm.ivec2: Tag.Vector2,
    glm.vec3: Tag.Vector3,
    glm.dvec3: Tag.Vector3,
    glm.ivec3: Tag.Vector3,
    glm.vec4: Tag.Color,
    glm.dvec4: Tag.Color,
    glm.quat: Tag.Quaternion,
    glm.dquat: Tag.Quaternion,
}
_MAKERS: dict[int, tuple[struct.Struct, Any]] = {
    Tag.Vector2: (struct.Struct("=d"), glm.dvec2),
    Tag.Vector3: (struct.Struct("=2d"), glm.dvec3),
    Tag.Color: (struct.Struct("=3d"), glm.dvec4),
    Tag.Quaternion: (struct.Struct("=3d"), lambda x, y, z, w: glm.dquat(w, x, y, z)),
}
_WIDTHS = {Tag.NUMBER: 1, Tag.GameObject: 2, Tag.Vector3: 3}
_CONSTANTS: dict[int, bool | None] = {Tag.NIL: None, Tag.FALSE: False, Tag.TRUE: True}


class Reference(NamedTuple):
    """An object's slot, or a behavior's index and serial number. Slot and index 0 are stale."""

    tag: Tag
    place: int
    serial: int = 0


class Encoded(bytes):
    """Bytes that Lua gets as a string, such as a value that it is to decode later."""


class Handles(Protocol):
    """Turns references into the host's handles and back."""

    def wrap(self, reference: Reference) -> object: ...

    def unwrap(self, value: object) -> Reference | None: ...


def to_text(data: bytes) -> str:
    return data.decode(errors="replace")


def to_bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def pack_slots(slots: list[int]) -> bytes:
    return array("i", slots).tobytes()


def unpack_slots(data: bytes) -> list[int]:
    return array("i", data).tolist()


class Form:
    """Encodes maps that all have the same keys and types, several times faster than `Wire` does."""

    def __init__(self, **tags: Tag) -> None:
        self._parts: list[bytes | float] = [_HEAD.pack(_MAP, len(tags))]
        self._places: list[int] = []
        for key, tag in tags.items():
            self._parts.append(_HEAD.pack(_STRING, len(key)) + key.encode() + bytes([tag]))
            for _ in range(_WIDTHS[tag]):
                self._places.append(len(self._parts))
                self._parts.append(0.0)
        self._struct = struct.Struct("=" + "".join(f"{len(p)}s" if isinstance(p, bytes) else "d" for p in self._parts))

    def encode(self, *numbers: float) -> bytes:
        """The numbers of each value in turn. An object's are its slot and 0."""
        parts = self._parts.copy()
        for place, number in zip(self._places, numbers, strict=True):
            parts[place] = number if number == number else math.nan
        return self._struct.pack(*parts)


class Wire:
    def __init__(self, handles: Handles) -> None:
        self._handles = handles

    def encode(self, value: object) -> bytes:
        out = bytearray()
        self._put(out, value, 0)
        return bytes(out)

    def decode(self, data: bytes) -> Any:
        return self._take(data, 0)[0]

    def _put(self, out: bytearray, value: Any, depth: int) -> None:
        kind = type(value)
        if kind is float or (kind is int and -LARGEST_WHOLE <= value <= LARGEST_WHOLE):
            out += _HEAD.pack(_NUMBER, _safe(value))
        elif isinstance(value, str):
            data = to_bytes(value)
            out += _HEAD.pack(_STRING, len(data))
            out += data
        elif kind is dict:
            self._put_map(out, value, depth)
        elif value is None:
            out += _HEAD.pack(Tag.NIL, 0)
        elif kind is Encoded:
            out += _HEAD.pack(_STRING, len(value))
            out += value
        elif kind is bool or kind is np.bool_:
            out += _HEAD.pack(Tag.TRUE if value else Tag.FALSE, 0)
        elif kind in _VECTORS:
            tag = _VECTORS[kind]
            parts = (value.x, value.y, value.z, value.w) if tag is Tag.Quaternion else value
            out += struct.pack(f"=B{len(parts)}d", tag, *map(_safe, parts))
        elif reference := (value if kind is Reference else self._handles.unwrap(value)):
            out += _HEAD.pack(reference.tag, reference.place)
            out += _MORE.pack(reference.serial)
        elif isinstance(value, list | tuple):
            _open(out, _LIST, len(value), depth)
            for item in value:
                self._put(out, item, depth + 1)
        elif isinstance(value, Mapping):
            self._put_map(out, value, depth)
        elif isinstance(value, numbers.Real):
            exact = isinstance(value, numbers.Rational) and value
            if exact and abs(int(exact.numerator)) > LARGEST_WHOLE * int(exact.denominator):
                raise Refusal("a whole number beyond 2^53 would not be exact in Lua")
            out += _HEAD.pack(_NUMBER, _safe(value))
        else:
            raise Refusal(f"a Python {kind.__name__} cannot be passed to Lua")

    def _put_map(self, out: bytearray, value: Mapping[Any, Any], depth: int) -> None:
        _open(out, _MAP, len(value), depth)
        for key, item in value.items():
            if type(key) is not str and (key is None or key != key or isinstance(key, (tuple, *_VECTORS))):
                raise Refusal(f"{key!r} cannot be a key in Lua")
            self._put(out, key, depth + 1)
            self._put(out, item, depth + 1)

    def _take(self, data: bytes, at: int) -> tuple[Any, int]:
        tag, number = _HEAD.unpack_from(data, at)
        at += _HEAD.size
        if tag == _NUMBER:
            return (int(number) if number.is_integer() and abs(number) <= LARGEST_WHOLE else number), at
        if tag in _CONSTANTS:
            return _CONSTANTS[tag], at
        if tag in _MAKERS:
            rest, make = _MAKERS[tag]
            return make(number, *rest.unpack_from(data, at)), at + rest.size
        count = int(number)
        if tag == _STRING:
            return to_text(data[at : at + count]), at + count
        if tag in (_LIST, _MAP):
            items = []
            for _ in range(count if tag == _LIST else 2 * count):
                item, at = self._take(data, at)
                items.append(item)
            return (items if tag == _LIST else dict(zip(items[::2], items[1::2], strict=True))), at
        (serial,) = _MORE.unpack_from(data, at)
        return self._handles.wrap(Reference(Tag(tag), count, int(serial))), at + _MORE.size


def _safe(number: Any) -> Any:
    """A NaN may carry bits that LuaJIT would take for a pointer."""
    return number if number == number else math.nan


def _open(out: bytearray, tag: int, count: int, depth: int) -> None:
    if depth == DEEPEST:
        raise Refusal(f"the value contains itself, or nests past the limit of {DEEPEST} levels")
    out += _HEAD.pack(tag, count)
