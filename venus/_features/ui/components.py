"""The keys of a UI object and the components that fit one. Their ranges keep every rectangle finite."""

from pyglm import glm

from venus._scene.component_type import ComponentType
from venus._scene.fields import Asset, Boolean, Caption, Choice, Color, Field, Number, Pair, Whole

LARGEST = 1e6
"""Pixels."""
LONGEST_TEXT = 16_384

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

_OFFSET, _LENGTH = Number(-LARGEST, LARGEST), Number(0, LARGEST)
_WHITE = glm.dvec4(1)

UI_KEYS = {
    field.name: field
    for field in (
        Field("anchor", Choice((*POINTS, FILL)), "top_left", "The point that sits on the same point of the parent"),
        Field("position", Pair(_OFFSET), glm.dvec2(0), "The offset from there, in pixels", "LocalPosition"),
        Field("size", Pair(_LENGTH, left_out=100), glm.dvec2(100), "The width and height, in pixels"),
        Field("scale", Number(0, 1000), 1, "About the centre; children inherit it", "LocalScale"),
        Field("opacity", Number(0, 1), 1, "Children inherit it"),
        Field("clip", Boolean(), False, "Whether children are neither drawn nor hit outside it"),
        Field("blocks_pointer", Boolean(), True, "If false, pointers pass through it and its children"),
    )
}
"""What every UI object has. The keys of its entry, their checks and its Lua accessors derive from here."""

PANEL = ComponentType(
    "panel",
    "Panel",
    "Fills a UI object's rectangle with a color. It stops pointers.",
    (
        Field("color", Color(), _WHITE, "The color of the fill"),
        Field("corner_radius", _LENGTH, 0, "How round the corners are drawn, in pixels"),
    ),
    ui=True,
)
TEXT = ComponentType(
    "text",
    "Text",
    "Words in a UI object's rectangle. They neither size it nor stop pointers.",
    (
        Field("text", Caption(LONGEST_TEXT), "", f"What it says, in at most {LONGEST_TEXT:,} characters"),
        Field("font", Asset(), None, "A font file under `assets/`, in place of the host's own"),
        Field("font_size", Number(1, 1000), 16, "The height of the letters, in pixels"),
        Field("color", Color(), _WHITE, "The color of the letters"),
        Field("align", Choice(("left", "center", "right")), "left", "Where each line sits in the rectangle"),
        Field("wrap", Boolean(), False, "Whether lines break at the rectangle's width"),
    ),
    ui=True,
)
IMAGE = ComponentType(
    "image",
    "Image",
    "A picture stretched over a UI object's rectangle. It stops pointers.",
    (
        Field("image", Asset(), None, "An image file under `assets/`"),
        Field("color", Color(), _WHITE, "Multiplies the picture's colors"),
    ),
    ui=True,
)
STACK = ComponentType(
    "stack",
    "Stack",
    "Places a UI object's active children one after another from its top left.",
    (
        Field("direction", Choice(("vertical", "horizontal")), "vertical", "The way that a line of children runs"),
        Field("spacing", _OFFSET, 0, "Pixels between children and between lines; below 0 they overlap"),
        Field("padding", _LENGTH, 0, "Pixels from the top and left edges to the first child"),
        Field("wrap", Whole(0, LARGEST), 0, "Children in each line of a grid; 0 keeps them all in one line"),
    ),
    ui=True,
)

UI_COMPONENTS = (PANEL, TEXT, IMAGE, STACK)
