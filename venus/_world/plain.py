"""What a host gives, as plain data."""

import math
import numbers
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from pyglm import glm

from venus._base.errors import Refusal
from venus._scene import space
from venus._scene.node import Handle

_SEQUENCES = (list, tuple, glm.vec2, glm.vec3, glm.vec4, glm.dvec2, glm.dvec3, glm.dvec4, glm.ivec2, glm.ivec3)
_DEEPEST = 256


def plain(value: Any, depth: int = 0, handles: bool = False) -> Any:
    """A copy that holds only what JSON can, and `handles` if it may. Raises a Refusal for anything else."""
    if value is None or type(value) in (bool, int) or (handles and isinstance(value, Handle)):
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
        return {key: plain(item, depth + 1, handles) for key, item in value.items()}
    if isinstance(value, _SEQUENCES):
        return [plain(item, depth + 1, handles) for item in value]
    return plain(_simpler(value), depth + 1)


def _simpler(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, glm.quat | glm.dquat) and 0 < (length := math.hypot(*value)) < math.inf:
        return space.angles(glm.dquat(*(part / length for part in value)), None)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, numbers.Real):
        return float(value)
    raise Refusal(f"a Python {type(value).__name__} is not plain data; give numbers, text, booleans, lists and maps")
