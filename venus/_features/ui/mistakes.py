"""Sizes that cannot be what their author meant."""

from collections.abc import Container, Iterator

from venus._features.ui.boxes import AT
from venus._features.ui.components import STACK
from venus._features.ui.flow import takes_room
from venus._features.ui.sizing import is_along, unit_of
from venus._scene.component_type import ComponentType
from venus._scene.fields.lengths import AUTO, FILL, PERCENT
from venus._scene.node import Node


def mistakes_of(node: Node, measurable: Container[ComponentType], is_whole: bool) -> Iterator[str]:
    """Once it has been laid out. Unless it `is_whole`, a script may yet give it something to measure."""
    keys, parent = node.keys, node.parent
    has_content = any(each.kind is STACK or each.kind in measurable for each in node.components)
    for axis, side in enumerate(("width", "height")):
        least, most, unit = keys["min_size"][axis], keys["max_size"][axis], unit_of(node, axis)
        is_lost = is_whole and not has_content and not keys.cells[keys.start + AT["room"] + axis]
        if least > most:
            yield f"has a min_size {side} of {least:g}, over its max_size of {most:g}; the min_size counts"
        elif unit == AUTO and is_lost:
            yield f"has an auto {side} and no text, image or stack to measure, so that is 0"
        elif _sizes_parent(node, axis) and (
            (unit in (FILL, PERCENT) and is_lost) or (unit == PERCENT and parent and is_along(parent, axis))
        ):
            yield (
                f"takes its {side} from its parent, which takes its own from its children;"
                f" give one of them a {side} in pixels"
            )


def _sizes_parent(child: Node, axis: int) -> bool:
    parent = child.parent
    return bool(parent and parent.component(STACK) and unit_of(parent, axis) == AUTO and takes_room(child))
