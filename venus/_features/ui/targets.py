"""The order in which UI objects are drawn, and which of them is under a point."""

from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from venus._features.ui.boxes import AT, Point
from venus._features.ui.geometry import covers, number
from venus._scene.columns import SLOT, Columns
from venus._scene.node import Node
from venus._scene.store import ACTIVE_IN_HIERARCHY, DOOMED, Store

# Enough for a mouse and ten fingers, each with its last few points.
_REMEMBERED = 64
# Up to this many objects under a point, comparing their lineages is cheaper than ranking the whole tree anew.
_FEW = 32
_STATE = ACTIVE_IN_HIERARCHY | DOOMED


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
        self._seen = (0, 0.0)
        self._raised: set[Node] = set()
        """Those that have a `z`."""
        self._modals: set[Node] = set()
        self._modal: Node | None = None
        self._is_modal_known = True

    def forget(self) -> None:
        self._answer.cache_clear()
        self._is_modal_known = False

    def drawn(self, inactive_too: bool = False) -> list[Node]:
        """From the back to the front."""
        mixed, found = {node.parent for node in self._raised}, []
        pending = [self._top]
        while pending:
            node = pending.pop()
            if inactive_too or (node.shown and not node.doomed):
                found.append(node)
                if node.children:
                    pending += reversed(sorted(node.children, key=_z) if node in mixed else node.children)
        return found[1:]

    def modal(self) -> Node | None:
        if not self._is_modal_known:
            flags = self._store.flags
            live = [each for each in self._modals if flags.item(each.slot) & _STATE == ACTIVE_IN_HIERARCHY]
            self._modal, self._is_modal_known = self._last(live), True
        return self._modal

    def restacked(self, node: Node) -> None:
        """Its `z` or `modal` changed."""
        for members, key in ((self._raised, "z"), (self._modals, "modal")):
            (members.add if node.keys[key] else members.discard)(node)
        self._ranks = None
        self.forget()

    def put_last(self, node: Node) -> None:
        """It is now drawn after its siblings."""
        self._turns[node], self._ranks, self._is_modal_known = next(self._next_turn), None, False

    def reordered(self, parent: Node) -> None:
        self._reordered.add(parent)
        self._ranks = None
        self.forget()

    def remove(self, node: Node) -> None:
        del self._turns[node]
        self._reordered.discard(node)
        self._raised.discard(node)
        self._modals.discard(node)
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
        rows, components, modal = self._rows_under(x, y), self._boxes.components, self.modal()

        def is_hit(node: Node) -> bool:
            return (not modal or modal in node.lineage()) and (not number(node, "is_turned") or _is_on(node, (x, y)))

        if len(rows) <= _FEW:
            return self._last([box.node for row in rows.tolist() if (box := components[row]) and is_hit(box.node)])
        if self._ranks is None:
            drawn = [node.keys.row for node in self.drawn(inactive_too=True)]
            self._ranks = np.empty(len(components), np.intp)
            self._ranks[drawn] = np.arange(len(drawn))
        front_first = rows[np.argsort(-self._ranks[rows])]
        return next((box.node for row in front_first if (box := components[row]) and is_hit(box.node)), None)

    def _last(self, nodes: list[Node]) -> Node | None:
        while nodes and self._reordered:
            self._turns.update(zip(self._reordered.pop().children or (), self._next_turn, strict=False))
        return max(nodes, key=self._path) if len(nodes) > 1 else next(iter(nodes), None)

    def _rows_under(self, x: float, y: float) -> NDArray[np.intp]:
        table = self._boxes.table()
        left, top, right, bottom = table[:, AT["area"] : AT["area"] + 4].T
        under = ((left <= x) & (x < right) & (top <= y) & (y < bottom)).nonzero()[0]
        slots = table[under, SLOT].astype(np.intp)
        live = self._store.flags[slots] & _STATE == ACTIVE_IN_HIERARCHY
        found: NDArray[np.intp] = under[
            live & ((table[under, AT["is_solid"]] > 0) | (self._store.pointable[slots] > 0))
        ]
        return found

    def _path(self, node: Node) -> list[Any]:
        if self._raised:
            return [(_z(each), self._turns[each]) for each in node.lineage()][::-1]
        return [self._turns[each] for each in node.lineage()][::-1]


def _z(node: Node) -> float:
    return number(node, "z")


def _is_on(node: Node, point: Point) -> bool:
    """A turned object's `area` has only the upright rectangles round it and round those that clip it."""
    cutting = (each for each in node.lineage() if each is node or number(each, "clip") or number(each, "is_scrolled"))
    return all(covers(each, point) for each in cutting)
