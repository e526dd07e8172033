"""The Lua type of a component's field, and of a host's Python annotation."""

import types
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pyglm import glm

from venus._features.hosting.signature import choices_of
from venus._scene import fields
from venus._scene.fields.texts import lua_literal
from venus._tools.api.annotations import optional
from venus._world.handles import Behavior, GameObject, UIObject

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
    return kind.lua_types[0]


def of_setter(kind: fields.FieldType) -> str:
    union = _union(each.removesuffix("?") for each in kind.lua_types)
    return optional(union) if kind.lua_types[0].endswith("?") else union


def literal(value: object) -> str:
    return lua_literal(value) if isinstance(value, str) else of_python(type(value))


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
