"""The lengths of UI objects along one axis, and their places in a stack that `Flow` cannot handle."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from venus._features.ui.boxes import AT, FILLS
from venus._features.ui.components import STACK
from venus._features.ui.flow import takes_room
from venus._scene.fields.lengths import AUTO, FILL, PERCENT, PIXELS
from venus._scene.node import Node
from venus._scene.ui_keys import LARGEST

if TYPE_CHECKING:
    from venus._features.ui.taffy import Item, Taffy

X, Y = 0, 1

_SIZE, _LEAST, _MOST, _MARGIN = map(AT.__getitem__, ("size", "min_size", "max_size", "margin"))
_ANCHOR, _IS_STACKED = AT["anchor"], AT["is_stacked"]
_SHARES = {"start": 0.0, "center": 0.5, "end": 1.0, "stretch": 0.0}


def unit_of(node: Node, axis: int) -> float:
    cells, start = node.keys.cells, node.keys.start
    return (
        FILL if cells[start + _ANCHOR] == FILLS and not cells[start + _IS_STACKED] else cells[start + _SIZE + 2 + axis]
    )


def is_along(stack: Node, axis: int) -> bool:
    return bool((stack[STACK]["direction"] == "vertical") == axis)


class Sizing:
    """It keeps nothing but what each object needs for `auto`. Heights may depend on widths, and never the reverse."""

    def __init__(self, cells: Sequence[float], measure: Callable[[Node, int], float]) -> None:
        self._cells, self._measure = cells, measure
        self.needs: tuple[dict[Node, float], ...] = ({}, {})
        """By axis. Whoever changes what one rests on takes it out."""

    def need(self, node: Node, axis: int) -> float:
        """What its content takes."""
        needs = self.needs[axis]
        if node not in needs:
            # Without recursion, since stacks may nest deeper than Python's own.
            missing = [node]
            for each in missing:
                if each.children and each.component(STACK):
                    missing += [c for c in each.children if c not in needs and unit_of(c, axis) and takes_room(c)]
            for each in reversed(missing):
                own = self._measure(each, axis)
                needs[each] = max(own, self._stacked(each, axis)) if each.component(STACK) else own
        return needs[node]

    def length(self, node: Node, axis: int, room: float | None, unit: float | None = None) -> float:
        """In that much of its parent, with no siblings. With no room to take a share of, it goes by its content."""
        cells, at = self._cells, node.keys.start + axis
        unit = unit_of(node, axis) if unit is None else unit
        if unit == PIXELS:
            length = cells[at + _SIZE]
        elif unit == AUTO or room is None:
            length = self.need(node, axis)
        elif unit == PERCENT:
            length = room * cells[at + _SIZE] / 100
        else:
            length = room - cells[at + _MARGIN] - cells[at + _MARGIN + 2]
        return max(min(length, cells[at + _MOST]), cells[at + _LEAST])

    def arrange(self, stack: Node, axis: int, room: float) -> Iterator[tuple[Node, float, float]]:
        """Each child with its offset and length. One that takes no room is where the next is."""
        fields, along = stack[STACK], is_along(stack, axis)
        padding = fields["padding"]
        inner = max(room - 2 * padding, 0.0)
        places = (self._along if along else self._across)(stack, axis, inner)
        offset = 0.0
        if places:
            last, (offset, length) = next(reversed(places.items()))
            offset += length + self._cells[last.keys.start + axis + _MARGIN + 2] + fields["spacing"] if along else 0
        for child in reversed(stack.children or {}):
            offset, length = places.get(child) or (offset, self.length(child, axis, inner))
            yield child, padding + offset, length

    @cached_property
    def _taffy(self) -> Taffy:
        from venus._features.ui.taffy import Taffy

        return Taffy()

    def _lines(self, stack: Node) -> list[list[Node]]:
        children = list(filter(takes_room, stack.children or ()))
        count = stack[STACK]["wrap"] or len(children) or 1
        return [children[first : first + count] for first in range(0, len(children), count)]

    def _outer(self, node: Node, axis: int, room: float | None) -> float:
        """With its margins. One that fills counts as its content."""
        unit, at = unit_of(node, axis), node.keys.start + axis + _MARGIN
        return self.length(node, axis, None if unit == FILL else room, unit) + self._cells[at] + self._cells[at + 2]

    def _stacked(self, stack: Node, axis: int) -> float:
        fields = stack[STACK]
        lines = [[self._outer(child, axis, None) for child in line] for line in self._lines(stack)]
        runs = lines if is_along(stack, axis) else [list(map(max, lines))]
        longest = max((sum(run) + fields["spacing"] * (len(run) - 1) for run in runs if run), default=0.0)
        return float(max(longest, 0.0) + 2 * fields["padding"])

    def _along(self, stack: Node, axis: int, inner: float) -> dict[Node, tuple[float, float]]:
        fields, cells, places = stack[STACK], self._cells, dict[Node, tuple[float, float]]()
        by_content = unit_of(stack, axis) == AUTO
        for line in self._lines(stack):
            items: list[Item] = []
            for child in line:
                at, unit = child.keys.start + axis, unit_of(child, axis)
                if unit == FILL:
                    basis, least = self.length(child, axis, None) if by_content else 0.0, cells[at + _LEAST]
                    bounds = least, max(cells[at + _MOST], least)
                else:
                    basis, bounds = self.length(child, axis, None if by_content else inner, unit), (0.0, LARGEST)
                items.append((basis, unit == FILL, *bounds, cells[at + _MARGIN], cells[at + _MARGIN + 2]))
            spans = self._taffy.spread(items, inner, fields["spacing"], fields["justify"])
            if cells[stack.keys.start + AT["is_scrolled"]] and spans[0][0] < items[0][4]:
                # Nothing could scroll to what overflowed the start.
                spans = self._taffy.spread(items, inner, fields["spacing"], "start")
            places.update(zip(line, spans, strict=True))
        return places

    def _across(self, stack: Node, axis: int, inner: float) -> dict[Node, tuple[float, float]]:
        fields, cells, lines = stack[STACK], self._cells, self._lines(stack)
        share, stretches = _SHARES[fields["align"]], fields["align"] == "stretch"
        bands = [(0.0, inner)] * len(lines)
        if fields["wrap"] and lines:
            by_content = unit_of(stack, axis) == AUTO
            items = [self._band(line, axis, inner, by_content) for line in lines]
            bands = self._taffy.spread(items, inner, fields["spacing"], "start")
        least = 0.0 if cells[stack.keys.start + AT["is_scrolled"]] else -LARGEST
        places = {}
        for line, (edge, thickness) in zip(lines, bands, strict=True):
            for child in line:
                at, unit = child.keys.start + axis + _MARGIN, FILL if stretches else unit_of(child, axis)
                length = self.length(child, axis, thickness if unit == FILL else inner, unit)
                spare = max(thickness - length - cells[at] - cells[at + 2], least)
                places[child] = edge + cells[at] + share * spare, length
        return places

    def _band(self, line: list[Node], axis: int, inner: float, by_content: bool) -> Item:
        """A line of a grid. Those with a child that fills share what the others leave."""
        fixed = [child for child in line if unit_of(child, axis) != FILL]
        counted = line if by_content else fixed
        thickness = max([0.0, *[self._outer(child, axis, inner) for child in counted]])
        if len(fixed) == len(line):
            return thickness, False, 0.0, max(thickness, LARGEST), 0.0, 0.0
        return thickness * by_content, True, thickness, max(thickness, LARGEST), 0.0, 0.0
