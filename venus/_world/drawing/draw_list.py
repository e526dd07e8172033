"""The UI as things to draw, remade only for the objects that have changed."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from venus._features.ui.boxes import AT
from venus._features.ui.components import IMAGE, PANEL, TEXT
from venus._features.ui.layout import Layout
from venus._features.ui.text import Typesetter
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._world.drawing.data import UIItem
from venus._world.drawing.ui_items import ItemMaker
from venus._world.handles import HandleMaker

_DRAWN = (PANEL, IMAGE, TEXT)
# From this many, it pays to sift the rows in numpy.
_MANY = 64


class DrawList:
    def __init__(self, graph: Graph, layout: Layout, handles: HandleMaker, typesetter: Typesetter) -> None:
        self._graph, self._layout, self._maker = graph, layout, ItemMaker(layout, handles, typesetter)
        self._columns = [layout.boxes, *map(graph.columns, _DRAWN)]
        self._drawn: dict[Node, list[UIItem]] = {}
        """Every active object, in drawing order."""
        self._showing: set[Node] = set()
        """Those of them that have items."""
        self._items: list[UIItem] = []
        self._arrangement = -1
        self._seen = graph.store.advance()

    def items(self, interpolate: bool) -> list[UIItem]:
        self._layout.lay_out(interpolate)
        stamped = [each for each in self._columns if each.is_stamped_since(self._seen)]
        if stamped or self._arrangement != self._layout.arrangement:
            stale = self._rearrange() if self._arrangement != self._layout.arrangement else set()
            for columns in stamped:
                rows = columns.stamped_since(self._seen)
                if columns is self._layout.boxes and len(rows) > _MANY:
                    rows = self._in_sight(rows)
                changed = map(columns.components.__getitem__, rows.tolist())
                stale.update([each.node for each in changed if each is not None])
            self._seen = self._graph.store.advance()
            self._redraw(stale)
            self._items = list(chain.from_iterable(self._drawn.values()))
        return self._items.copy()

    def _items_of(self, node: Node) -> list[UIItem]:
        maker, items = self._maker, []
        for each in node.components:
            if each.kind in _DRAWN and (item := maker.in_box(node, each.kind, None, maker.fields_of(each))):
                items.append(item)
        if len(items) > 1:
            items.sort(key=_rank)
        return items

    def _rearrange(self) -> set[Node]:
        """Returns the objects that have appeared."""
        old, self._arrangement = self._drawn, self._layout.arrangement
        self._drawn = {node: old.get(node) or [] for node in self._layout.targets.drawn()}
        self._showing.intersection_update(self._drawn)
        return self._drawn.keys() - old.keys()

    def _in_sight(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """Without those that have been scrolled from one place out of sight to another."""
        wanted = self._layout.boxes.table()[:, AT["is_culled"]] == 0
        if not wanted.all():
            wanted[[node.keys.row for node in self._showing]] = True
        return rows.compress(wanted[rows])

    def _redraw(self, stale: set[Node]) -> None:
        drawn, showing = self._drawn, self._showing
        for node in stale:
            if node in drawn:
                drawn[node] = items = self._items_of(node)
                (showing.add if items else showing.discard)(node)


def _rank(item: UIItem) -> int:
    return ("panel", "image", "text").index(item.kind)
