"""Values as bytes, for crossing to and from Lua. `lua/base/wire.lua` is the other end.

Only numbers, booleans and byte strings ever pass through lupa. It can mistake one Python object for
another, and a Lua value that Python keeps past its coroutine crashes the process.
"""

import math
import numbers
import struct
from array import array
from collections.abc import Callable, Mapping
from enum import IntEnum, auto
from typing import Any, NamedTuple, Protocol

import numpy as np
from pyglm import glm

from venus._base.errors import Refusal
from venus._scene.fields import LARGEST_WHOLE
from venus._scene.node import Node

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
    Tag.Vector2: (struct.Struct("=2d"), glm.dvec2),
    Tag.Vector3: (struct.Struct("=3d"), glm.dvec3),
    Tag.Color: (struct.Struct("=4d"), glm.dvec4),
    Tag.Quaternion: (struct.Struct("=4d"), lambda x, y, z, w: glm.dquat(w, x, y, z)),
}
_WIDTHS = {Tag.NUMBER: 1, Tag.GameObject: 2, Tag.Vector3: 3}
_CONSTANTS: dict[int, bool | None] = {Tag.NIL: None, Tag.FALSE: False, Tag.TRUE: True}
_PACKED_CONSTANTS = {value: _HEAD.pack(tag, 0) for tag, value in _CONSTANTS.items()}
_INEXACT = "a whole number beyond 2^53 would not be exact in Lua"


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
    return data.decode("utf-8", "replace")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def pack_slots(slots: list[int]) -> bytes:
    return array("i", slots).tobytes()


def unpack_slots(data: bytes) -> list[int]:
    return array("i", data).tolist()


def _pack_float(number: Any) -> bytes:
    """A NaN may carry bits that LuaJIT would take for a pointer, so each is replaced, here and below."""
    return _HEAD.pack(_NUMBER, number if number == number else math.nan)


def _pack_int(number: int) -> bytes:
    if not -LARGEST_WHOLE <= number <= LARGEST_WHOLE:
        raise Refusal(_INEXACT)
    return _HEAD.pack(_NUMBER, number)


def _pack_text(text: str) -> bytes:
    data = to_bytes(text)
    return _HEAD.pack(_STRING, len(data)) + data


def _pack_bytes(data: bytes) -> bytes:
    return _HEAD.pack(_STRING, len(data)) + data


def _vector_packer(tag: Tag) -> Callable[[Any], bytes]:
    head, layout = bytes([tag]), _MAKERS[tag][0]

    def pack(vector: Any) -> bytes:
        parts = vector if vector == vector else [part if part == part else math.nan for part in vector]
        return head + layout.pack(*parts)

    return (lambda turn: pack(glm.dvec4(turn.x, turn.y, turn.z, turn.w))) if tag is Tag.Quaternion else pack


# By exact type, for the values that hold no others.
_PACKERS: dict[type, Callable[[Any], bytes]] = {
    float: _pack_float,
    int: _pack_int,
    str: _pack_text,
    Encoded: _pack_bytes,
    **dict.fromkeys((type(None), bool, np.bool_), _PACKED_CONSTANTS.__getitem__),
    **{kind: _vector_packer(tag) for kind, tag in _VECTORS.items()},
}


class Form:
    """Encodes maps that all have the same keys and types, several times faster than `Wire` does."""

    def __init__(self, **tags: Tag) -> None:
        self._parts: list[bytes | float] = [_HEAD.pack(_MAP, len(tags))]
        self._places: list[int] = []
        for key, tag in tags.items():
            self._parts.append(_pack_text(key) + bytes([tag]))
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
        if pack := _PACKERS.get(type(value)):
            return pack(value)
        out = bytearray()
        self._put(out, value, 0)
        return bytes(out)

    def decode(self, data: bytes) -> Any:
        return self._take(data, 0)[0]

    def _put(self, out: bytearray, value: Any, depth: int) -> None:
        kind = type(value)
        if pack := _PACKERS.get(kind):
            out += pack(value)
        elif kind is dict:
            self._put_map(out, value, depth)
        elif kind is list or kind is tuple:
            self._put_list(out, value, depth)
        elif isinstance(value, str):
            out += _pack_text(value)
        elif kind is Node:
            out += _HEAD.pack(Tag.UIObject if value.ui else Tag.GameObject, value.slot) + _MORE.pack(0)
        elif reference := (value if kind is Reference else self._handles.unwrap(value)):
            out += _HEAD.pack(reference.tag, reference.place)
            out += _MORE.pack(reference.serial)
        elif isinstance(value, list | tuple):
            self._put_list(out, value, depth)
        elif isinstance(value, Mapping):
            self._put_map(out, value, depth)
        elif isinstance(value, numbers.Real):
            exact = isinstance(value, numbers.Rational) and value
            if exact and abs(int(exact.numerator)) > LARGEST_WHOLE * int(exact.denominator):
                raise Refusal(_INEXACT)
            out += _pack_float(value)
        else:
            raise Refusal(f"a Python {kind.__name__} cannot be passed to Lua")

    def _put_list(self, out: bytearray, value: list[Any] | tuple[Any, ...], depth: int) -> None:
        _open(out, _LIST, len(value), depth)
        for item in value:
            self._put(out, item, depth + 1)

    def _put_map(self, out: bytearray, value: Mapping[Any, Any], depth: int) -> None:
        _open(out, _MAP, len(value), depth)
        for key, item in value.items():
            if type(key) is str:
                out += _pack_text(key)
            elif key is None or key != key or isinstance(key, (tuple, *_VECTORS)):
                raise Refusal(f"{key!r} cannot be a key in Lua")
            else:
                self._put(out, key, depth + 1)
            self._put(out, item, depth + 1)

    def _take(self, data: bytes, at: int) -> tuple[Any, int]:
        if maker := _MAKERS.get(data[at]):
            layout, make = maker
            return make(*layout.unpack_from(data, at + 1)), at + 1 + layout.size
        tag, number = _HEAD.unpack_from(data, at)
        at += _HEAD.size
        if tag == _NUMBER:
            return (int(number) if number.is_integer() and abs(number) <= LARGEST_WHOLE else number), at
        if tag in _CONSTANTS:
            return _CONSTANTS[tag], at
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


def _open(out: bytearray, tag: int, count: int, depth: int) -> None:
    if depth == DEEPEST:
        raise Refusal(f"the value contains itself, or nests past the limit of {DEEPEST} levels")
    out += _HEAD.pack(tag, count)
