"""Where a plain stack puts its children: one whose sizes are all in pixels, and that starts at its top left."""

import sys
from collections.abc import Callable, Container

from venus._features.ui.boxes import AT, Point
from venus._scene.columns import Component
from venus._scene.node import Node

# How far along its line and across the lines a child starts, and that line's thickness and length so far.
_Cursor = tuple[float, float, float, int]

_SIZE, _FOLLOWS = AT["size"], AT["follows"]


def takes_room(child: Node) -> bool:
    # A stack that is destroyed whole keeps its shape for its children's `OnDestroy`.
    is_gone = child.doomed and not (child.parent and child.parent.doomed)
    return child.shown and not is_gone and not child.keys.cells[child.keys.start + _FOLLOWS]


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
            self._shifted_from = min(self._shifted_from, len(self._order))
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
        if not takes_room(child):
            return cursor
        along, across, thickest, count = cursor
        cells, at, spacing = child.keys.cells, child.keys.start + _SIZE, self._fields["spacing"]
        length, thickness = cells[at + vertical], cells[at + (not vertical)]
        thickest = max(thickest, thickness)
        if count + 1 == self._fields["wrap"]:
            return 0.0, across + thickest + spacing, 0.0, 0
        return along + length + spacing, across, thickest, count + 1

    def _list(self) -> None:
        if not self._listed:
            self._order = list(self._node.children or ())
            self._index = {child: index for index, child in enumerate(self._order)}
            self._listed = True


class Flows:
    """Every stack has one, which rests while the solver places its children."""

    def __init__(self, top: Node, moved: Callable[[Node], None], solved: Container[Node]) -> None:
        self.by_node: dict[Node, Flow] = {}
        self.marked: set[Node] = set()
        self._cells, self._moved, self._solved = top.keys.cells, moved, solved

    def mark(self, node: Node | None) -> Flow | None:
        if node is None or node not in self.by_node:
            return None
        self.marked.add(node)
        self._cells[AT["has_stacks_due"]] = True
        return self.by_node[node]

    def reset(self, node: Node) -> None:
        if flow := self.mark(node):
            flow.reset()

    def remove(self, node: Node) -> None:
        self.by_node.pop(node, None)
        self.marked.discard(node)

    def shift(self) -> None:
        while self.marked:
            if (stack := self.marked.pop()) not in self._solved:
                flow = self.by_node[stack]
                for node in flow.take_shifted():
                    self._find_cell(node, flow)

    def shift_lineage(self, node: Node) -> None:
        """No more than the object's own place needs, so that reading after each of many changes stays cheap."""
        for each in node.lineage() if self.marked else ():
            if each.parent in self.marked and each.parent not in self._solved:
                self._find_cell(each, self.by_node[each.parent])

    def _find_cell(self, node: Node, flow: Flow) -> None:
        cell, cells, at = flow.cell(node), self._cells, node.keys.start + AT["cell"]
        if cell != (cells[at], cells[at + 1]) and not cells[node.keys.start + _FOLLOWS]:
            cells[at], cells[at + 1] = cell
            self._moved(node)
