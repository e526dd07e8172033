"""Which shared objects are within range of each player."""

from functools import cached_property

import numpy as np

from venus._features.network.sharing.catalog import Catalog
from venus._features.network.sharing.poses import Flags, Floats
from venus._scene import bulk
from venus._scene.store import Store


class Sight:
    """For one send tick. Its arrays go by the catalog's rows."""

    def __init__(self, catalog: Catalog, store: Store) -> None:
        self._catalog, self._store = catalog, store
        self._exists = catalog.slots > 0
        self._is_ranged = bool(catalog.ranges.any())
        self._limits = np.where(self._exists, np.where(catalog.ranges > 0, catalog.ranges**2, np.inf), -1)
        self._nested = catalog.parents.nonzero()[0]

    def seen_by(self, player: int) -> Flags:
        if not self._is_ranged:
            return self._exists
        seen: Flags = self.squared_distances(player) <= self._limits
        if len(nested := self._nested):
            parents = self._catalog.parents
            above = (self._catalog.owners == player).nonzero()[0]
            while len(above := above[above > 0]):  # What a player owns needs its ancestors.
                seen[above], above = True, parents[above]
            while len(orphans := nested[seen[nested] & ~seen[parents[nested]]]):
                seen[orphans] = False
        return seen

    def squared_distances(self, player: int) -> Floats:
        """To the nearest of what it owns."""
        places, nearest = self._places, None
        for row in self._owned.get(player, ()):
            offsets = places - places[:, row, None]
            squares = np.einsum("ij,ij->j", offsets, offsets)
            nearest = squares if nearest is None else np.minimum(nearest, squares)
        return np.full(places.shape[1], np.inf) if nearest is None else nearest

    @cached_property
    def _places(self) -> Floats:
        positions = bulk.world_poses(self._store, self._catalog.heads)[0]
        return np.ascontiguousarray(np.nan_to_num(positions).clip(-1e100, 1e100).T)

    @cached_property
    def _owned(self) -> dict[int, list[int]]:
        catalog, owned = self._catalog, dict[int, list[int]]()
        rows = ((catalog.owners > 0) & (catalog.heads == catalog.slots)).nonzero()[0]
        for row, owner in zip(rows.tolist(), catalog.owners[rows].tolist(), strict=True):
            owned.setdefault(owner, []).append(row)
        return owned
