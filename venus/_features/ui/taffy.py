"""Shares out a line of a stack among its children, by Taffy's flexbox. Importing it loads that library."""

import logging
import weakref
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

# Importing the package calls `logging.basicConfig`, which does nothing while the root logger has a handler.
logging.root.addHandler(_decoy := logging.NullHandler())
try:
    from stretchable import Style, taffylib
    from stretchable.style import JustifyContent
finally:
    logging.root.removeHandler(_decoy)

Item = tuple[float, bool, float, float, float, float]
"""The length that it starts from, whether it fills, its least and most, and its margins before and after."""
Span = tuple[float, float]
"""An offset and a length."""

_POINTS = 1
# The library's `Style` is slow to make, so its own functions are given dicts.
_PLAIN: dict[str, Any] = Style().to_dict() | {
    f"grid_{kind}_{way}": [] for kind in ("template", "auto") for way in ("rows", "columns")
}
# Lines up to this long are often alike, as the rows of a list are.
_SHORT = 16
_SPARE_NODES = 2048
# Taffy has 32-bit floats. A length that comes back this near to what went in is that.
_ROUNDING = 1e-3


def _points(value: float) -> dict[str, float]:
    return {"dim": _POINTS, "value": value}


def _wide(value: float, key: str) -> dict[str, Any]:
    return {"width": _points(value), "height": _PLAIN[key]["height"]}


class Taffy:
    """Each line is a row of empty nodes, so the answer depends on the arguments alone. Nodes are kept to use again."""

    def __init__(self) -> None:
        self._tree = taffylib.init()
        weakref.finalize(self, taffylib.free, self._tree)
        taffylib.disable_rounding(self._tree)
        self._nodes: dict[Item, list[int]] = {}
        self._count = self._longest = 0
        self._short = lru_cache(1024)(self._spread)

    def spread(self, items: Sequence[Item], room: float, gap: float, justify: str) -> list[Span]:
        return (self._short if len(items) <= _SHORT else self._spread)(tuple(items), room, gap, justify)

    def _spread(self, items: tuple[Item, ...], room: float, gap: float, justify: str) -> list[Span]:
        tree, self._longest = self._tree, max(self._longest, len(items))
        if self._count > 4 * self._longest + _SPARE_NODES:
            taffylib.node_drop_all(tree)
            self._nodes, self._count = {}, 0
        style = {
            "size": _wide(room, "size"),
            "gap": _wide(gap, "gap"),
            "justify_content": JustifyContent[justify.upper()],
        }
        row = taffylib.node_create(tree, _PLAIN | style)
        nodes = self._nodes_for(items)
        for node in nodes:
            taffylib.node_add_child(tree, row, node)
        taffylib.node_compute_layout(tree, row, {"width": _points(room), "height": _points(0)})
        spans, result = [], taffylib.PyLayout()
        for node, item in zip(nodes, items, strict=True):
            taffylib.node_get_layout(tree, node, result)
            is_shared = item[1] and abs(result.width - item[0]) > _ROUNDING
            spans.append((result.x, min(max(result.width, item[2]), item[3]) if is_shared else max(item[0], item[2])))
        taffylib.node_drop(tree, row)
        return spans

    def _nodes_for(self, items: Sequence[Item]) -> list[int]:
        taken: dict[Item, int] = {}
        nodes = []
        for item in items:
            alike = self._nodes.setdefault(item, [])
            index = taken[item] = taken.get(item, -1) + 1
            if index == len(alike):
                alike.append(self._create(*item))
            nodes.append(alike[index])
        return nodes

    def _create(self, basis: float, fills: bool, least: float, most: float, before: float, after: float) -> int:
        self._count += 1
        style = {
            "flex_basis": _points(basis),
            "flex_grow": float(fills),
            "flex_shrink": float(fills),
            "min_size": _wide(least, "min_size"),
            "max_size": _wide(most, "max_size"),
            "margin": _PLAIN["margin"] | {"left": _points(before), "right": _points(after)},
        }
        node: int = taffylib.node_create(self._tree, _PLAIN | style)
        return node
