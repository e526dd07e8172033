"""The emitter."""

from pyglm import glm

from venus._scene.component_type import ComponentType
from venus._scene.fields import Asset, Boolean, Color, Field, Number, OrNothing, Vector, Whole

_LARGEST = 1e6
_SIZE, _SPEED = Number(0, _LARGEST), Number(-_LARGEST, _LARGEST)

PARTICLES = ComponentType(
    "particles",
    "Particles",
    "Gives off [particles](particles.md) along its object's up axis.",
    (
        Field("rate", Number(0), 10, "How many it gives off each second"),
        Field("lifetime", Number(0, _LARGEST), 1, "How long each lasts, in seconds"),
        Field("speed", _SPEED, 1, "How fast each starts, in metres a second"),
        Field("spread", Number(0, 180), 30, "The most degrees off the axis: 90 is a dome, and 180 all round"),
        Field("gravity", Vector(_SPEED), glm.dvec3(0), "Their acceleration in the world, in metres a second squared"),
        Field("size", _SIZE, 0.2, "The width of each at first, in metres"),
        Field("end_size", OrNothing(_SIZE, "size"), None, "Its width at last, if that differs"),
        Field("color", Color(), glm.dvec4(1), "The color of each at first"),
        Field(
            "end_color",
            OrNothing(Color(), "color"),
            None,
            "Its color at last, if that differs. An alpha of 0 fades it out.",
        ),
        Field("image", Asset(), None, "An image file under `assets/`, in place of a soft dot"),
        Field("additive", Boolean(), False, "Whether they add light to what is behind them, as fire does"),
        Field("max", Whole(0), 1000, "The most of its particles that may be alive at once"),
    ),
    # None of these is saved.
    working=(
        # Python writes these. The first three are what the fields come to.
        ("batch", 1),
        ("last_size", 1),
        ("last_color", 4),
        ("serial", 1),
        # The accounts that attached it, and that last set how many it keeps alive.
        ("payer", 1),
        ("driver", 1),
        # Where it is and which way is up. Python writes them, and sets `is_placed`, for one that rides on a body.
        ("pose", 6),
        ("is_placed", 1),
        # The pose at the end of the last frame, if it `is_running`.
        ("pose_before", 6),
        ("is_running", 1),
        # The style of its latest particle. Python sets it to 0 when a field changes.
        ("style", 1),
        ("alive", 1),
        # The part of a particle that is due, and how many have been due to its rate and to bursts.
        ("owed", 1),
        ("streamed", 1),
        ("burst", 1),
        # How many all its bursts have asked for, and the last.
        ("asked", 1),
        ("last_asked", 1),
    ),
)
