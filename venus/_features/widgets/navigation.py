"""The nearest widget in a direction."""

from collections.abc import Iterable

from venus._features.widgets.components import SCROLL
from venus._features.widgets.kit import Kit
from venus._features.widgets.surroundings import Rect
from venus._scene.node import Node

DIRECTIONS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}
"""Each one's axis and sign."""


def nearest(kit: Kit, start: Node, direction: str, candidates: Iterable[Node]) -> Node | None:
    """The rest of a scroll comes before what lies outside it, and one is entered where it can be seen."""
    own, rect = [each.node for each in kit.above(start.parent, (SCROLL,))], kit.layout.bounds(start)
    best: tuple[tuple[float, ...], Node] | None = None
    for node in candidates:
        other = kit.layout.bounds(node)
        if node is start or not (distance := _distance(rect, other, *DIRECTIONS[direction])):
            continue
        scrolls = [each.node for each in kit.above(node.parent, (SCROLL,))]
        hiding = [view for each in scrolls if each not in own and not _overlap(other, view := kit.layout.bounds(each))]
        if not all(_distance(rect, view, *DIRECTIONS[direction]) for view in hiding):
            continue
        rank = (sum(each not in scrolls for each in own), bool(hiding), *distance)
        if best is None or rank < best[0]:
            best = rank, node
    return best[1] if best else None


def _distance(start: Rect, other: Rect, axis: int, sign: int) -> tuple[float, ...] | None:
    """None unless it lies that way. One that is in line comes before one that is nearer but off to the side."""
    across = 1 - axis
    between = sign * (_middle(other, axis) - _middle(start, axis))
    gap = between - (start[2 + axis] + other[2 + axis]) / 2
    if between <= 0 or gap <= -min(start[2 + axis], other[2 + axis]) / 2:
        return None
    aside = abs(_middle(other, across) - _middle(start, across))
    miss = max(aside - (start[2 + across] + other[2 + across]) / 2 + 1, 0)
    return round(max(gap, 0) + (3 * miss + start[2 + across] / 2 if miss else 0), 3), round(aside, 3)


def _middle(rect: Rect, axis: int) -> float:
    return rect[axis] + rect[2 + axis] / 2


def _overlap(a: Rect, b: Rect) -> bool:
    return all(a[axis] < b[axis] + b[2 + axis] and b[axis] < a[axis] + a[2 + axis] for axis in (0, 1))
