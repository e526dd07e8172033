"""Which UI object is under a point."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from venus._features.ui.geometry import NOWHERE, Bounds
from venus._scene.node import Node
from venus._scene.store import ACTIVE_IN_HIERARCHY, DOOMED, Store

# Enough for a mouse and ten fingers, each with its last few points.
_REMEMBERED = 64
# Up to this many objects under a point, comparing their lineages is cheaper than ranking the whole tree anew.
_FEW = 32


class Targets:
    """Each object has a column here, so a change rewrites one and a search is a few numpy operations.

    Slots would not do as columns: a million 3D objects would slow every search.
    """

    def __init__(self, store: Store, top: Node) -> None:
        self._store, self._top = store, top
        self._columns: dict[Node, int] = {}
        self._nodes: list[Node] = []
        self._areas = np.empty((4, 0))
        self._slots = np.empty(0, np.intp)
        self._solid = np.empty(0, np.bool_)
        self._ranks = np.empty(0, np.intp)
        """Higher for what is drawn later."""
        self._ranked = False
        self._turns: dict[Node, int] = {}
        """Higher for a later sibling."""
        self._next_turn = count()
        self._answer = lru_cache(_REMEMBERED)(self._search)
        self.forget = self._answer.cache_clear
        self._pointable_changes = 0

    def add(self, node: Node) -> None:
        column = self._columns[node] = len(self._nodes)
        self._nodes.append(node)
        if column == len(self._slots):
            more = max(column, 64)
            self._areas = np.pad(self._areas, ((0, 0), (0, more)))
            self._slots, self._solid, self._ranks = (np.pad(each, (0, more)) for each in self._scalars())
        self._areas[:, column], self._slots[column], self._solid[column] = NOWHERE, node.slot, False

    def remove(self, node: Node) -> None:
        column, last = self._columns.pop(node), self._nodes.pop()
        del self._turns[node]
        if last is not node:
            self._nodes[column], self._columns[last] = last, column
            for array in (self._areas, *self._scalars()):
                array[..., column] = array[..., len(self._nodes)]
        self.forget()

    def set_area(self, node: Node, area: Bounds) -> None:
        self._areas[:, self._columns[node]] = area
        self.forget()

    def set_solid(self, node: Node, solid: bool) -> None:
        """Whether it stops a pointer even with no pointer callback."""
        self._solid[self._columns[node]] = solid
        self.forget()

    def put_last(self, siblings: Iterable[Node]) -> None:
        """They are now drawn in this order, after any other siblings."""
        self._turns.update(zip(siblings, self._next_turn, strict=False))
        self._ranked = False
        self.forget()

    def at(self, x: float, y: float) -> Node | None:
        if not self._nodes:
            return None
        changes = self._store.pointable.item(0)
        if changes != self._pointable_changes:
            self._pointable_changes = changes
            self.forget()
        return self._answer(x, y)

    def _search(self, x: float, y: float) -> Node | None:
        left, top, right, bottom = self._areas[:, : len(self._nodes)]
        under = ((left <= x) & (x < right) & (top <= y) & (y < bottom)).nonzero()[0]
        slots = self._slots[under]
        live = self._store.flags[slots] & (ACTIVE_IN_HIERARCHY | DOOMED) == ACTIVE_IN_HIERARCHY
        found = under[live & (self._solid[under] | (self._store.pointable[slots] > 0))]
        if len(found) <= _FEW:
            return max((self._nodes[column] for column in found.tolist()), key=self._path, default=None)
        if not self._ranked:
            drawn = [self._columns[node] for node in self._top.subtree() if node.slot]
            self._ranks[drawn] = np.arange(len(drawn))
            self._ranked = True
        return self._nodes[int(found[self._ranks[found].argmax()])]

    def _path(self, node: Node) -> list[int]:
        return [self._turns[each] for each in node.lineage()][::-1]

    def _scalars(self) -> tuple[NDArray[Any], ...]:
        return self._slots, self._solid, self._ranks
