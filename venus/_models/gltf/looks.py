"""What a primitive takes from its material."""

import math
from typing import NamedTuple

import numpy as np

from venus._models.surfaces import Array, Material


class Mapping(NamedTuple):
    """Where a texture's coordinates come from."""

    attribute: str
    offset: tuple[float, float]
    rotation: float
    scale: tuple[float, float]

    def apply(self, uvs: Array) -> Array:
        # V points down, so this is anticlockwise in the picture.
        cos, sin = math.cos(self.rotation), math.sin(self.rotation)
        return np.asarray((uvs * self.scale) @ np.array([[cos, -sin], [sin, cos]]) + self.offset)


class Look(NamedTuple):
    material: Material
    color: tuple[float, ...]
    opaque: bool
    color_mapping: Mapping | None
    glow_mapping: Mapping | None
