"""Rapier's shapes and filters, from a component's fields and its object's scale."""

from collections.abc import Mapping, Sequence
from typing import Any

import rapier3d as rapier
from pyglm import glm

from venus._features.physics.components import LARGEST, SMALLEST
from venus._features.physics.layers import bits_of

Values = Mapping[str, Any]


class Sizer:
    """Scales sizes, and notes whether any had to be clamped."""

    def __init__(self, scale: Sequence[float]) -> None:
        self.scale = glm.dvec3(*scale)
        self.clamped = False

    def length(self, metres: float) -> float:
        if not SMALLEST <= abs(metres) <= LARGEST:
            self.clamped = True
            return LARGEST if abs(metres) > LARGEST else SMALLEST
        return abs(metres)

    def capsule(self, values: Values) -> tuple[float, float]:
        """Half the distance between its two centres, and its radius."""
        radius = self._radius(values)
        return max(self.length(values["height"] * self.scale.y) / 2 - radius, 0), radius

    def collider(self, values: Values) -> rapier.SharedShape:
        if values["shape"] == "box":
            x, y, z = (self.length(side) / 2 for side in values["size"] * self.scale)
            return rapier.SharedShape.cuboid(x, y, z)
        if values["shape"] == "sphere":
            return rapier.SharedShape.ball(self.length(values["radius"] * max(map(abs, self.scale))))
        if values["shape"] == "cylinder":
            return rapier.SharedShape.cylinder(self.length(values["height"] * self.scale.y) / 2, self._radius(values))
        return capsule(*self.capsule(values))

    def _radius(self, values: Values) -> float:
        return self.length(values["radius"] * max(abs(self.scale.x), abs(self.scale.z)))

    def voxel(self, values: Values) -> glm.dvec3:
        """A voxel's sides, each negative if the object is mirrored that way."""
        return glm.dvec3(*(self.length(side) * (-1 if side < 0 else 1) for side in self.scale * values["voxel_size"]))


def least_voxel(values: Values, scale: Sequence[float]) -> float:
    """The shortest side of a terrain's voxel, or 0 for any other component."""
    return min(map(abs, Sizer(scale).voxel(values))) if "voxel_size" in values else 0


def capsule(half_height: float, radius: float) -> rapier.SharedShape:
    if half_height < SMALLEST / 2:
        return rapier.SharedShape.ball(radius)
    return rapier.SharedShape.capsule_y(half_height, radius)


def groups(values: Values) -> rapier.InteractionGroups:
    return rapier.InteractionGroups(rapier.Group(1 << values["layer"]), rapier.Group(bits_of(values["mask"])))
