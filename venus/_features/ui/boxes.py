"""What the layout keeps for each UI object, in a row beside its keys. `layout.lua` works it out."""

from venus._scene.component_type import ComponentType
from venus._scene.ui_keys import UI_KEYS

Point = tuple[float, float]
Rect = tuple[float, float, float, float]
"""x, y, width, height"""

BOX = ComponentType(
    "box",
    "UIObject",
    "Row 0 is the screen's.",
    tuple(UI_KEYS.values()),
    ui=True,
    direct=True,
    working=(
        # What is drawn. The scale and the opacity are with those of its ancestors.
        ("rect", 4),
        ("total_scale", 1),
        ("total_opacity", 1),
        ("is_clipped", 1),
        ("clipped_to", 4),
        # Its size before any scale.
        ("room", 2),
        # Where a pointer can reach it, and its children: left, top, right and bottom. Those two edges are outside.
        ("area", 4),
        ("window", 4),
        # Whether it stops a pointer even with no pointer callback.
        ("is_solid", 1),
        # The rectangle that `OnTransformChanged` compares with, once it has been placed.
        ("is_reported", 1),
        ("reported", 4),
        # Where its parent's stack puts it.
        ("is_stacked", 1),
        ("cell", 2),
        # Rows of the tree, in no order.
        ("parent", 1),
        ("first", 1),
        ("previous", 1),
        ("next", 1),
        # The list of those that are to be placed anew, which begins at row 0.
        ("is_due", 1),
        ("next_due", 1),
        # Of row 0 only: whether a stack has cells to work out, and how often anything has been placed.
        ("has_stacks_due", 1),
        ("passes", 1),
    ),
)
AT = BOX.offsets
