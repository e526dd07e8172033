"""Quick signs that the budget of pairs may be in reach. Most steps show none, and so need no census."""

from collections.abc import Iterable, Mapping

import numpy as np
import rapier3d as rapier

from venus._features.physics.footprints import (
    CELL,
    CHARACTER,
    DENSITY,
    MOVES,
    REPORTS,
    SIZE,
    TRIGGER,
    VOXEL,
    Numbers,
    Rolls,
)
from venus._features.physics.prices import FREE, GLANCES, HEAVIEST, MUCH_LARGER
from venus._features.physics.records import Part, vec, xyz
from venus._scene.bulk import Rows

# No two cells of a grid share their sum with these, and a lattice of round numbers keeps off the cells' borders.
_SCATTER, _SHIFT = np.sqrt([2.0, 3e6, 5e12]), 0.37
# Of a heap's pairs, at least about one in so many are of one size and share a cell.
_IN_ONE_CELL = 32


def any_is_crowded(
    parts: Iterable[Part],
    tree: rapier.QueryPipeline,
    known: Mapping[rapier.ColliderHandle, Part],
    rows: Rows,
    margin: float,
) -> bool:
    """For a few parts, at a cost that does not grow with the level."""
    for part in parts:
        handles: list[rapier.ColliderHandle] = []
        box = part.collider.compute_aabb()
        if margin:
            box = rapier.Aabb(xyz(vec(box.mins) - margin), xyz(vec(box.maxs) + margin))
        tree.intersect_aabb_conservative(box, handles.append)
        load = 0
        for other in filter(None, map(known.get, handles)):
            if part.terrain and other.terrain and other.node is part.node:
                continue
            load += 1
            for chunk, mover in (
                ((part, other), (other, part)) if part.terrain or other.terrain or part.mesh or other.mesh else ()
            ):
                if (chunk.hollow or chunk.mesh) and (mover.body or chunk.body):
                    at = chunk.handle.index
                    side = rows.item(mover.handle.index, SIZE) / rows.item(at, VOXEL) + 1
                    if side * side * rows.item(at, DENSITY) > 4 * FREE:
                        return True
            if load > FREE:
                return True
    return False


class Crowding:
    """For all parts at once. What does not change as they move is worked out once."""

    def __init__(self, rolls: Rolls) -> None:
        self.rolls = rolls
        rows, role = rolls.rows, rolls.role
        self._cell, self._size, self._moves = rows[:, CELL], rows[:, SIZE], role & MOVES > 0
        self._per_cell = np.repeat(1 / self._cell, 3).reshape(-1, 3)
        self._faces = 0.0
        """The most that could count, were every mover on the finest terrain."""
        self._large = self._small = np.empty(0, np.intp)
        movers = self._size[self._moves]
        self.faces_per_area = 0.0
        if len(movers) and len(chunks := rows[:, VOXEL].nonzero()[0]):
            finest, densest = rows[chunks, VOXEL].min(), rows[chunks, DENSITY].max()
            self.faces_per_area, faces = densest / finest**2, (movers / finest + 1) ** 2 * densest
            self._faces = (np.maximum(faces - FREE, 0) * self._weights()[self._moves]).sum()
        if len(movers):
            self._small = (~self._moves & (self._size < movers.max() / MUCH_LARGER)).nonzero()[0]
        if len(self._small):
            self._large = (self._moves & (self._size > self._size[self._small].min() * MUCH_LARGER)).nonzero()[0]

    def is_near(self, centres: Rows, budget: float) -> bool:
        return (
            self._faces > budget / 2
            or self._heaped(centres) > budget / _IN_ONE_CELL
            or self._covers_many(centres, budget / 2)
        )

    def _heaped(self, centres: Rows) -> float:
        """The pairs among those of a size, where three or more share a cell of that size."""
        cells = centres * self._per_cell
        cells += _SHIFT
        x, y, z = np.floor(cells, out=cells).T
        keys = x * _SCATTER[0] + y * _SCATTER[1] + z * _SCATTER[2] + self._cell
        ordered = np.sort(keys)
        if not (ordered[2:] == ordered[:-2]).any():
            return 0
        _, cell, counts = np.unique(keys, return_inverse=True, return_counts=True)
        others = np.where(counts > 2, counts - 1, 0)[cell]
        return float((others * np.where(self._moves, self._weights(), 1 / GLANCES)).sum() / 2)

    def _covers_many(self, centres: Rows, most: float) -> bool:
        """Whether large movers may lie over too many small things that stand still."""
        large, small = self._large, self._small
        if len(large) * len(small) <= most:
            return False
        covered = np.full(len(large), len(small))
        for along in centres.T:
            places, middle, reach = np.sort(along[small]), along[large], self._size[large]
            covered = np.minimum(covered, places.searchsorted(middle + reach) - places.searchsorted(middle - reach))
        return bool((np.maximum(covered - FREE, 0) * self._weights()[large]).sum() > most)

    def _weights(self) -> Numbers:
        role = self.rolls.role
        return np.where((role & (CHARACTER | REPORTS) > 0) & (role & TRIGGER == 0), float(HEAVIEST), 1.0)
