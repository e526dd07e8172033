"""The UI as things to draw, remade only for the objects that have changed."""

from itertools import chain

from venus._features.ui.boxes import AT
from venus._features.ui.components import IMAGE, PANEL, TEXT
from venus._features.ui.layout import Layout
from venus._features.ui.text import TextFields, Typesetter
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._world.drawing.data import UIItem
from venus._world.drawing.table import Fields
from venus._world.handles import HandleMaker

_DRAWN = (PANEL, IMAGE, TEXT)
_FROM, _TO = AT["rect"], AT["room"]


class DrawList:
    def __init__(self, graph: Graph, layout: Layout, handles: HandleMaker, typesetter: Typesetter) -> None:
        self._typesetter = typesetter
        self._graph, self._layout, self._handles = graph, layout, handles
        self._columns = [layout.boxes, *map(graph.columns, _DRAWN)]
        self._drawn: dict[Node, list[UIItem]] = {}
        """Every active object, in drawing order."""
        self._items: list[UIItem] = []
        self._arrangement = -1
        self._seen = graph.store.advance()

    def items(self) -> list[UIItem]:
        self._layout.lay_out()
        stamped = [each for each in self._columns if each.is_stamped_since(self._seen)]
        if stamped or self._arrangement != self._layout.arrangement:
            stale = self._rearrange() if self._arrangement != self._layout.arrangement else set()
            for columns in stamped:
                changed = map(columns.components.__getitem__, columns.stamped_since(self._seen).tolist())
                stale.update([each.node for each in changed if each is not None])
            self._seen = self._graph.store.advance()
            self._redraw(stale)
            self._items = list(chain.from_iterable(self._drawn.values()))
        return self._items.copy()

    def _rearrange(self) -> set[Node]:
        """Returns the objects that have appeared."""
        old, self._drawn, self._arrangement = self._drawn, {}, self._layout.arrangement
        pending = list(reversed(self._graph.trees[True].top.children or {}))
        while pending:
            node = pending.pop()
            if node.shown and not node.doomed:
                self._drawn[node] = old.get(node) or []
                if node.children:
                    pending += reversed(node.children)
        return self._drawn.keys() - old.keys()

    def _redraw(self, stale: set[Node]) -> None:
        cells, drawn, new = self._layout.boxes.cells, self._drawn, tuple.__new__
        for node in stale:
            if (before := drawn.get(node)) is None:
                continue
            start = node.keys.start
            x, y, width, height, scale, opacity, is_clipped, left, top, wide, high = cells[start + _FROM : start + _TO]
            items: list[UIItem] = []
            if opacity and scale and (not is_clipped or (wide and high)):
                handle = before[0][1] if before else self._handles.of(node)
                rect, clip = (x, y, width, height), (left, top, wide, high) if is_clipped else None
                for each in node.components:
                    if each.kind in _DRAWN:
                        columns = each.columns
                        row = each.cells[each.start : each.start + columns.stride]
                        if each.kind is TEXT:
                            fields: object = TextFields(self._typesetter, row, each.held[:])
                        else:
                            fields = Fields(columns.places, row, each.held[:])
                        items.append(new(UIItem, (each.kind.name, handle, rect, clip, opacity, scale, fields)))
                if len(items) > 1:
                    items.sort(key=_rank)
            drawn[node] = items


def _rank(item: UIItem) -> int:
    return ("panel", "image", "text").index(item.kind)
