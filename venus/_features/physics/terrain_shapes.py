"""The two shapes of a chunk of voxels. Rapier's own voxel shape panics when a ball meets it.

Things rest on the skin, a mesh of the exposed faces; over a floor of cuboids they would bump at every seam.
The core, cuboids just under the skin, makes it solid, so that what is buried is found and pushed out.
"""

from collections.abc import Mapping

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray
from pyglm import glm

from venus._features.physics.records import xyz
from venus._features.physics.voxels import EMPTY, SIDE, Cell, merged, unpack

# Deeper than Rapier looks for contacts.
_INSET = 0.03
_SIDES = [(axis, sign) for axis in range(3) for sign in (1, -1)]


def _neighbours(chunk: Cell) -> list[Cell]:
    x, y, z = chunk
    return [(x + sign * (axis == 0), y + sign * (axis == 1), z + sign * (axis == 2)) for axis, sign in _SIDES]


class ChunkShapes:
    """For one size of voxel. Most chunks of a large terrain are alike, as are copies of one, and share their shapes."""

    def __init__(self, voxel: glm.dvec3) -> None:
        self._voxel = voxel
        self._cores: dict[bytes, rapier.SharedShape] = {}
        self._skins: dict[tuple[bytes, ...], rapier.SharedShape | None] = {}

    def core(self, bits: bytes) -> rapier.SharedShape:
        if bits not in self._cores:
            self._cores[bits] = rapier.SharedShape.compound([self._cuboid(*box) for box in merged(bits)])
        return self._cores[bits]

    def skin(self, chunks: Mapping[Cell, bytes], chunk: Cell) -> rapier.SharedShape | None:
        """None if the chunk is buried."""
        around = (chunks[chunk], *(chunks.get(each, EMPTY) for each in _neighbours(chunk)))
        if around not in self._skins:
            self._skins[around] = self._mesh(*map(unpack, around))
        return self._skins[around]

    def _cuboid(self, corner: Cell, size: Cell) -> tuple[rapier.Isometry3, rapier.SharedShape]:
        half = glm.dvec3(*size) * self._voxel / 2
        centre = glm.dvec3(*corner) * self._voxel + half
        half = glm.abs(half) - glm.min(glm.abs(self._voxel) / 4, _INSET)
        return rapier.Isometry3(xyz(centre)), rapier.SharedShape.cuboid(*xyz(half))

    def _mesh(self, solid: NDArray[np.bool_], *beside: NDArray[np.bool_]) -> rapier.SharedShape | None:
        mirrored = self._voxel.x * self._voxel.y * self._voxel.z < 0
        quads = []
        for (axis, sign), other in zip(_SIDES, beside, strict=True):
            joined = np.concatenate((solid, other)[::sign], axis)
            covered = joined.take(range(1, SIDE + 1) if sign > 0 else range(SIDE - 1, 2 * SIDE - 1), axis)
            out, u, v = np.roll(np.eye(3), -axis, axis=0)
            corners = np.array([0 * u, u, u + v, v])[:: -sign if mirrored else sign] + out * (sign > 0)
            quads.append(np.argwhere(solid & ~covered)[:, None, :] + corners)
        vertices = (np.concatenate(quads).reshape(-1, 3) * xyz(self._voxel)).astype(np.float32)
        if not len(vertices):
            return None
        triangles = (np.arange(0, len(vertices), 4)[:, None] + (0, 1, 2, 0, 2, 3)).reshape(-1, 3).astype(np.uint32)
        return rapier.SharedShape.trimesh(vertices, triangles, rapier.TriMeshFlags.FIX_INTERNAL_EDGES)
