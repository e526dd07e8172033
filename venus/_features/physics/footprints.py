"""What the budget of pairs needs to know of each part, in arrays, so that looking at all takes no Python for each."""

import math
from collections.abc import Mapping
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray
from pyglm import glm

from venus._base.limits import FARTHEST
from venus._features.physics.components import CAPSULES
from venus._features.physics.records import Body, Part, vec, xyz
from venus._features.physics.voxels import SIDE
from venus._scene import bulk
from venus._scene.bulk import Rows, Slots
from venus._scene.store import Store

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

MOVES, SEEKS, REPORTS, TRIGGER, CHARACTER, DYNAMIC, SKIN, ROUND, COMPOUND, MESH = (1 << bit for bit in range(10))
"""The bits of a role. One that seeks is paired with whatever it overlaps; a round one is the same however it turns.

A compound one is among many on a dynamic body.
"""

# The columns of a row. A chunk has FACES triangle pairs or cuboids, about DENSITY of them to each voxel of its area.
ROLE, LAYER, MASK, SIZE, CELL, VOXEL, FACES, DENSITY = range(8)
CENTRE, HALF = slice(8, 11), slice(11, 14)
_WIDTH = 14
_MANY_PARTS = 32
_INDEX = attrgetter("handle.index")
# So many faces make a chunk's top, bottom and sides. Any more are of rough ground, and lie close together.
_SMOOTH = 4 * SIDE * SIDE
# Rapier pairs colliders from this far apart.
MARGIN = 0.02
FRINGE = 0.12
"""Rapier makes a contact with each face of a chunk that is up to so far from a collider."""


class Rolls(NamedTuple):
    """Every part, in the order of their handles."""

    indices: Slots
    slots: Slots
    rows: Rows
    role: NDArray[np.int64]
    off_centre: Slots
    """Which of them are not centred on their objects."""


def row_of(part: Part, voxel: float) -> Numbers:
    """It is the same for all that one recipe makes on one kind of body. A chunk's is yet to be `placed`."""
    shape, groups, body = part.collider.shape, part.collider.collision_groups, part.body
    kind = body.kind if body else "static"
    is_character = kind in CAPSULES and not (part.trigger or part.terrain or part.faceted or part.mesh)
    role = (
        MOVES * (kind != "static" or (part.reports and body is not None))
        | SEEKS * (body is not None and (body.simulated or part.reports or is_character))
        | REPORTS * part.reports
        | TRIGGER * part.trigger
        | CHARACTER * is_character
        | DYNAMIC * (body is not None and body.simulated)
        | SKIN * part.hollow
        | MESH * part.mesh
        | ROUND * (shape.as_ball() is not None)
    )
    faces = density = 0.0
    if part.mesh and part.form:
        faces, voxel, density = part.form.grain
    elif mesh := shape.as_trimesh():
        faces = mesh.num_triangles() / 2
        density = max(faces / _SMOOTH, 1)
    elif compound := shape.as_compound():
        faces = compound.num_shapes()
        density = faces / SIDE**2
    box = shape.compute_aabb(rapier.Isometry3())
    half = vec(box.half_extents)
    size = 2 * max(half) + MARGIN
    cell = 2 ** (math.floor(2 * math.log2(size)) / 2)
    centre = vec(box.center) if part.terrain else vec(box.center) + part.offset
    return np.array(
        [role, groups.memberships.bits, groups.filter.bits, size, cell, voxel, faces, density, *centre, *half]
    )


def placed(row: Numbers, part: Part) -> Numbers:
    if part.terrain:
        row = row.copy()
        row[CENTRE] += xyz(part.offset)
    return row


class Footprints:
    """By the index of a part's handle."""

    def __init__(self, store: Store) -> None:
        self.parts: dict[int, Part] = {}
        self.rows = np.zeros((64, _WIDTH))
        self.slots = np.zeros(64, np.intp)
        """0 where there is no part."""
        self.bodies = np.zeros(64, np.intp)
        """The index of each one's body, or -1."""
        self._store = store
        self._rolls: Rolls | None = None

    def add(self, part: Part, row: Numbers) -> None:
        index = part.handle.index
        while index >= len(self.slots):
            self.rows = np.vstack((self.rows, self.rows))
            self.slots, self.bodies = (
                np.pad(self.slots, (0, len(self.slots))),
                np.pad(self.bodies, (0, len(self.slots))),
            )
        self.parts[index], self.rows[index], self.slots[index] = part, row, part.node.slot
        self.bodies[index], self._rolls = part.body.handle.index if part.body else -1, None

    def remove(self, part: Part) -> None:
        index = part.handle.index
        del self.parts[index]
        self.slots[index], self._rolls = 0, None

    def rolls(self) -> Rolls:
        if self._rolls is None:
            indices = self.slots.nonzero()[0]
            rows = self.rows.take(indices, 0)
            off_centre = (np.abs(rows[:, CENTRE]) @ np.ones(3)).nonzero()[0]
            role, bodies = rows[:, ROLE].astype(np.int64), self.bodies.take(indices) + 1
            if (sizes := np.bincount(bodies)[1:]).max(initial=0) > _MANY_PARTS:
                role[(np.append(0, sizes)[bodies] > _MANY_PARTS) & (role & DYNAMIC > 0) & (rows[:, FACES] == 0)] |= (
                    COMPOUND
                )
            self._rolls = Rolls(indices, self.slots[indices], rows, role, off_centre)
        return self._rolls

    def centres(self) -> Rows:
        store, (_, slots, rows, _, off_centre) = self._store, self.rolls()
        places = store.position.take(slots, 0)
        if len(inner := store.parent.take(slots).nonzero()[0]):
            places[inner] = np.nan_to_num(bulk.world_poses(store, slots[inner])[0])
        places = places.clip(-FARTHEST, FARTHEST, out=places)
        if len(off_centre):
            places[off_centre] += np.einsum("nij,nj->ni", self._axes(slots[off_centre]), rows[off_centre, CENTRE])
        return places

    def spread(self, by_body: Mapping[Body, glm.dvec3]) -> Rows:
        """For each part, its body's vector or else zero."""
        table = np.zeros((self.bodies.max() + 2, 3))
        indices = np.fromiter(map(_INDEX, by_body), np.intp, len(by_body))
        vectors = np.frombuffer(glm.array(list(by_body.values())).to_bytes()).reshape(-1, 3)
        has_parts = indices < len(table) - 1
        table[indices[has_parts]] = vectors[has_parts]
        return table.take(self.bodies.take(self.rolls().indices), 0)

    def halves(self) -> Rows:
        """Of their bounds in the world."""
        _, slots, rows, role, _ = self.rolls()
        turned = np.einsum("nij,nj->ni", np.abs(self._axes(slots)), rows[:, HALF])
        halves: Rows = np.where((role & (ROUND | CHARACTER))[:, None] > 0, rows[:, HALF], turned) + MARGIN / 2
        halves[rows[:, FACES] > 0] += FRINGE
        return halves

    def _axes(self, slots: Slots) -> Rows:
        x, y, z, w = np.nan_to_num(bulk.world_poses(self._store, slots)[1]).T
        axes: Rows = 2 * np.array(
            [
                [0.5 - y * y - z * z, x * y - z * w, x * z + y * w],
                [x * y + z * w, 0.5 - x * x - z * z, y * z - x * w],
                [x * z - y * w, y * z + x * w, 0.5 - x * x - y * y],
            ]
        ).transpose(2, 0, 1)
        return axes
