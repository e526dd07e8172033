"""What the layout keeps for each UI object, in a row beside its keys. `layout.lua` works it out."""

from venus._scene.component_type import ComponentType
from venus._scene.ui_keys import POINTS, UI_KEYS

Point = tuple[float, float]
Rect = tuple[float, float, float, float]
"""x, y, width, height"""

FILLS = len(POINTS)
"""The anchor `fill`, as its column has it."""
SEEN, LOST = 1, 2
"""What `follows` is for an object whose target the camera sees, or does not."""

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
        # Whether it or an ancestor has a rotation. Only then has it `bounds`, the upright rectangle round it.
        ("is_turned", 1),
        ("total_rotation", 1),
        # Whether it lies well outside the view of a scroll, and so is not worth drawing.
        ("is_culled", 1),
        ("bounds", 4),
        # Its size, and its corner in its parent, before any scale or scroll.
        ("room", 2),
        ("corner", 2),
        # Where a pointer can reach it, and its children: left, top, right and bottom. Those two edges are outside.
        ("area", 4),
        ("window", 4),
        # Whether it stops a pointer even with no pointer callback.
        ("is_solid", 1),
        # The rectangle that `OnTransformChanged` compares with, once it has been placed.
        ("is_reported", 1),
        ("reported", 4),
        # Where its parent's stack puts it or, if it follows a 3D object, where that is on the screen.
        ("is_stacked", 1),
        ("cell", 2),
        ("follows", 1),
        # Whether it or an ancestor has lost what it follows.
        ("is_hidden", 1),
        # Whether the solver has to hear of its keys, and the size that the solver has given it.
        ("is_watched", 1),
        ("is_solved", 1),
        ("solved", 2),
        # Whether it scrolls its children, and how far; whether an ancestor does; and the room that is kept for bars.
        ("is_scrolled", 1),
        ("scroll", 2),
        ("is_in_scroll", 1),
        # Rows of the tree, in no order.
        ("parent", 1),
        ("first", 1),
        ("previous", 1),
        ("next", 1),
        # The list of those that are to be placed anew, which begins at row 0.
        ("is_due", 1),
        ("next_due", 1),
        # Of row 0 only: whether Python has cells or sizes to work out; whether it may have at any time, since they
        # rest on what it is not told of; and how often anything has been placed.
        ("has_stacks_due", 1),
        ("is_polled", 1),
        ("passes", 1),
    ),
)
AT = BOX.offsets
