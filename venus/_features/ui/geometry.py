"""Reads the row of a box that has been placed, and goes between its own space and the screen's."""

import math

import numpy as np

from venus._features.ui.boxes import AT, Point, Rect
from venus._scene.columns import SLOT
from venus._scene.node import Node
from venus._scene.store import ACTIVE, DOOMED, Store


def numbers(node: Node, name: str, count: int) -> tuple[float, ...]:
    at = node.keys.start + AT[name]
    return tuple(node.keys.cells[at : at + count])


def number(node: Node, name: str) -> float:
    return node.keys.cells[node.keys.start + AT[name]]


def pair(node: Node, name: str) -> Point:
    at = node.keys.start + AT[name]
    return node.keys.cells[at], node.keys.cells[at + 1]


def put(node: Node, name: str, *values: float) -> None:
    for at, value in enumerate(values, node.keys.start + AT[name]):
        node.keys.cells[at] = value


def rectangle(node: Node, name: str = "rect") -> Rect:
    at = node.keys.start + AT[name]
    x, y, width, height = node.keys.cells[at : at + 4]
    return x, y, width, height


def turned(x: float, y: float, degrees: float) -> Point:
    """Clockwise, since +y is down."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cos - y * sin, x * sin + y * cos


def centre(node: Node) -> Point:
    x, y, width, height = rectangle(node, "bounds" if number(node, "is_turned") else "rect")
    return x + width / 2, y + height / 2


def to_local(node: Node, point: Point) -> Point:
    """From the screen to its own box. All of the screen is at the centre of one that is scaled to nothing."""
    (x, y), (width, height), scale = centre(node), pair(node, "room"), number(node, "total_scale") or math.inf
    x, y = turned(point[0] - x, point[1] - y, -number(node, "total_rotation"))
    return width / 2 + x / scale, height / 2 + y / scale


def to_screen(node: Node, point: Point) -> Point:
    (x, y), (width, height), scale = centre(node), pair(node, "room"), number(node, "total_scale")
    right, down = turned(point[0] - width / 2, point[1] - height / 2, number(node, "total_rotation"))
    return x + right * scale, y + down * scale


def covers(node: Node, point: Point) -> bool:
    (x, y), (width, height) = to_local(node, point), pair(node, "room")
    return 0 <= x < width and 0 <= y < height


def extent(node: Node, store: Store, padding: float) -> Point:
    table = node.keys.columns.table()
    rows = (table[:, AT["parent"]] == node.keys.row).nonzero()[0]
    slots = table[rows, SLOT].astype(np.intp)
    rows = rows[(slots > 0) & (store.flags[slots] & (ACTIVE | DOOMED) == ACTIVE) & (table[rows, AT["follows"]] == 0)]
    boxes, corner, room, margin = table[rows], AT["corner"], AT["room"], AT["margin"] + 2
    ends = boxes[:, corner : corner + 2] + boxes[:, room : room + 2] + boxes[:, margin : margin + 2]
    width, height = ends.max(axis=0, initial=padding).tolist()
    return width + padding, height + padding
