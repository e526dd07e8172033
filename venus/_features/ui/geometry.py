"""The arithmetic between a UI object's keys and its place on the screen."""

from collections.abc import Mapping
from math import inf
from typing import Any, NamedTuple

from pyglm import glm

from venus._scene.ui_keys import FILL, POINTS, UI_KEYS

Point = tuple[float, float]
Rect = tuple[float, float, float, float]
"""x, y, width, height"""
Bounds = tuple[float, float, float, float]
"""Left, top, right, bottom. The right and bottom edges are outside."""

EVERYWHERE: Bounds = (-inf, -inf, inf, inf)
NOWHERE: Bounds = (inf, inf, -inf, -inf)
# Scales multiply down the tree, and would reach infinity.
_LARGEST_SCALE = 1e6


class Placement(NamedTuple):
    """Where an object is. It is all that the places of its children depend on, a stack aside."""

    rect: Rect
    size: Point
    """Before any scale."""
    scale: float
    """With those of its ancestors."""
    area: Bounds
    """Where a pointer can reach it."""
    window: Bounds
    """Where a pointer can reach its children."""


def whole_screen(width: float, height: float) -> Placement:
    return Placement((0.0, 0.0, width, height), (width, height), 1.0, NOWHERE, EVERYWHERE)


def place(keys: Mapping[str, Any], parent: Placement, cell: Point | None) -> Placement:
    """`cell` is where the parent's stack puts the object, if there is one."""
    (origin_x, origin_y, _, _), (room_x, room_y), outer, _, window = parent
    size, offset, own = keys["size"], keys["position"], keys["scale"]
    width, height = size.x, size.y
    if cell:
        left, top = cell
    elif keys["anchor"] == FILL:
        left, top, width, height = offset.x, offset.y, room_x, room_y
    else:
        share_x, share_y = POINTS[keys["anchor"]]
        left, top = share_x * (room_x - width) + offset.x, share_y * (room_y - height) + offset.y
    scale, inset = min(outer * own, _LARGEST_SCALE), (1 - own) / 2
    x, y = origin_x + outer * (left + width * inset), origin_y + outer * (top + height * inset)
    wide, high = width * scale, height * scale
    area = x, y, x + wide, y + high
    if not keys["blocks_pointer"]:
        area = window = NOWHERE
    elif window is not EVERYWHERE:
        area = max(x, window[0]), max(y, window[1]), min(area[2], window[2]), min(area[3], window[3])
    return Placement((x, y, wide, high), (width, height), scale, area, area if keys["clip"] else window)


def keys_to_stay(keys: Mapping[str, Any], now: Placement, parent: Placement, stacked: bool) -> dict[str, Any]:
    """The new keys that keep an object where it is under another parent, as far as that parent lets it."""
    if not parent.scale or (keys["anchor"] == FILL and not stacked):
        return {}
    scale = UI_KEYS["scale"].type.clamp(now.scale / parent.scale)
    if stacked:
        return {"scale": scale}
    x, y, _, _ = place({**keys, "scale": scale, "position": glm.dvec2(0)}, parent, None).rect
    offset = glm.dvec2((now.rect[0] - x) / parent.scale, (now.rect[1] - y) / parent.scale)
    return {"scale": scale, "position": UI_KEYS["position"].type.clamp(offset)}
