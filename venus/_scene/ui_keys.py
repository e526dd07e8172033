"""The keys that every UI object has, in place of a transform. Their ranges keep every rectangle finite."""

from pyglm import glm

from venus._scene.fields import Boolean, Choice, Field, Number, Pair, StateNames
from venus._scene.fields.lengths import Sides, Size

LARGEST = 1e6
"""Pixels."""

POINTS = {
    "top_left": (0.0, 0.0),
    "top": (0.5, 0.0),
    "top_right": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottom_left": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottom_right": (1.0, 1.0),
}
"""Each anchor's place in a rectangle, as shares of the width and the height."""
FILL = "fill"

OFFSET, LENGTH = Number(-LARGEST, LARGEST), Number(0, LARGEST)
SIZE = Size(LENGTH, left_out=100)

UI_KEYS = {
    field.name: field
    for field in (
        Field("anchor", Choice((*POINTS, FILL)), "top_left", "The point that sits on the same point of the parent"),
        Field("position", Pair(OFFSET), glm.dvec2(0), "The offset from there, in pixels", "LocalPosition"),
        Field("size", SIZE, (100.0, 100.0), "The width and height: each is pixels, `auto`, `fill` or a percentage"),
        Field("min_size", Pair(LENGTH), glm.dvec2(0), "The least width and height, in pixels"),
        Field("max_size", Pair(LENGTH, left_out=LARGEST), glm.dvec2(LARGEST), "The most width and height, in pixels"),
        Field("margin", Sides(OFFSET), (0.0,) * 4, "Pixels kept free round it, in a stack or from its anchor"),
        Field(
            "rotation", Number(-1e9, 1e9), 0, "Degrees clockwise about the centre, with its children", "LocalRotation"
        ),
        Field("z", OFFSET, 0, "It is drawn over, and hit before, its siblings with less"),
        Field("scale", Number(0, 1000), 1, "About the centre; children inherit it", "LocalScale"),
        Field("opacity", Number(0, 1), 1, "Children inherit it"),
        Field("clip", Boolean(), False, "Whether children are neither drawn nor hit outside it"),
        Field("blocks_pointer", Boolean(), True, "If false, pointers pass through it and its children"),
        Field("modal", Boolean(), False, "Whether pointers and the selection stay inside it while it is active"),
        Field("shown_in", StateNames(), (), "If it has any, the states of a machine above in which it is active"),
    )
}
"""The keys of its entry, their checks and its Lua accessors derive from here."""
