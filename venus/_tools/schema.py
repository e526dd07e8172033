"""JSON Schemas of scene and prefab files, derived from the components' fields.

They describe the usual spelling. Loading is more lenient: it also takes another letter case, or a quoted number.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from pyglm import glm

from venus._features.physics.voxels import Boxes
from venus._features.ui.components import UI_KEYS
from venus._scene import fields
from venus._scene.component_type import ComponentType
from venus._scene.components import SCRIPT
from venus._scene.graph import MOST_TAGS

Schema = dict[str, Any]
Types = Mapping[str, ComponentType]

_DRAFT = {"$schema": "http://json-schema.org/draft-07/schema#"}
_ANY_NUMBER = fields.Number()
# A key with no value counts as left out.
_LIST, _MAP = ["array", "null"], ["object", "null"]


def scene_schema(types: Types) -> Schema:
    properties = {
        "objects": {"description": "The 3D objects", "type": _LIST, "items": _reference("object")},
        "ui": {"description": "The UI objects", "type": _LIST, "items": _reference("ui_object")},
    }
    return _DRAFT | {"title": "A Venus scene", **_closed(properties), "type": _MAP, "definitions": _definitions(types)}


def prefab_schema(types: Types) -> Schema:
    either = [_reference("object"), _reference("ui_object")]
    return _DRAFT | {"title": "A Venus prefab", "anyOf": either, "definitions": _definitions(types)}


def component_schema(kind: ComponentType) -> Schema:
    return _DRAFT | _component(kind)


def _definitions(types: Types) -> Schema:
    kinds = (SCRIPT, *types.values())
    return {
        "object": _object(False, [each for each in kinds if not each.ui]),
        "ui_object": _object(True, [each for each in kinds if each.ui or each is SCRIPT]),
        **{f"{kind.name}_component": _component(kind) for kind in kinds},
    }


def _object(ui: bool, kinds: Sequence[ComponentType]) -> Schema:
    name, triple = _value(fields.NAME), _axes("xyz", _ANY_NUMBER)
    # Chosen by `type`, so that an editor reports the wrong field, and not that no component fits.
    component = {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"description": "The kind of component", "enum": [each.name for each in kinds]}},
        "allOf": [
            {
                "if": {"required": ["type"], "properties": {"type": {"const": each.name}}},
                "then": _reference(f"{each.name}_component"),
            }
            for each in kinds
        ],
    }
    placement = (
        {key: _field(field) for key, field in UI_KEYS.items()}
        if ui
        else {
            "position": {"description": "In metres, from its parent", **triple},
            "rotation": {"description": "Euler angles in degrees, applied about Z, then X, then Y", **triple},
            "scale": {"description": "One number, or one for each axis", "anyOf": [{"type": "number"}, triple]},
        }
    )
    tags = [name, {"type": _LIST, "items": name, "maxItems": MOST_TAGS}]
    children = _reference("ui_object" if ui else "object")
    return _closed(
        {
            "name": {"description": "What Find and paths call it", **name},
            "prefab": {"description": "A file under prefabs/, which the other keys override", **name},
            "active": {"description": "Whether it and all below it take part", "type": "boolean", "default": True},
            "tags": {"description": "Words to find it by", "anyOf": tags},
            **placement,
            "components": {"description": "What it is and does", "type": _LIST, "items": component},
            "children": {"description": "The objects below it", "type": _LIST, "items": children},
        }
    )


def _component(kind: ComponentType) -> Schema:
    properties = {"type": {"const": kind.name}, **{each.name: _field(each) for each in kind.declared}}
    required = {"required": ["script"]} if kind is SCRIPT else {}
    return {"title": kind.name, "description": kind.doc, **_closed(properties), **required}


def _field(field: fields.Field) -> Schema:
    schema, default = {"description": field.doc, **_value(field.type)}, field.default
    if isinstance(default, glm.dvec2 | glm.dvec3 | glm.dvec4 | tuple):
        default = list(default)
    return schema | ({"default": default} if isinstance(default, int | float | str | list) else {})


def _value(kind: fields.FieldType) -> Schema:
    match kind:
        case fields.Number():
            bounds = {"minimum": kind.least, "maximum": kind.most}
            limited = {key: bound for key, bound in bounds.items() if math.isfinite(bound)}
            return {"type": "integer" if isinstance(kind, fields.Whole) else "number", **limited}
        case fields.Vector() | fields.Pair():
            return _axes("xyz" if isinstance(kind, fields.Vector) else "xy", kind.axes)
        case fields.Color():
            text = {"type": "string", "pattern": "^#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?$", "format": "color-hex"}
            return {"anyOf": [text, *_axes("rgba", fields.Number(0, 1), fewest=3)["anyOf"]]}
        case fields.Boolean():
            return {"type": "boolean"}
        case fields.Choice():
            return {"enum": list(kind.choices)}
        case fields.Text():
            return {"type": ["string", "number", "boolean"], "maxLength": kind.longest}
        case fields.Asset():
            return {"type": ["string", "null"]}
        case fields.Layers():
            layer = _value(fields.Whole(fields.LAYERS[0], fields.LAYERS[-1]))
            return {"anyOf": [layer, {"type": "array", "items": layer}]}
        case fields.Params():
            return {"type": _MAP, "propertyNames": {"not": {"enum": ["object", "behavior"]}}}
        case Boxes():
            corners = dict.fromkeys(Boxes.CORNERS, _axes("xyz", fields.Whole()))
            return {"type": _LIST, "items": {**_closed(corners), "required": list(corners)}}
    raise TypeError(f"{kind!r} has no schema")


def _axes(names: str, each: fields.Number, fewest: int | None = None) -> Schema:
    listed = {"type": "array", "items": _value(each), "minItems": fewest or len(names), "maxItems": len(names)}
    return {"anyOf": [listed, _closed(dict.fromkeys(names, _value(each)))]}


def _closed(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}
