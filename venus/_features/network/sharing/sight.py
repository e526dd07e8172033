"""Which shared objects are within range of each player."""

from functools import cached_property

import numpy as np
from pyglm import glm

from venus._features.network.sharing.catalog import Catalog
from venus._features.network.sharing.poses import Flags, Floats, Ints
from venus._scene import bulk, space
from venus._scene.store import Store

_FARTHEST, _SLACK = 1e8, 1e-6
# In distances. For more, BLAS would wake its threads.
_LARGEST_PRODUCT = 50_000


class Sight:
    """For one send tick. Its arrays go by the catalog's rows."""

    def __init__(self, catalog: Catalog, store: Store) -> None:
        self._catalog, self._store = catalog, store
        self._exists = catalog.slots > 0
        self._is_ranged = bool(catalog.ranges.any())
        self._limits = np.where(self._exists, np.where(catalog.ranges > 0, catalog.ranges**2 + _SLACK, np.inf), -1)
        self._nested = catalog.parents.nonzero()[0]

    def seen_by(self, player: int) -> Flags:
        if not self._is_ranged:
            return self._exists
        if player not in self._in_range:
            self._in_range[player] = self._limits == np.inf
        seen = self._in_range[player]
        if len(nested := self._nested):
            parents = self._catalog.parents
            above = (self._catalog.owners == player).nonzero()[0]
            while len(above := above[above > 0]):  # What a player owns needs its ancestors.
                seen[above], above = True, parents[above]
            while len(orphans := nested[seen[nested] & ~seen[parents[nested]]]):
                seen[orphans] = False
        return seen

    def is_near(self, player: int, place: glm.dvec3, distance: float) -> bool:
        slots = self._catalog.slots[self._owned[self._catalog.owners[self._owned] == player]]
        return any(glm.distance(space.pose(self._store, slot)[0], place) <= distance for slot in slots.tolist())

    def squared_distances(self, player: int) -> Floats:
        """To the nearest of what it owns."""
        (left, right), nearest = self._factors, np.full(len(self._limits), np.inf)
        for batch in self._batches(self._owned[self._catalog.owners[self._owned] == player]):
            nearest = np.minimum(nearest, (left[batch] @ right).min(axis=0))
        return nearest

    def _batches(self, rows: Ints) -> list[Ints]:
        size = max(_LARGEST_PRODUCT // len(self._limits), 1)
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    @cached_property
    def _owned(self) -> Ints:
        return np.flatnonzero((self._catalog.owners > 0) & (self._catalog.heads == self._catalog.slots))

    @cached_property
    def _in_range(self) -> dict[int, Flags]:
        (left, right), found = self._factors, dict[int, Flags]()
        for batch in self._batches(self._owned):
            owners = self._catalog.owners[batch].tolist()
            for owner, each in zip(owners, left[batch] @ right <= self._limits, strict=True):
                found[owner] = found[owner] | each if owner in found else each
        return found

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """|a - b|² is the product of a's row of the first and b's column of the second."""
        heads = self._catalog.heads
        places, nested = self._store.position.take(heads, 0), self._store.parent.take(heads).nonzero()[0]
        if len(nested):
            places[nested] = np.nan_to_num(bulk.world_poses(self._store, heads[nested])[0])
        left, right = np.ones((2, 5, len(heads)))
        places = places.T.clip(-_FARTHEST, _FARTHEST, out=right[:3])
        left[:3], left[4] = -2 * places, np.einsum("ij,ij->j", places, places, out=right[3])
        return left.T, right
