"""Which shared objects are within range of each player."""

from functools import cached_property

import numpy as np

from venus._features.network.sharing.catalog import Catalog
from venus._features.network.sharing.poses import Flags, Floats
from venus._scene import bulk
from venus._scene.store import Store

_FARTHEST, _BATCH, _SLACK = 1e8, 32, 1e-6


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
        return self._nearest[player] if player in self._nearest else np.full(len(self._limits), np.inf)

    @cached_property
    def _nearest(self) -> dict[int, Floats]:
        catalog, nearest = self._catalog, dict[int, Floats]()
        rows = ((catalog.owners > 0) & (catalog.heads == catalog.slots)).nonzero()[0]
        places, nested = self._store.position.take(catalog.heads, 0), self._store.parent[catalog.heads].nonzero()[0]
        if len(nested):
            places[nested] = np.nan_to_num(bulk.world_poses(self._store, catalog.heads[nested])[0])
        places = np.ascontiguousarray(places.T).clip(-_FARTHEST, _FARTHEST)
        # |a - b|² as one product, for many players at once.
        ones, squares = np.ones(places.shape[1]), np.einsum("ij,ij->j", places, places)
        left, right = np.vstack([-2 * places, ones, squares]).T, np.vstack([places, squares, ones])
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            distances = np.einsum("ik,kj->ij", left[batch], right)
            for owner, each in zip(catalog.owners[batch].tolist(), distances, strict=True):
                nearest[owner] = np.minimum(nearest[owner], each) if owner in nearest else each
        return nearest
