"""Settings and a slot's info as JSON. What JSON has no form for is an object with one key, which starts with "$"."""

import math
from codecs import BOM_UTF8
from collections.abc import Mapping
from typing import Any

import msgspec
from pyglm import glm

from venus._base.errors import Refusal
from venus._scene.fields import LARGEST_WHOLE

# Each with its fields in Lua's order.
_VECTORS: dict[str, tuple[Any, str]] = {
    "$Vector2": (glm.dvec2, "xy"),
    "$Vector3": (glm.dvec3, "xyz"),
    "$Color": (glm.dvec4, "xyzw"),
    "$Quaternion": (glm.dquat, "xyzw"),
}
_NUMBER, _PAIRS = "$number", "$pairs"


def encode(values: Mapping[str, Any]) -> bytes:
    return msgspec.json.format(encode_tightly(values)) + b"\n"


def encode_tightly(values: Mapping[str, Any]) -> bytes:
    return msgspec.json.encode({key: _to_json(value) for key, value in values.items()}, order="sorted")


def decode(data: bytes, deepest: int) -> dict[str, Any]:
    try:
        plain = msgspec.json.decode(data.removeprefix(BOM_UTF8), type=dict[str, Any])
        return {key: _from_json(value, deepest) for key, value in plain.items() if value is not None}
    except (msgspec.MsgspecError, ValueError, OverflowError, RecursionError) as error:
        raise Refusal(str(error)) from None


def _to_json(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_to_json, value))
    if isinstance(value, dict):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: _to_json(item) for key, item in value.items()}
        pairs = sorted(value.items(), key=lambda pair: (isinstance(pair[0], str), pair[0]))
        return {_PAIRS: [[_to_json(key), _to_json(item)] for key, item in pairs]}
    if isinstance(value, float) and not math.isfinite(value):
        return {_NUMBER: str(value)}
    for tag, (kind, fields) in _VECTORS.items():
        if type(value) is kind:
            return {tag: [_to_json(getattr(value, field)) for field in fields]}
    return value


def _from_json(value: Any, room: int) -> Any:
    """`room` is how many more tables may nest."""
    if not isinstance(value, list | dict):
        return float(value) if type(value) is int and abs(value) > LARGEST_WHOLE else value
    tag, body = next(iter(value.items())) if isinstance(value, dict) and len(value) == 1 else ("", None)
    if tag == _NUMBER:
        return float(msgspec.convert(body, str))
    if tag in _VECTORS:
        kind, fields = _VECTORS[tag]
        vector, parts = kind(), msgspec.convert(_from_json(body, 1), list[float])
        if len(parts) != len(fields):
            raise Refusal(f"a {tag} has {len(fields)} numbers")
        for field, part in zip(fields, parts, strict=True):
            setattr(vector, field, part)
        return vector
    if not room:
        raise Refusal("it nests too deeply")
    if isinstance(value, list):
        return [_from_json(item, room - 1) for item in value]
    pairs = msgspec.convert(body, list[tuple[Any, Any]]) if tag == _PAIRS else value.items()
    return {_key(key): _from_json(item, room - 1) for key, item in pairs}


def _key(written: Any) -> Any:
    key = _from_json(written, 0)
    if type(key) not in (str, int, float) or key != key:
        raise Refusal("a key must be a string or a number")
    return key
