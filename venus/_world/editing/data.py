"""An object as the plain data that `get` gives, whether it is in a world or in a file."""

import math
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from pyglm import glm

from venus._base.errors import Refusal
from venus._features.physics.voxels import Boxes, Voxels
from venus._features.ui.components import UI_KEYS
from venus._scene import space
from venus._scene.components import OBJECT, SCRIPT
from venus._scene.node import Node
from venus._world.systems import Systems
from venus._yaml.entry import Entry, ScriptEntry

Data = dict[str, Any]

_SEQUENCES = (list, tuple, glm.vec2, glm.vec3, glm.vec4, glm.dvec2, glm.dvec3, glm.dvec4, glm.ivec2, glm.ivec3)
_DEEPEST = 256


def of_entry(entry: Entry, ui: bool) -> Data:
    if ui:
        keys = {name: key.default for name, key in UI_KEYS.items()} | dict(entry.ui_keys)
    else:
        keys = {
            "position": entry.position or (0, 0, 0),
            "rotation": entry.angles or (0, 0, 0),
            "scale": entry.scale or (1, 1, 1),
        }
    own = {"name": entry.name, "active": entry.active is not False, "tags": entry.tags, **keys}
    return _whole(
        own, {kind.name: kind.defaults | values for kind, values in entry.components}, of_scripts(entry.scripts)
    )


def of_node(systems: Systems, node: Node, scripts: list[Data]) -> Data:
    store, components = systems.graph.store, node.components or {}
    if node.ui:
        keys = {name: systems.layout.get(node, name) for name in UI_KEYS}
    else:
        keys = {
            "position": store.position[node.slot],
            "rotation": space.angles(space.local_rotation(store, node.slot), node.angles),
            "scale": store.scale[node.slot],
        }
    if any(systems.graph.types[name].physical for name in components):
        systems.graph.physics.fetch(node)
    return _whole({"name": node.name, "active": node.active, "tags": node.tags, **keys}, components, scripts)


def of_scripts(scripts: Iterable[ScriptEntry]) -> list[Data]:
    return [
        {
            "script": each.script,
            "params": {key: param.value for key, param in each.params.items() if param.value is not None},
            "enabled": each.enabled is not False,
            "fsm": each.fsm,
        }
        for each in scripts
    ]


def plain(value: Any, depth: int = 0) -> Any:
    """A copy that holds only what JSON can. Raises a Refusal for what has no such form."""
    if value is None or type(value) in (bool, int):
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e15 else float(value)
    if isinstance(value, str):
        return str.__str__(value)
    if depth == _DEEPEST:
        raise Refusal(f"the value contains itself, or nests past the limit of {_DEEPEST} levels")
    if isinstance(value, Mapping):
        if not all(isinstance(key, str | int | float) for key in value):
            raise Refusal("a key must be text or a number")
        return {key: plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, _SEQUENCES):
        return [plain(item, depth + 1) for item in value]
    return plain(_simpler(value), depth + 1)


def _simpler(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, glm.quat | glm.dquat) and 0 < (length := math.hypot(*value)) < math.inf:
        return space.angles(glm.dquat(*(part / length for part in value)), None)
    if isinstance(value, Voxels):
        return _boxes(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, numbers.Real):
        return float(value)
    raise Refusal(f"a Python {type(value).__name__} is not plain data; give numbers, text, booleans, lists and maps")


def _whole(own: Data, components: Mapping[str, Data], scripts: list[Data]) -> Data:
    data: Data = plain({OBJECT: own, **components, **({SCRIPT.name: scripts} if scripts else {})})
    return data


def _boxes(voxels: Voxels) -> list[Data]:
    """Joined again where chunks have cut them."""
    boxes = [[*box["from"], *box["to"]] for box in Boxes().export(voxels)]
    for axis in (0, 2, 1):
        ends: dict[tuple[float, ...], list[float]] = {}
        joined = []
        for box in sorted(boxes, key=lambda box: box[axis]):
            face = [part for index, part in enumerate(box) if index % 3 != axis]
            if before := ends.pop((*face, box[axis] - 1), None):
                before[axis + 3] = box[axis + 3]
            else:
                joined.append(box)
            ends[*face, box[axis + 3]] = before or box
        boxes = joined
    return [{"from": box[:3], "to": box[3:]} for box in sorted(boxes)]
