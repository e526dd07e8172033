"""Where a stack puts its children."""

import sys

from venus._features.ui.boxes import Point
from venus._scene.columns import Component
from venus._scene.node import Node

# How far along its line and across the lines a child starts, and that line's thickness and length so far.
_Cursor = tuple[float, float, float, int]


class Flow:
    """A child's cell depends only on those before it, so a change keeps their work, and the rest is redone on demand.

    A child that takes no room shares the cell of the next, so that hiding and showing it does not move it.
    """

    def __init__(self, stack: Component) -> None:
        self._node, self._stack = stack.node, stack
        self._fields = stack.snapshot()
        self._order: list[Node] = []
        self._index: dict[Node, int] = {}
        self._cursors: list[_Cursor] = [(0.0, 0.0, 0.0, 0)]
        self._listed = False
        self._shifted_from = 0

    def reset(self) -> None:
        self._fields, self._listed, self._shifted_from = self._stack.snapshot(), False, 0
        del self._cursors[1:]

    def append(self, child: Node) -> None:
        if self._listed:
            self._index[child] = len(self._order)
            self._order.append(child)

    def remove(self, child: Node) -> None:
        if self._listed and self._order[-1] is child:
            del self._cursors[self._index.pop(self._order.pop()) + 1 :]
        else:
            self.reset()

    def resize(self, child: Node) -> None:
        """The room that a child takes may have changed."""
        if self._listed:
            after = self._index[child] + 1
            del self._cursors[after:]
            self._shifted_from = min(self._shifted_from, after)

    def take_shifted(self) -> list[Node]:
        """The children whose cells may have changed since the last call."""
        self._list()
        first, self._shifted_from = self._shifted_from, sys.maxsize
        return self._order[first:]

    def cell(self, child: Node) -> Point:
        self._list()
        index, cursors, fields = self._index[child], self._cursors, self._fields
        vertical = fields["direction"] == "vertical"
        while len(cursors) <= index:
            cursors.append(self._past(self._order[len(cursors) - 1], cursors[-1], vertical))
        along, across = cursors[index][0] + fields["padding"], cursors[index][1] + fields["padding"]
        return (across, along) if vertical else (along, across)

    def _past(self, child: Node, cursor: _Cursor, vertical: bool) -> _Cursor:
        # A stack that is destroyed whole keeps its shape for its children's `OnDestroy`.
        if not child.shown or (child.doomed and not self._node.doomed):
            return cursor
        along, across, thickest, count = cursor
        size, spacing = child.keys["size"], self._fields["spacing"]
        length, thickness = (size.y, size.x) if vertical else (size.x, size.y)
        thickest = max(thickest, thickness)
        if count + 1 == self._fields["wrap"]:
            return 0.0, across + thickest + spacing, 0.0, 0
        return along + length + spacing, across, thickest, count + 1

    def _list(self) -> None:
        if not self._listed:
            self._order = list(self._node.children or ())
            self._index = {child: index for index, child in enumerate(self._order)}
            self._listed = True
