"""Each component, declared once. Its YAML keys, checks, Lua class and docs all derive from here."""

from pyglm import glm

from venus._features.physics.components import PHYSICAL
from venus._features.ui.components import UI_COMPONENTS
from venus._scene.component_type import ComponentType
from venus._scene.fields import NAME, Asset, Boolean, Choice, Color, Field, Number, Params

_WHITE = glm.dvec4(1)
_SKY = glm.dvec4(0.36, 0.58, 0.9, 1)

OBJECT = "object"
"""Where `get` and `patch` keep an object's own keys, so no component has this name."""

# Behaviors live in Lua and have a class of their own, so only their YAML and docs come from this table.
SCRIPT = ComponentType(
    "script",
    "Behavior",
    "Runs a script. It fits 3D and UI objects, and is the only type that an object may have twice.",
    (
        Field("script", NAME, None, "The script's name under `scripts/`; required"),
        Field("params", Params(), None, "Merged onto `self` before `OnCreate`"),
        Field("enabled", Boolean(), True, "Whether the behavior starts enabled"),
        Field("fsm", NAME, None, "The state that its state machine starts in"),
    ),
)

AUDIO_SOURCE = ComponentType(
    "audio_source",
    "AudioSource",
    "Plays one clip at a time; see [Audio](audio.md).",
    (
        Field("clip", Asset(), None, "A sound file under `assets/`"),
        Field("volume", Number(0, 1), 1, "1 is the clip as it was recorded"),
        Field("pitch", Number(0.01, 10), 1, "The speed of playback: 2 is an octave up"),
        Field("loop", Boolean(), False, "Whether the clip repeats until it is stopped"),
        Field("autoplay", Boolean(), False, "Whether it plays each time that its object becomes active"),
    ),
)

CAMERA = ComponentType(
    "camera",
    "Camera",
    "A point of view that looks along its object's forward axis.",
    (
        Field("fov", Number(1, 179), 60, "The vertical field of view, in degrees"),
        Field("near", Number(0.001), 0.1, "The nearest distance seen, in metres"),
        Field("far", Number(0.001), 1000, "The farthest distance seen, in metres"),
        Field("primary", Boolean(), True, "The first active primary camera is the one used"),
        Field("background", Color(), _SKY, "The color of the sky, which also tints the fog and the ambient light"),
    ),
)

_SHAPES = ("cube", "sphere", "plane", "cylinder", "capsule")
_STORED = (
    ComponentType(
        "mesh",
        "Mesh",
        "A shape for the host to draw.",
        (
            Field("shape", Choice(_SHAPES), "cube", "The shape, when there is no model"),
            Field("model", Asset(), None, "A glTF or OBJ file under `assets/`"),
            Field("color", Color(), _WHITE, "The color of the surface"),
        ),
    ),
    CAMERA,
    ComponentType(
        "light",
        "Light",
        "A source of light.",
        (
            Field("kind", Choice(("directional", "point")), "directional", "Along the forward axis, or all round"),
            Field("color", Color(), _WHITE, "The color of the light"),
            Field("intensity", Number(0), 1, "The brightness"),
            Field("range", Number(0), 10, "How far a point light reaches, in metres"),
        ),
    ),
)


def built_in() -> dict[str, ComponentType]:
    """The types whose values the scene graph stores, by name."""
    return {kind.name: kind for kind in (*_STORED, AUDIO_SOURCE, *PHYSICAL, *UI_COMPONENTS)}
