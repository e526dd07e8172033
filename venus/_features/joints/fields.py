"""The types of field that only joints have."""

from typing import Any

from pyglm import glm

from venus._base.document import Node, Scalar
from venus._base.errors import Refusal
from venus._base.reader import Reader
from venus._scene.fields import FieldType, Link, Number, ObjectReference, Schema, Vector
from venus._scene.node import Handle


def _is_blank(node: Node) -> bool:
    """That is how a patch or an override takes a value away."""
    return isinstance(node, Scalar) and not node.text


class Partner(ObjectReference, frozen=True):
    is_partner = True

    def check(self, value: object, subject: str) -> Link | None:
        if isinstance(value, Handle) and not value._node:
            raise Refusal(f"{subject} is an object that has been destroyed")
        return super().check(value, subject)


class Direction(Vector, frozen=True):
    def check(self, value: Any, subject: str) -> Any:
        if (vector := super().check(value, subject)) == glm.dvec3():
            raise Refusal(f"{subject} is zero, so it has no direction")
        return vector


class Interval(FieldType, frozen=True):
    """Two numbers in order, or nothing."""

    each: Number
    noun = "two numbers, the low and the high"
    lua_types = ("number[]?", "Vector2")

    @property
    def range(self) -> str:
        return self.each.range

    def schema(self) -> Schema:
        return {"type": ["array", "null"], "items": self.each.schema(), "minItems": 2, "maxItems": 2}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        return None if _is_blank(node) else reader.vector(node, subject, ("low", "high"), (0, 0))

    def check(self, value: object, subject: str) -> tuple[float, float] | None:
        if value is None or value == []:
            return None
        if not isinstance(value, list | tuple | glm.dvec2) or len(value) != 2:
            raise self._wrong(value, subject)
        low, high = (float(self.each.check(each, subject)) for each in value)
        if low > high:
            raise Refusal(f"{subject} must have the low one first, got {low:g} and {high:g}")
        return low, high

    def clamp(self, value: tuple[float, float] | None) -> tuple[float, ...] | None:
        return value and tuple([float(self.each.clamp(each)) for each in value])

    def export(self, value: tuple[float, float] | None) -> list[float] | None:
        return list(value) if value else None

    as_written = export
