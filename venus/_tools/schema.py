"""JSON Schemas of scene and prefab files, derived from the components' fields.

They describe the usual spelling. Loading is more lenient: it also takes another letter case, or a quoted number.
"""

from collections.abc import Mapping, Sequence

from venus._scene import fields
from venus._scene.component_type import ComponentType
from venus._scene.fields.field import Schema, closed_map
from venus._scene.graph import MOST_TAGS
from venus._scene.script_component import SCRIPT
from venus._scene.ui_keys import UI_KEYS
from venus._yaml.scene import REMOVE

Types = Mapping[str, ComponentType]

_DRAFT = {"$schema": "http://json-schema.org/draft-07/schema#"}
# A key with no value counts as left out.
_LIST, _MAP = ["array", "null"], ["object", "null"]


def scene_schema(types: Types) -> Schema:
    properties = {
        "objects": {"description": "The 3D objects", "type": _LIST, "items": _reference("object")},
        "ui": {"description": "The UI objects", "type": _LIST, "items": _reference("ui_object")},
    }
    return _DRAFT | {
        "title": "A Venus scene",
        **closed_map(properties),
        "type": _MAP,
        "definitions": _definitions(types),
    }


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
    name, triple = fields.NAME.schema(), fields.Vector().schema()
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
    return closed_map(
        {
            "name": {"description": "What Find and paths call it", **name},
            "prefab": {"description": "A file under prefabs/, which the other keys override", **name},
            "active": {"description": "Whether it and all below it take part", "type": "boolean", "default": True},
            "tags": {"description": "Words to find it by", "anyOf": tags},
            **placement,
            "components": {"description": "What it is and does", "type": _LIST, "items": component},
            "children": {"description": "The objects below it", "type": _LIST, "items": children},
            REMOVE: _removal("object of this name"),
        }
    )


def _component(kind: ComponentType) -> Schema:
    properties = {"type": {"const": kind.name}, **{each.name: _field(each) for each in kind.declared}}
    properties.setdefault(REMOVE, _removal(kind.name))
    required = {"required": ["script"]} if kind is SCRIPT else {}
    return {"title": kind.name, "description": kind.doc, **closed_map(properties), **required}


def _removal(what: str) -> Schema:
    return {"description": f"In an override or a patch, takes the {what} out", "type": "boolean", "default": False}


def _field(field: fields.Field) -> Schema:
    schema, default = {"description": field.doc, **field.type.schema()}, field.type.save(field.default)
    if isinstance(default, tuple):
        default = list(default)
    return schema | ({"default": default} if isinstance(default, int | float | str | list) else {})


def _reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}
