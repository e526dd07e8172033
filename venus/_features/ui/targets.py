"""Which UI object is under a point."""

from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from venus._features.ui.boxes import AT
from venus._scene.columns import SLOT, Columns
from venus._scene.node import Node
from venus._scene.store import ACTIVE_IN_HIERARCHY, DOOMED, Store

# Enough for a mouse and ten fingers, each with its last few points.
_REMEMBERED = 64
# Up to this many objects under a point, comparing their lineages is cheaper than ranking the whole tree anew.
_FEW = 32


class Targets:
    """A search is a few numpy operations on the boxes."""

    def __init__(self, store: Store, top: Node, boxes: Columns) -> None:
        self._store, self._top, self._boxes = store, top, boxes
        self._ranks: NDArray[np.intp] | None = None
        """By row, higher for what is drawn later."""
        self._turns: dict[Node, int] = {}
        """Higher for a later sibling, but for the children of those in `_reordered`."""
        self._reordered: set[Node] = set()
        self._next_turn = count()
        self._answer = lru_cache(_REMEMBERED)(self._search)
        self.forget = self._answer.cache_clear
        self._seen = (0, 0.0)

    def put_last(self, node: Node) -> None:
        """It is now drawn after its siblings."""
        self._turns[node], self._ranks = next(self._next_turn), None

    def reordered(self, parent: Node) -> None:
        self._reordered.add(parent)
        self._ranks = None
        self.forget()

    def remove(self, node: Node) -> None:
        del self._turns[node]
        self._reordered.discard(node)
        self.forget()

    def at(self, x: float, y: float) -> Node | None:
        if not self._turns:
            return None
        changes = self._store.pointable.item(0), self._boxes.cells[AT["passes"]]
        if changes != self._seen:
            self._seen = changes
            self.forget()
        return self._answer(x, y)

    def _search(self, x: float, y: float) -> Node | None:
        rows, components = self._rows_under(x, y), self._boxes.components
        if len(rows) > _FEW:
            if self._ranks is None:
                drawn = [node.keys.row for node in self._top.subtree()]
                self._ranks = np.empty(len(components), np.intp)
                self._ranks[drawn] = np.arange(len(drawn))
            rows = rows[[self._ranks[rows].argmax()]]
        while self._reordered:
            self._turns.update(zip(self._reordered.pop().children or (), self._next_turn, strict=False))
        return max((box.node for row in rows.tolist() if (box := components[row])), key=self._path, default=None)

    def _rows_under(self, x: float, y: float) -> NDArray[np.intp]:
        table = self._boxes.table()
        left, top, right, bottom = table[:, AT["area"] : AT["area"] + 4].T
        under = ((left <= x) & (x < right) & (top <= y) & (y < bottom)).nonzero()[0]
        slots = table[under, SLOT].astype(np.intp)
        live = self._store.flags[slots] & (ACTIVE_IN_HIERARCHY | DOOMED) == ACTIVE_IN_HIERARCHY
        found: NDArray[np.intp] = under[
            live & ((table[under, AT["is_solid"]] > 0) | (self._store.pointable[slots] > 0))
        ]
        return found

    def _path(self, node: Node) -> list[int]:
        return [self._turns[each] for each in node.lineage()][::-1]
