"""What a host draws in 3D, and from where."""

from typing import Any

from pyglm import glm

from venus._base.document import Node, Scalar
from venus._base.reader import Reader
from venus._scene.component_type import ComponentType
from venus._scene.fields import Asset, Boolean, Choice, Color, Field, Number, Pair, Schema

_WHITE, _BLACK = glm.dvec4(1), glm.dvec4(0, 0, 0, 1)
_SKY = glm.dvec4(0.36, 0.58, 0.9, 1)
_SHAPES = ("cube", "sphere", "plane", "cylinder", "capsule")
_LIGHTS = ("directional", "point", "spot")


class Tiling(Pair, frozen=True):
    """One number serves for both axes."""

    lua_types = (*Pair.lua_types, "number")  # type: ignore[assignment]

    def schema(self) -> Schema:
        return {"anyOf": [self.axes.schema(), *super().schema()["anyOf"]]}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        return reader.number(node, subject) if isinstance(node, Scalar) else super().parse(reader, node, subject)

    def check(self, value: Any, subject: str) -> Any:
        return super().check([value, value] if type(value) in (int, float) else value, subject)


MESH = ComponentType(
    "mesh",
    "Mesh",
    "A shape for the host to draw.",
    (
        Field("shape", Choice(_SHAPES), "cube", "The shape, when there is no model"),
        Field("model", Asset(), None, "A glTF or OBJ file under `assets/`"),
        Field("color", Color(), _WHITE, "The color of the surface"),
        Field("texture", Asset(), None, "An image file under `assets/`, which `color` multiplies"),
        Field(
            "tiling",
            Tiling(Number(-10_000, 10_000), left_out=1),
            glm.dvec2(1),
            "Repeats of the texture, across and down, or one number for both",
        ),
        Field("emissive", Color(), _BLACK, "The color that it glows with, even in the dark"),
    ),
    direct=True,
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
        Field("orthographic", Number(0, 1e9), 0, "The height seen, in metres, with no perspective. 0 uses `fov`."),
    ),
)
LIGHT = ComponentType(
    "light",
    "Light",
    "A source of light.",
    (
        Field("kind", Choice(_LIGHTS), "directional", "Along the forward axis, all round, or in a forward cone"),
        Field("color", Color(), _WHITE, "The color of the light"),
        Field("intensity", Number(0), 1, "The brightness"),
        Field("range", Number(0), 10, "How far a point or spot light reaches, in metres"),
        Field("angle", Number(1, 179), 45, "The width of a spot light's cone, from edge to edge, in degrees"),
    ),
    direct=True,
)
