"""The Lua type of a component's field, and of a host's Python annotation."""

import re
import types
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pyglm import glm

from venus._features.hosting.signature import choices_of
from venus._features.physics.voxels import Boxes
from venus._scene import fields
from venus._tools.api.annotations import optional
from venus._world.handles import Behavior, GameObject, UIObject

# What a getter gives, and what else a setter takes.
_FIELDS: dict[type, tuple[str, ...]] = {
    fields.Number: ("number",),
    fields.Whole: ("integer",),
    fields.Boolean: ("boolean",),
    fields.Text: ("string",),
    fields.Caption: ("string", "number"),
    fields.Asset: ("string?",),
    fields.Color: ("Color", "string"),
    fields.Vector: ("Vector3", "number[]", "{ x: number, y: number, z: number }"),
    fields.Pair: ("Vector2", "number[]", "{ x: number, y: number }"),
    fields.Layers: ("integer[]",),
    Boxes: ("table[]",),
}
_PYTHON: dict[object, str] = {
    int: "integer",
    float: "number",
    str: "string",
    bytes: "string",
    bool: "boolean",
    types.NoneType: "nil",
    **dict.fromkeys((glm.vec2, glm.dvec2, glm.ivec2), "Vector2"),
    **dict.fromkeys((glm.vec3, glm.dvec3, glm.ivec3), "Vector3"),
    **dict.fromkeys((glm.vec4, glm.dvec4), "Color"),
    **dict.fromkeys((glm.quat, glm.dquat), "Quaternion"),
    **{handle: handle.__name__ for handle in (GameObject, UIObject, Behavior)},
}


def of_getter(kind: fields.FieldType) -> str:
    return _union(map(literal, kind.choices)) if isinstance(kind, fields.Choice) else _FIELDS[type(kind)][0]


def of_setter(kind: fields.FieldType) -> str:
    return of_getter(kind) if isinstance(kind, fields.Choice) else _union(_FIELDS[type(kind)])


def literal(value: object) -> str:
    """The type of just this value or, if it cannot be spelt with no escapes, of all like it."""
    if isinstance(value, str) and re.fullmatch(r"[\w .:/+-]*", value):
        return f'"{value}"'
    return of_python(type(value))


def of_python(annotation: Any) -> str:
    choices = choices_of(annotation)
    if len(choices) > 1:
        union = _union(of_python(each) for each in choices if each is not types.NoneType)
        return optional(union) if types.NoneType in choices else union
    origin, inner = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin is typing.Literal:
        return _union(map(literal, inner))
    if origin in (list, Sequence, Iterable) or (origin is tuple and inner[1:] == (...,)):
        item = of_python(inner[0]) if inner else "any"
        return f"{item}[]" if item.isalnum() else f"({item})[]"
    if origin in (dict, Mapping) and len(inner) == 2:
        return f"table<{of_python(inner[0])}, {of_python(inner[1])}>"
    if origin in (dict, Mapping, tuple):
        return "table"
    return _PYTHON.get(origin, "any") if isinstance(origin, type) else "any"


def _union(kinds: Iterable[str]) -> str:
    return "|".join(dict.fromkeys(kinds))
