"""The declarations of components and params, as data from which a host can build a property grid."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from msgspec.structs import astuple

from venus._base.errors import Problem
from venus._scene import fields
from venus._scene.component_type import ComponentType
from venus._scene.fields.lengths import Sides, Size
from venus._scene.ui_keys import UI_KEYS

# The first that fits counts.
_KINDS: tuple[tuple[type, str], ...] = (
    (fields.Boolean, "boolean"),
    (fields.Whole, "whole"),
    (fields.Number, "number"),
    (fields.Choice, "text"),
    (fields.Text, "text"),
    (fields.Color, "color"),
    (fields.Vector, "vector3"),
    (fields.Pair, "vector2"),
    (Size, "size"),
    (Sides, "sides"),
    (fields.Asset, "asset"),
    (fields.ObjectReference, "object"),
    (fields.ListOf, "list"),
)
_PARAM_KINDS = {"string": "text", "Quaternion": "vector3", "table": "data"}
_OWN = (
    fields.Field("name", fields.NAME, "Object", "What paths call it"),
    fields.Field("active", fields.Boolean(), True, "Whether it and its children take part in the game"),
    fields.Field("tags", fields.ListOf(fields.TAG), (), "Words that scripts can find it by"),
)
_TRANSFORM = (
    fields.Field("position", fields.Vector(), (0, 0, 0), "From its parent, in metres"),
    fields.Field("rotation", fields.Vector(), (0, 0, 0), "Euler angles, in degrees"),
    fields.Field("scale", fields.Vector(), (1, 1, 1), "Along each of its own axes"),
)


@dataclass(frozen=True)
class FieldInfo:
    """A field of a component, a key of an object, or a declared param."""

    name: str
    kind: str
    doc: str
    default: Any
    """As `get` would give it."""
    min: float = -math.inf
    max: float = math.inf
    choices: tuple[str | float, ...] = ()
    item: "FieldInfo | None" = None
    """What a list holds."""


@dataclass(frozen=True)
class ComponentInfo:
    name: str
    doc: str
    fields: tuple[FieldInfo, ...]
    repeatable: bool = False


@dataclass(frozen=True)
class ScriptInfo:
    params: tuple[FieldInfo, ...]
    states: tuple[str, ...]
    problems: tuple[Problem, ...]
    """Why its file did not run to the end."""


def of_types(types: Iterable[ComponentType], ui: bool) -> dict[str, ComponentInfo]:
    own = (*_OWN, *(UI_KEYS.values() if ui else _TRANSFORM))
    tables = [ComponentInfo("object", "The object's own keys.", tuple(map(_of_field, own)))]
    tables += [
        ComponentInfo(kind.name, kind.doc, tuple(map(_of_field, kind.declared)), kind.repeatable)
        for kind in types
        if kind.ui == ui
    ]
    return {each.name: each for each in tables}


def of_param(param: Mapping[str, Any]) -> FieldInfo:
    from venus._world.plain import plain

    kind = _PARAM_KINDS.get(param["type"], param["type"].lower())
    default, choices = plain(param.get("default")), tuple(plain(param.get("choices", ())))
    least, most = (0, 1) if kind == "color" else (param.get("min", -math.inf), param.get("max", math.inf))
    return FieldInfo(param["name"], kind, param.get("doc", ""), default, least, most, choices)


def _of_field(field: fields.Field) -> FieldInfo:
    from venus._world.plain import plain

    return replace(_of_type(field.name, field.type), doc=field.doc, default=plain(field.type.as_written(field.default)))


def _of_type(name: str, declared: fields.FieldType) -> FieldInfo:
    if isinstance(declared, fields.OrNothing):
        return _of_type(name, declared.kind)
    other = "number" if declared.lua_types[0] == "number?" else "data"
    kind = next((word for each, word in _KINDS if isinstance(declared, each)), other)
    parts = (declared, *astuple(declared))
    number = next((each for each in parts if isinstance(each, fields.Number)), fields.Number())
    choices = declared.choices if isinstance(declared, fields.Choice) else ()
    item = _of_type(name, declared.item) if isinstance(declared, fields.ListOf) else None
    return FieldInfo(name, kind, "", None, number.least, number.most, choices, item)
