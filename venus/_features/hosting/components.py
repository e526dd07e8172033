"""A host's dataclass, as the declaration of a component."""

import dataclasses
import inspect
import math
import re
import typing
from pathlib import Path
from typing import Any, Literal

from pyglm import glm

from venus._base.errors import Refusal
from venus._features.hosting.signature import choices_of
from venus._scene import fields
from venus._scene.component_type import ComponentType
from venus._scene.node import Handle

_WORD = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")
_CLASS = re.compile(r"[A-Z]\w*", re.ASCII)
_DOUBLES: dict[type, type] = {glm.vec2: glm.dvec2, glm.vec3: glm.dvec3, glm.vec4: glm.dvec4}
_LONGEST_TEXT = 16_384
_SUPPORTED = (
    "int, float, str, bool, a Literal of strings, Path | None for an asset, GameObject | None or UIObject | None, "
    "PyGLM's vec2, vec3 or vec4, or a list of one of those"
)


def declare(name: str, cls: type, ui: bool, repeatable: bool) -> ComponentType:
    if not (isinstance(cls, type) and dataclasses.is_dataclass(cls)):
        raise TypeError(f"a component is declared by a dataclass, got {cls!r}")
    if not (isinstance(name, str) and _WORD.fullmatch(name)):
        raise Refusal(f'a component has a lower-case name such as "health" or "spawn_point", got {name!r}')
    if not _CLASS.fullmatch(cls.__name__):
        raise Refusal(f"{cls.__name__} is to be a Lua class, so it needs a capital first, and only ASCII letters")
    hints = typing.get_type_hints(cls, localns={"glm": glm, "Literal": Literal, "Path": Path})
    declared = tuple(_field(f"{cls.__name__}.{each.name}", each, hints[each.name]) for each in dataclasses.fields(cls))
    if len({each.accessor for each in declared}) < len(declared):
        raise Refusal(f"two fields of {cls.__name__} would have the same Get and Set in Lua")
    # A dataclass that has no docstring is given its signature as one.
    doc = inspect.getdoc(cls) or ""
    doc = "A component of the host's." if doc.startswith(cls.__name__ + "(") else doc
    return ComponentType(name, cls.__name__, doc, declared, ui=ui, repeatable=repeatable, direct=True)


def _field(subject: str, declared: dataclasses.Field[Any], annotation: Any) -> fields.Field:
    if declared.name == "type" or not _WORD.fullmatch(declared.name):
        raise Refusal(f'{subject}: a field has a lower-case name such as "max_points", other than "type"')
    if declared.default_factory is not dataclasses.MISSING:
        default = declared.default_factory()
    elif (default := declared.default) is dataclasses.MISSING:
        raise TypeError(f"{subject} needs a default")
    kind = _type_of(subject, annotation, declared.metadata.get("min"), declared.metadata.get("max"))
    if isinstance(kind.leaf, fields.ObjectReference) and default:
        raise Refusal(f"{subject} refers to objects, so its default cannot name one")
    default = kind.check(_as_lua_would_give(default), f"the default of {subject}")
    if (clamped := kind.clamp(default)) != default:
        raise Refusal(f"{subject} goes {kind.range}, and its default is outside that")
    doc = declared.metadata.get("doc") or declared.name.replace("_", " ").capitalize()
    return fields.Field(declared.name, kind, clamped, doc)


def _as_lua_would_give(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_lua_would_give, value))
    if type(value) in _DOUBLES:
        return _DOUBLES[type(value)](value)
    return value.as_posix() if isinstance(value, Path) else value


def _type_of(subject: str, annotation: Any, least: float | None, most: float | None) -> fields.FieldType:
    inner = typing.get_args(annotation)
    if typing.get_origin(annotation) is list and len(inner) == 1 and typing.get_origin(inner[0]) is not list:
        return fields.ListOf(_type_of(subject, inner[0], least, most))
    classes = [each for each in choices_of(annotation) if each is not type(None)]
    if classes and all(isinstance(each, type) and issubclass(each, Handle) for each in classes):
        return fields.ObjectReference()
    bounds = -math.inf if least is None else least, math.inf if most is None else most
    if annotation is int:
        return fields.Whole(max(bounds[0], -fields.LARGEST_WHOLE), min(bounds[1], fields.LARGEST_WHOLE))
    if annotation is float:
        return fields.Number(*bounds)
    if annotation in (glm.vec2, glm.dvec2):
        return fields.Pair(fields.Number(*map(float, bounds)))
    if annotation in (glm.vec3, glm.dvec3):
        return fields.Vector(fields.Number(*map(float, bounds)))
    if annotation in (glm.vec4, glm.dvec4):
        return fields.Color()
    if annotation in (Path, Path | None):
        return fields.Asset()
    if annotation is bool:
        return fields.Boolean()
    if annotation is str:
        return fields.Text(_LONGEST_TEXT)
    if typing.get_origin(annotation) is Literal and all(isinstance(each, str) for each in inner):
        return fields.Choice(inner)
    raise TypeError(f"{subject} cannot be {annotation!r}; a field is {_SUPPORTED}")
