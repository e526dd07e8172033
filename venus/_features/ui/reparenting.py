"""Keeps a UI object where it is on the screen as it gets a new parent."""

from pyglm import glm

from venus._features.ui.geometry import centre, number, numbers, rectangle, to_local
from venus._scene.node import Node
from venus._scene.ui_keys import FILL, POINTS, UI_KEYS


def keep_in_place(node: Node, parent: Node, is_stacked: bool) -> None:
    """As far as that parent lets it. Both have been placed."""
    keys, outer = node.keys, number(parent, "total_scale")
    if not outer or (keys["anchor"] == FILL and not is_stacked):
        return
    _write(node, "scale", number(node, "total_scale") / outer)
    _write(node, "rotation", number(node, "total_rotation") - number(parent, "total_rotation"))
    if is_stacked or number(node, "follows"):
        return
    size, (left, top, right, bottom) = glm.dvec2(numbers(node, "room", 2)), keys["margin"]
    room = glm.max(glm.dvec2(numbers(parent, "room", 2)) - numbers(parent, "gutter", 2), 0.0)
    spare = room - size - (left + right, top + bottom)
    anchored = glm.dvec2(POINTS[keys["anchor"]]) * spare + (left, top) - numbers(parent, "scroll", 2)
    if number(node, "is_turned") or number(parent, "is_turned"):
        offset = glm.dvec2(to_local(parent, centre(node)) if parent.parent else centre(node)) - size / 2 - anchored
    else:
        corner = anchored + size * ((1 - keys["scale"]) / 2)
        offset = (glm.dvec2(rectangle(node)[:2]) - (glm.dvec2(rectangle(parent)[:2]) + outer * corner)) / outer
    _write(node, "position", offset)


def _write(node: Node, key: str, value: object) -> None:
    node.keys.put(key, UI_KEYS[key].type.clamp(value))
