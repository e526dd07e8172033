"""The UI as things to draw, remade only for the objects that have changed."""

from itertools import chain
from typing import Any, NamedTuple, cast

from venus._features.ui.components import IMAGE, PANEL, TEXT
from venus._features.ui.geometry import Rect
from venus._features.ui.layout import Layout
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._world.drawing.data import UIItem
from venus._world.drawing.table import Fields
from venus._world.handles import HandleMaker, UIObject

_DRAWN = (PANEL, IMAGE, TEXT)


class _Inherited(NamedTuple):
    """What an object hands down to its children."""

    clip: Rect | None
    opacity: float


class DrawList:
    def __init__(self, graph: Graph, layout: Layout, handles: HandleMaker) -> None:
        self._graph, self._layout, self._handles = graph, layout, handles
        self._top = graph.trees[True].top
        self._drawn: dict[Node, tuple[UIItem, ...]] = {}
        """Every active object, in drawing order."""
        self._inherited = {self._top: _Inherited(None, 1.0)}
        self._items: list[UIItem] = []
        self._arrangement = -1
        self._touched: set[int] = set()
        layout.watchers.append(self._touched)
        self._seen = graph.store.advance()

    def items(self) -> list[UIItem]:
        self._layout.lay_out()
        since, self._seen = self._seen, self._graph.store.advance()
        for kind in _DRAWN:
            self._touched.update(self._graph.columns(kind).stamped_since(since))
        if self._touched or self._arrangement != self._layout.arrangement:
            stale = self._rearrange() if self._arrangement != self._layout.arrangement else set()
            stale.update(node for node in map(self._graph.nodes.get, self._touched) if node and node in self._drawn)
            self._touched.clear()
            self._redraw(stale)
            self._items = list(chain.from_iterable(self._drawn.values()))
        return self._items.copy()

    def _rearrange(self) -> set[Node]:
        """Returns the objects that have appeared."""
        old, self._drawn, self._arrangement = self._drawn, {}, self._layout.arrangement
        pending = list(reversed(self._top.children or {}))
        while pending:
            node = pending.pop()
            if node.active and not node.doomed:
                self._drawn[node] = old.get(node, ())
                if node.children:
                    pending += reversed(node.children)
        for node in old.keys() - self._drawn.keys():
            del self._inherited[node]
        return self._drawn.keys() - old.keys()

    def _redraw(self, stale: set[Node]) -> None:
        # Shallowest first, so that no object is done before its parent, or twice.
        for root in sorted(stale, key=lambda node: node.depth):
            pending = [root] if root in stale else []
            while pending:
                node = pending.pop()
                stale.discard(node)
                inherited = self._draw(node)
                if inherited != self._inherited.get(node):
                    self._inherited[node] = inherited
                    pending += (child for child in node.children or () if child in self._drawn)

    def _draw(self, node: Node) -> _Inherited:
        layout = self._layout
        clip, opacity = self._inherited[node.parent or self._top]
        opacity *= node.keys["opacity"]
        rect, scale = layout.rect(node), layout.scale(node)
        visible = opacity and scale and (clip is None or (clip[2] and clip[3]))
        handle = cast(UIObject, self._handles.of(node))
        self._drawn[node] = tuple(
            UIItem(cast(Any, kind.name), handle, rect, clip, opacity, scale, Fields(kind, found.snapshot()))
            for kind in _DRAWN
            if visible and (found := node.component(kind))
        )
        if node.keys["clip"]:
            clip = _overlap(clip, rect) if clip else rect
        return _Inherited(clip, opacity)


def _overlap(a: Rect, b: Rect) -> Rect:
    left, top = max(a[0], b[0]), max(a[1], b[1])
    right, bottom = min(a[0] + a[2], b[0] + b[2]), min(a[1] + a[3], b[1] + b[3])
    return left, top, max(right - left, 0.0), max(bottom - top, 0.0)
