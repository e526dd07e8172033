"""Keeps a UI object where it is on the screen as it gets a new parent."""

from pyglm import glm

from venus._features.ui.geometry import centre, number, pair, to_local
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
    size, (left, top, right, bottom) = _vector(node, "room"), keys["margin"]
    room = _vector(parent, "room")
    spare = room - size - glm.dvec2(left + right, top + bottom)
    anchored = glm.dvec2(POINTS[keys["anchor"]]) * spare + glm.dvec2(left, top) - _vector(parent, "scroll")
    if number(node, "is_turned") or number(parent, "is_turned"):
        middle = to_local(parent, centre(node)) if parent.parent else centre(node)
        offset = glm.dvec2(*middle) - size / 2 - anchored
    else:
        corner = anchored + size * ((1 - keys["scale"]) / 2)
        offset = (_vector(node, "rect") - (_vector(parent, "rect") + outer * corner)) / outer
    _write(node, "position", offset)


def _vector(node: Node, name: str) -> glm.dvec2:
    return glm.dvec2(*pair(node, name))


def _write(node: Node, key: str, value: object) -> None:
    node.keys.put(key, UI_KEYS[key].type.clamp(value))
