"""The UI as things to draw, remade only for the objects that have changed."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from venus._features.ui.boxes import AT
from venus._features.ui.layout import Layout
from venus._features.ui.text import Typesetter
from venus._scene.decoration import Copy, Overlay, Part
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._world.drawing.data import UIItem
from venus._world.drawing.ui_items import DRAWN, ItemMaker, Items
from venus._world.handles import HandleMaker


class DrawList:
    def __init__(self, graph: Graph, layout: Layout, handles: HandleMaker, typesetter: Typesetter) -> None:
        self._graph, self._layout, self._maker = graph, layout, ItemMaker(layout, handles, typesetter)
        self._columns = [layout.boxes, *map(graph.columns, DRAWN)]
        self._drawn: dict[Node | tuple[Node], Items] = {}
        """Every active object, in drawing order. With a decorator, each has a second entry after its children."""
        self._was_culled = np.zeros(0, np.bool_)
        """By row. It may be false of one that was."""
        self._items: list[UIItem] = []
        self._arrangement: tuple[int, bool] | None = None
        self._seen = graph.store.advance()

    def items(self, interpolate: bool) -> list[UIItem]:
        if decorator := self._layout.decorator:
            decorator.prepare()
        self._layout.lay_out(interpolate)
        arrangement = self._layout.arrangement, decorator is not None
        stamped = [each for each in self._columns if each.is_stamped_since(self._seen)]
        if stamped or self._arrangement != arrangement:
            stale = self._rearrange() if self._arrangement != arrangement else set()
            self._arrangement = arrangement
            for columns in stamped:
                rows = columns.stamped_since(self._seen)
                if columns is self._layout.boxes and self._layout.has_scrolled:
                    rows = self._in_sight(rows)
                components = columns.components
                stale.update([each.node for row in rows.tolist() if (each := components[row]) is not None])
            self._seen = self._graph.store.advance()
            self._items.clear()  # Each old item is then freed as a new one is made, which sets off no collection.
            self._redraw(stale)
            self._items = list(chain.from_iterable(filter(None, self._drawn.values())))
        items = self._items.copy()
        for overlay in decorator.overlays() if decorator else ():
            items += self._overlay(overlay)
        return items

    def _overlay(self, overlay: Overlay | Copy) -> Iterator[UIItem]:
        maker = self._maker
        if isinstance(overlay, Copy):
            inside = set(overlay.node.subtree())
            for node in filter(inside.__contains__, self._drawn):
                yield from (maker.shifted(item, overlay.shift) for item in self._drawn[node])
            return
        for part in overlay.parts:
            kind, fields = maker.fields_for(part)
            if item := maker.on_screen(overlay.node, kind, part.rect, fields, part.clip):
                yield item

    def _parts(self, node: Node, parts: list[Part]) -> Iterator[UIItem]:
        for part in parts:
            kind, fields = self._maker.fields_for(part)
            if item := self._maker.in_box(node, kind, part.rect, fields, part.clip):
                yield item

    def _rearrange(self) -> set[Node]:
        """Returns the objects that have appeared."""
        old, nodes = self._drawn, self._layout.targets.drawn()
        self._drawn = {key: old.get(key, ()) for key in (_with_ends(nodes) if self._layout.decorator else nodes)}
        return set(nodes).difference(old)

    def _in_sight(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """Without those that have been scrolled from one place out of sight to another."""
        culled = self._layout.boxes.table()[rows, AT["is_culled"]] > 0
        if len(self._was_culled) < len(self._layout.boxes.components):
            self._was_culled = np.zeros(2 * len(self._layout.boxes.components), np.bool_)
        skipped, self._was_culled[rows] = culled & self._was_culled[rows], culled
        return rows.compress(~skipped)

    def _redraw(self, stale: set[Node]) -> None:
        drawn = self._drawn
        self._maker.remake(drawn, stale)
        if decorator := self._layout.decorator:
            for node in filter(drawn.__contains__, stale):
                if parts := decorator.decorate(node):
                    drawn[node] = (*self._parts(node, parts.behind), *drawn[node], *self._parts(node, parts.front))
                drawn[node,] = tuple(self._parts(node, parts.above)) if parts else ()


def _with_ends(nodes: list[Node]) -> Iterator[Node | tuple[Node]]:
    unended: list[Node] = []
    for node in nodes:
        while unended and unended[-1] is not node.parent:
            yield (unended.pop(),)
        unended.append(node)
        yield node
    yield from ((node,) for node in reversed(unended))
