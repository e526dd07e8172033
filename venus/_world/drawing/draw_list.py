"""The UI as things to draw, remade only for the objects that have changed."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from venus._features.ui.boxes import AT
from venus._features.ui.layout import Layout
from venus._features.ui.text import Typesetter
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._world.drawing.data import UIItem
from venus._world.drawing.ui_items import DRAWN, ItemMaker
from venus._world.handles import HandleMaker


class DrawList:
    def __init__(self, graph: Graph, layout: Layout, handles: HandleMaker, typesetter: Typesetter) -> None:
        self._graph, self._layout, self._maker = graph, layout, ItemMaker(layout, handles, typesetter)
        self._columns = [layout.boxes, *map(graph.columns, DRAWN)]
        self._drawn: dict[Node, list[UIItem]] = {}
        """Every active object, in drawing order."""
        self._was_culled = np.zeros(0, np.bool_)
        """By row. It may be false of one that was."""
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
                if columns is self._layout.boxes and self._layout.has_scrolled:
                    rows = self._in_sight(rows)
                changed = map(columns.components.__getitem__, rows.tolist())
                stale.update([each.node for each in changed if each is not None])
            self._seen = self._graph.store.advance()
            self._redraw(stale)
            self._items = list(chain.from_iterable(filter(None, self._drawn.values())))
        return self._items.copy()

    def _rearrange(self) -> set[Node]:
        """Returns the objects that have appeared."""
        old, self._arrangement = self._drawn, self._layout.arrangement
        self._drawn = {node: old.get(node) or [] for node in self._layout.targets.drawn()}
        return self._drawn.keys() - old.keys()

    def _in_sight(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """Without those that have been scrolled from one place out of sight to another."""
        culled = self._layout.boxes.table()[rows, AT["is_culled"]] > 0
        if len(self._was_culled) < len(self._layout.boxes.components):
            self._was_culled = np.zeros(2 * len(self._layout.boxes.components), np.bool_)
        skipped, self._was_culled[rows] = culled & self._was_culled[rows], culled
        return rows.compress(~skipped)

    def _redraw(self, stale: set[Node]) -> None:
        drawn, of_components = self._drawn, self._maker.of_components
        for node in stale:
            if (before := drawn.get(node)) is not None:
                drawn[node] = of_components(node, before)
