"""The animator, and the bone that an object rides on."""

from venus._scene.component_type import ComponentType
from venus._scene.fields import Field, Number, PlacedText

_NAME = PlacedText(longest=1024)

ANIMATOR = ComponentType(
    "animator",
    "Animator",
    "Plays the clips of its object's glTF model; see [Animation](animation.md).",
    (
        Field("autoplay", _NAME, "", "The clip that it begins with, in a loop"),
        Field("speed", Number(-1000, 1000), 1, "1 plays clips as they were made, and less than 0 plays them backward"),
    ),
    direct=True,
    restarts=True,
)
BONE = ComponentType(
    "bone",
    "Bone",
    "Keeps its object on a node of the model that its parent animates.",
    (Field("bone", _NAME, "", "The name of the node"),),
)
