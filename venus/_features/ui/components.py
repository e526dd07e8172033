"""The components that fit a UI object."""

from pyglm import glm

from venus._features.ui import markup
from venus._scene.component_type import ComponentType
from venus._scene.fields import (
    Asset,
    Boolean,
    Caption,
    Choice,
    Color,
    Field,
    MessageKey,
    Number,
    ObjectReference,
    Vector,
    Whole,
)
from venus._scene.fields.lengths import Sides
from venus._scene.ui_keys import LARGEST, LENGTH, OFFSET

LONGEST_TEXT = 16_384

_WHITE = glm.dvec4(1)

PANEL = ComponentType(
    "panel",
    "Panel",
    "Fills a UI object's rectangle with a color. It stops pointers.",
    (
        Field("color", Color(), _WHITE, "The color of the fill"),
        Field("corner_radius", LENGTH, 0, "How round the corners are drawn, in pixels"),
    ),
    ui=True,
    direct=True,
)
TEXT = ComponentType(
    "text",
    "Text",
    "Words in a UI object's rectangle. They stop no pointers.",
    (
        Field("text", Caption(LONGEST_TEXT), "", f"What it says, in at most {LONGEST_TEXT:,} characters"),
        Field("key", MessageKey(target="text"), "", "The key of a message, whose translation `text` then follows"),
        Field("font", Asset(), None, "A font file under `assets/`, in place of the built-in one"),
        Field("font_size", Number(1, 1000), 16, "The height of the letters, in pixels"),
        Field("color", Color(), _WHITE, "The color of the letters"),
        Field("align", Choice(("left", "center", "right")), "left", "Where each line sits in the rectangle"),
        Field("wrap", Boolean(), False, "Whether lines break at the rectangle's width"),
        Field(
            "valign",
            Choice(("auto", "top", "center", "bottom")),
            "auto",
            "Where the lines sit; `auto` is the top if they wrap or do not fit, and else the center",
        ),
        Field("bold", Boolean(), False, "Whether all of it is bold"),
        Field("outline", Number(0, 100), 0, "The width of a border round the letters, in pixels"),
        Field("outline_color", Color(), glm.dvec4(0, 0, 0, 1), "The color of that border"),
        Field("rich", Boolean(), False, "Whether `[b]`, `[i]` and `[color=#rrggbb]` in it are tags"),
    ),
    ui=True,
    direct=True,
    lint=markup.lint,
)
IMAGE = ComponentType(
    "image",
    "Image",
    "A picture stretched over a UI object's rectangle. It stops pointers.",
    (
        Field("image", Asset(), None, "An image file under `assets/`"),
        Field("color", Color(), _WHITE, "Multiplies the picture's colors"),
        Field("slice", Sides(LENGTH), (0.0,) * 4, "The borders that are not stretched, in the picture's pixels"),
    ),
    ui=True,
    direct=True,
)
STACK = ComponentType(
    "stack",
    "Stack",
    "Places a UI object's active children one after another.",
    (
        Field("direction", Choice(("vertical", "horizontal")), "vertical", "The way that a line of children runs"),
        Field("spacing", OFFSET, 0, "Pixels between children and between lines; below 0 they overlap"),
        Field("padding", LENGTH, 0, "Pixels between its edges and its children"),
        Field("wrap", Whole(0, LARGEST), 0, "Children in each line of a grid; 0 keeps them all in one line"),
        Field("align", Choice(("start", "center", "end", "stretch")), "start", "Where children sit across their line"),
        Field("justify", Choice(("start", "center", "end", "space_between")), "start", "Where they sit along it"),
    ),
    ui=True,
)
FOLLOW = ComponentType(
    "follow",
    "Follow",
    "Puts a UI object's centre on a 3D object, and hides it while that is behind the camera, inactive or gone.",
    (
        Field("target", ObjectReference(), None, "The 3D object"),
        Field("offset", Vector(OFFSET), glm.dvec3(0), "Metres from the target, along the world's axes"),
    ),
    ui=True,
    direct=True,
)
