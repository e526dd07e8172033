"""How far each object's colliders reach from it, by which `moves.lua` sees that a move cannot matter to a query."""

import ctypes
import math
from array import array
from collections.abc import Mapping
from typing import Any

from venus._features.physics.components import MODELLED


class _Shared(ctypes.Structure):
    _fields_ = (("by_slot", ctypes.c_void_p), ("count", ctypes.c_int32))


class Extents:
    """At a scale of 1. It is 0 where that is not known, as for an object with more colliders below it."""

    def __init__(self) -> None:
        self._by_slot, self._shared = array("d"), _Shared()
        self.address = ctypes.addressof(self._shared)

    def __getitem__(self, slot: int) -> float:
        return self._by_slot[slot] if slot < len(self._by_slot) else 0.0

    def __setitem__(self, slot: int, extent: float) -> None:
        if slot >= len(self._by_slot):
            self._by_slot.frombytes(bytes(8 * (2 * slot + 1 - len(self._by_slot))))
            self._shared.by_slot, self._shared.count = self._by_slot.buffer_info()
        self._by_slot[slot] = extent


def extent_of(values: Mapping[str, Any]) -> float:
    """Of a collider or a character; 0 for one that is made from a model."""
    shape = values.get("shape", "capsule")
    if shape in MODELLED:
        return 0
    own = math.hypot(*values["size"]) / 2 if shape == "box" else values["radius"]
    own = max(own, values["height"] / 2) if shape == "capsule" else own
    own = math.hypot(own, values["height"] / 2) if shape == "cylinder" else own
    return float(own + math.hypot(*values.get("center", ())))
