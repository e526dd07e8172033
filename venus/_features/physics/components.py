"""The components that physics simulates. Their ranges keep every value within what Rapier's floats can take."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace
from pyglm import glm

from venus._features.physics.boxes import Boxes
from venus._features.physics.layers import LAYERS, Layer, Layers
from venus._features.physics.voxels import Voxels
from venus._scene.component_type import ComponentType, Lineage
from venus._scene.fields import Asset, Boolean, Choice, Color, Field, Number, Vector

SMALLEST, LARGEST = 0.001, 100_000
"""The bounds of a size, in metres."""
FASTEST = 1000
"""Metres a second."""
BODY = "body"
"""The group of the components that give an object one."""
MODELLED = ("convex", "mesh")
NO_DYNAMIC_MESH = "a mesh collider is hollow, so it cannot be on a dynamic body; make it convex, or the body kinematic"

_SIZE = Number(SMALLEST, LARGEST)
_MASS = Number(0.001, 1e9)
_ZERO = glm.dvec3()
_LAYERING = (
    Field("layer", Layer(), 0, "The layer that it is on"),
    Field("mask", Layers(), tuple(LAYERS), "The layers that it meets; two things meet only if each has the other's"),
)
_RADIUS = Field("radius", _SIZE, 0.5, "The radius of a sphere, capsule or cylinder")
_HEIGHT = Field("height", _SIZE, 2, "The overall height of a capsule or cylinder, which stands along Y")
_CAPSULE = (replace(_RADIUS, doc="The capsule's radius"), replace(_HEIGHT, doc="The capsule's overall height"))
_SURFACE = (
    Field("friction", Number(0, 100), 0.5, "Two surfaces use the geometric mean of theirs"),
    Field("restitution", Number(0, 1), 0, "The share of speed that a bounce keeps; two surfaces use the higher"),
)
_MAX_SLOPE = Field("max_slope", Number(0, 85), 50, "The steepest slope that is ground, in degrees")
# As `commands.py` describes them.
_COMMANDS = (("move", 3), ("will_jump", 1), ("jump", 1), ("has_landed", 1), ("is_grounded", 1))


def is_dynamic(kind: ComponentType, values: Mapping[str, Any]) -> bool:
    return kind is CHARACTER or (kind is RIGID_BODY and values.get("kind", "dynamic") == "dynamic")


def _collider_placement(values: Mapping[str, Any], lineage: Lineage) -> str | None:
    if values.get("shape") == "mesh":
        body = next((each for components in lineage for each in components if each[0].group == BODY), None)
        if body and is_dynamic(*body):
            return NO_DYNAMIC_MESH
    return None


def _lint_collider(given: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    shape, defaults = given.get("shape"), COLLIDER.defaults
    if shape in ("sphere", "capsule", "cylinder") and "size" in given and "radius" not in given:
        yield "size", f"size does nothing on a {shape}; give it a radius"
    changed = {name for name in ("size", "radius") if name in given and given[name] != defaults[name]}
    if shape == "box" and changed == {"radius"}:
        yield "radius", "radius does nothing on a box; give it a size, or another shape"


COLLIDER = ComponentType(
    "collider",
    "Collider",
    "A solid shape or a trigger. It belongs to the nearest body on its object or above, and is static without one.",
    (
        Field("shape", Choice(("box", "sphere", "capsule", "cylinder", *MODELLED)), "box", "The shape", vetted=True),
        Field("size", Vector(_SIZE), glm.dvec3(1), "The full extents of a box"),
        _RADIUS,
        _HEIGHT,
        Field("center", Vector(Number(-LARGEST, LARGEST)), _ZERO, "The shape's centre, in the object's space"),
        *_SURFACE,
        *_LAYERING,
        Field("trigger", Boolean(), False, "Whether it only reports what is inside it"),
        Field("events", Boolean(), True, "Whether a trigger fires its callbacks"),
        Field("model", Asset(), None, "What a `convex` or `mesh` is made from, if not the model of its object's mesh"),
    ),
    lint=_lint_collider,
    placement=_collider_placement,
    ballast=0,
    warns=True,
)
RIGID_BODY = ComponentType(
    "rigid_body",
    "FixedRigidBody",
    "A body that is stepped at the fixed rate.",
    (
        Field(
            "kind",
            Choice(("dynamic", "kinematic", "static")),
            "dynamic",
            "Moved by forces, by scripts, or not at all",
            vetted=True,
        ),
        Field("mass", _MASS, 1, "Kilograms, shared among its solid colliders by volume"),
        Field("velocity", Vector(longest=FASTEST), _ZERO, "Metres a second, in world space", fetched=True),
        Field(
            "angular_velocity", Vector(longest=10_000), _ZERO, "Degrees a second, about the world's axes", fetched=True
        ),
        Field("gravity_scale", Number(-1000, 1000), 1, "Multiplies gravity"),
        Field("linear_damping", Number(0, 1e6), 0, "How quickly it loses speed, per second"),
        Field("angular_damping", Number(0, 1e6), 0, "How quickly it loses spin, per second"),
        Field("lock_rotation", Boolean(), False, "Whether contacts and torques never turn it"),
        Field("ccd", Boolean(), False, "Whether it is kept from passing through other moving bodies at speed"),
        Field("collision_events", Boolean(), False, "Whether its object gets the collision callbacks"),
    ),
    group=BODY,
    warns=True,
    # A velocity that a script reads is fetched ahead after the next step, with all such. In row 0, `was_read` and
    # `is_pushed` say whether any row has that.
    working=(("was_read", 1), ("is_fetched", 1), ("force", 3), ("torque", 3), ("is_pushed", 1)),
)
CONTROLLER = ComponentType(
    "kinematic_controller",
    "KinematicController",
    "An upright capsule that goes where `Move` sends it, sliding along what it meets. It has no gravity.",
    (
        *_CAPSULE,
        _MAX_SLOPE,
        Field("step_height", Number(0, LARGEST), 0.3, "The highest step that it climbs"),
        *_LAYERING,
    ),
    group=BODY,
    warns=True,
    working=_COMMANDS,
)
CHARACTER = ComponentType(
    "dynamic_character",
    "DynamicCharacter",
    "An upright capsule that walks at a set velocity. It falls, pushes and is pushed.",
    (*_CAPSULE, Field("mass", _MASS, 70, "Kilograms"), _MAX_SLOPE, *_LAYERING),
    group=BODY,
    warns=True,
    working=_COMMANDS,
)
TERRAIN = ComponentType(
    "voxel_terrain",
    "VoxelTerrain",
    "A grid of solid cubes. Voxel (0, 0, 0) spans one `voxel_size` from the object's origin along each axis.",
    (
        Field("voxel_size", Number(0.01, 1000), 1, "The side of a voxel, in metres"),
        Field("boxes", Boxes(), Voxels(), "The solid voxels; a box includes both of its corners"),
        Field("color", Color(), glm.dvec4(1), "The color that the host draws it in"),
        *_SURFACE,
        *_LAYERING,
    ),
    warns=True,
)

PHYSICAL = (COLLIDER, RIGID_BODY, CONTROLLER, CHARACTER, TERRAIN)
CAPSULES = {kind.name: kind for kind in (CONTROLLER, CHARACTER)}
"""The types that make an object a character, by name."""
PHYSICAL_MARK, STAYS_MARK = "physical", "stays"
"""Whether an object or one below it has had a physics component; whether a script on it has had `OnCollisionStay`."""
