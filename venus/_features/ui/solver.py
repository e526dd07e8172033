"""Keeps current the sizes that are more than a number of pixels, and the cells of the stacks that hold them."""

import time
from collections.abc import Callable
from functools import cached_property

from venus._features.feature import Context
from venus._features.ui.boxes import AT, BOX
from venus._features.ui.components import STACK
from venus._features.ui.sizing import Sizing, X, Y
from venus._scene.columns import Columns, Component
from venus._scene.component_type import ComponentType
from venus._scene.fields.lengths import AUTO
from venus._scene.node import Node

Measurer = Callable[[Component, float | None], tuple[float, float]]

# The units of `size`, and then `min_size`, `max_size` and `margin`.
_FROM, _TO = AT["size"] + 2, AT["margin"] + 4
_PLAIN = BOX.pack({}).cells[_FROM:_TO]
_SOLVED, _IS_SOLVED, _CELL = map(AT.__getitem__, ("solved", "is_solved", "cell"))


class Solver:
    """It works out all widths and then all heights, from the top down, and goes only where something has changed.

    It *watches* each object that has ever needed it, and all above that one. It never hears of the rest.
    """

    def __init__(self, context: Context, boxes: Columns, moved: Callable[[Node], None], freed: Callable[[Node], None]):
        """`moved` hears of a new size or cell, and `freed` of a stack that no longer needs it."""
        self.measurers: dict[ComponentType, Measurer] = {}
        self.watched: dict[Node, dict[Node, None]] = {}
        """With its children that are."""
        self.stacks: set[Node] = set()
        """Those whose children it places."""
        graph, self._accounts = context.graph, context.options.accounts
        self._graph, self._top, self._cells = graph, graph.trees[True].top, boxes.cells
        self._moved, self._freed = moved, freed
        self._sizing = Sizing(boxes.cells, self._measure)
        self._flexible: set[Node] = set()
        self._paths: tuple[dict[Node, dict[Node, None]], ...] = ({}, {})
        """By axis, the ways from the top to what has changed."""
        self._due: tuple[set[Node], ...] = (set(), set())
        """By axis, those whose children are all to be gone over."""
        self._measured: tuple[dict[Node, float], ...] = ({}, {})
        self._rewritten: set[Node] = set()
        self._seen = graph.store.advance()

    @cached_property
    def _polled(self) -> list[Columns]:
        return [self._graph.columns(kind) for kind in self.measurers if kind.direct]

    @property
    def is_measuring(self) -> bool:
        return bool(self._measured[X] or self._measured[Y])

    def changed(self, node: Node) -> None:
        """Its keys or its stack did."""
        start, stack = node.keys.start, node.component(STACK)
        if self._cells[start + _FROM : start + _TO] != _PLAIN:
            self._flexible.add(node)
        else:
            self._flexible.discard(node)
        if node in self.watched or node in self._flexible or (stack and _is_aligned(stack)):
            self._watch(node)
            self.rearranged(node)
            for measured in self._measured:
                measured.pop(node, None)
        if node.parent:
            self.rearranged(node.parent)

    def rearranged(self, node: Node) -> None:
        """Its children changed, or the room that they have."""
        if node in self.watched:
            for axis in (X, Y):
                self._redo(node, axis)

    def linked(self, node: Node) -> None:
        if node in self.watched:
            assert node.parent
            self._watch(node.parent)
            self.watched[node.parent][node] = None
        self._cells[node.keys.start + _IS_SOLVED] = False
        self.changed(node)

    def unlinked(self, node: Node) -> None:
        assert node.parent
        for links in (self.watched, *self._paths):
            links.get(node.parent, {}).pop(node, None)
        self.rearranged(node.parent)

    def released(self, node: Node) -> None:
        for links in (self.watched, *self._paths):
            links.pop(node, None)
        for lengths in (*self._measured, *self._sizing.needs):
            lengths.pop(node, None)
        for members in (self.stacks, self._flexible, self._rewritten, *self._due):
            members.discard(node)

    def content_changed(self, node: Node) -> None:
        if node in self._measured[X] or node in self._measured[Y]:
            self._rewritten.add(node)

    def solve(self) -> None:
        if self.is_measuring:
            self._find_rewritten()
        for axis in (X, Y):
            paths, due = self._paths[axis], self._due[axis]
            pending = [self._top] if paths else []
            while pending:
                node = pending.pop()
                below = paths.pop(node, {})
                if node in due:
                    due.remove(node)
                    self._settle(node, axis, below)
                pending += below

    def _watch(self, node: Node) -> None:
        child: dict[Node, None] = {}
        each: Node | None = node
        while each and each not in self.watched:
            self.watched[each], self._cells[each.keys.start + AT["is_watched"]] = child, True
            self._cells[each.keys.start + _IS_SOLVED] = False
            self._due[X].add(each.parent or each)
            self._due[Y].add(each.parent or each)
            child, each = {each: None}, each.parent
        if each:
            self.watched[each].update(child)

    def _redo(self, node: Node, axis: int) -> None:
        paths, due, needs = self._paths[axis], self._due[axis], self._sizing.needs[axis]
        self._cells[AT["has_stacks_due"]] = True
        each = node
        due.add(each)
        while needs.pop(each, None) is not None and each.parent:
            due.add(each := each.parent)
        paths.setdefault(node, {})
        while node.parent and node not in paths.setdefault(node.parent, {}):
            paths[node.parent][node] = None
            node = node.parent

    def _settle(self, parent: Node, axis: int, below: dict[Node, None]) -> None:
        """Gives its children their lengths, and adds to `below` those whose own children depend on that."""
        cells, sizing = self._cells, self._sizing
        room = self._length(parent, axis)
        if axis == X:
            self._classify(parent)
        if parent in self.stacks:
            for child, offset, length in sizing.arrange(parent, axis, room):
                if cells[child.keys.start + _CELL + axis] != offset and not cells[child.keys.start + AT["follows"]]:
                    cells[child.keys.start + _CELL + axis] = offset
                    self._moved(child)
                self._resize(child, axis, length, below)
        else:
            for child in self.watched[parent]:
                self._resize(child, axis, sizing.length(child, axis, room), below)

    def _classify(self, node: Node) -> None:
        stack, at = node.component(STACK), node.keys.start + _FROM
        if stack and (
            _is_aligned(stack) or AUTO in self._cells[at : at + 2] or not self._flexible.isdisjoint(self.watched[node])
        ):
            self.stacks.add(node)
        elif node in self.stacks:
            self.stacks.remove(node)
            for child in node.children or ():
                if child not in self.watched:
                    self._cells[child.keys.start + _IS_SOLVED] = False
                    self._moved(child)
            self._freed(node)

    def _resize(self, node: Node, axis: int, length: float, below: dict[Node, None]) -> None:
        cells, start = self._cells, node.keys.start
        if not cells[start + _IS_SOLVED]:
            cells[start + _IS_SOLVED], cells[start + _SOLVED + Y] = True, -1
        elif cells[start + _SOLVED + axis] == length:
            return
        cells[start + _SOLVED + axis] = length
        self._moved(node)
        if self.watched.get(node) or node in self.stacks:
            self._due[axis].add(node)
            below[node] = None
        if axis == X and self._measured[Y].pop(node, None) is not None:
            self._redo(node, Y)

    def _length(self, node: Node, axis: int) -> float:
        return self._cells[node.keys.start + (_SOLVED if node.parent else AT["room"]) + axis]

    def _measure(self, node: Node, axis: int) -> float:
        measured = self._measured[axis]
        if node not in measured:
            measured[node] = self._content(node, axis)
        return measured[node]

    def _content(self, node: Node, axis: int) -> float:
        width, measurers, largest = self._length(node, X) if axis == Y else None, self.measurers, 0.0
        began = node.owner and time.thread_time()
        for each in node.components:
            if each.kind in measurers:
                largest = max(largest, measurers[each.kind](each, width)[axis])
        if node.owner:  # This runs in no script's time, and a mod that slows frames has to be named.
            self._accounts[self._accounts.mods[node.owner]].lately += time.thread_time() - began
        return largest

    def _find_rewritten(self) -> None:
        """A script writes the fields of a `direct` type with no word, and most of them make no difference."""
        stamped = [each for each in self._polled if each.is_stamped_since(self._seen)]
        if stamped:
            for columns in stamped:
                for row in columns.stamped_since(self._seen).tolist():
                    if component := columns.components[row]:
                        self.content_changed(component.node)
            self._seen = self._graph.store.advance()
        while self._rewritten:
            node = self._rewritten.pop()
            for axis, measured in enumerate(self._measured):
                if node in measured and measured[node] != self._content(node, axis):
                    del measured[node]
                    self._redo(node, axis)


def _is_aligned(stack: Component) -> bool:
    return bool(stack["align"] != "start" or stack["justify"] != "start")
