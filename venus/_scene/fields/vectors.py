"""Vectors and colors."""

import math
from collections.abc import MutableSequence, Sequence
from typing import Any, ClassVar

from pyglm import glm

from venus._base.document import List, Node, Scalar
from venus._base.errors import Refusal
from venus._base.reader import Reader
from venus._base.scalars import HEX_COLOR
from venus._base.wording import quote
from venus._scene.fields.field import FieldType, Schema, closed_map
from venus._scene.fields.numbers import Number

_ANY_NUMBER, _SHARE = Number(), Number(0, 1)
# Physics may give a body more speed than a script can.
_LONGEST_SAVED = 1e9
_NO_COLOR = glm.dvec4(0)
"""What a color less itself is, unless a channel is infinite or NaN."""


def shortened(vector: glm.dvec3, longest: float) -> glm.dvec3:
    """`vector`, or one in its direction that is just `longest` long."""
    if glm.length(vector) <= longest:
        return vector
    return glm.normalize(vector / max(map(abs, vector))) * longest


class Axes(FieldType, frozen=True):
    """Several numbers, which a file writes as a list or by their letters."""

    axes: Number = _ANY_NUMBER
    """The range of each."""
    letters: ClassVar[str]
    _class: ClassVar[Any]

    @property
    def range(self) -> str:
        return f"{self.axes.range} on each axis"

    def schema(self) -> Schema:
        each = self.axes.schema()
        listed = {"type": "array", "items": each, "minItems": min(self.width, 3), "maxItems": self.width}
        return {"anyOf": [listed, closed_map(dict.fromkeys(self.letters, each))]}

    def check(self, value: Any, subject: str) -> Any:
        """From a vector, or from a list or a map that stands for one."""
        if type(value) is self._class and math.isfinite(glm.length(value)):
            return value
        if isinstance(value, dict) and value.keys() == set(self.letters):
            value = [value[letter] for letter in self.letters]
        if not (isinstance(value, self._class) or (isinstance(value, list) and len(value) == self.width)):
            raise self._wrong(value, subject)
        return self._class(*[_ANY_NUMBER.check(part, subject) for part in value])

    def clamp(self, value: Any) -> Any:
        return glm.clamp(value, float(self.axes.least), float(self.axes.most))

    def export(self, value: Any) -> Any:
        return self._class(value)

    def show(self, value: Any) -> str:
        return f"`[{', '.join(f'{axis:g}' for axis in value)}]`"

    def save(self, value: Any) -> Any:
        return value.to_list()

    def pack(self, cells: MutableSequence[float], at: int, value: Any) -> None:
        for place, number in enumerate(value, at):
            cells[place] = number

    def unpack(self, cells: Sequence[float], at: int) -> Any:
        return self._class(*cells[at : at + self.width])

    def column_for_lua(self) -> dict[str, Any]:
        return self.axes.column_for_lua() | {"cell": self.lua_types[0]}


class Vector(Axes, frozen=True):
    longest: float = math.inf
    width, letters, _class = 3, "xyz", glm.dvec3
    noun = "a Vector3"
    lua_types = ("Vector3", "number[]", "{ x: number, y: number, z: number }")

    @property
    def range(self) -> str:
        return f"up to a length of {self.longest:g}" if self.longest < math.inf else super().range

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        return glm.dvec3(*reader.vector(node, subject, "xyz", (max(self.axes.least, 0),) * 3))

    def clamp(self, value: glm.dvec3) -> glm.dvec3:
        return shortened(glm.clamp(value, self.axes.least, self.axes.most), self.longest)

    def load(self, saved: Any, subject: str) -> Any:
        value = self.check(saved, subject)
        return shortened(value, _LONGEST_SAVED) if self.longest < math.inf else self.clamp(value)

    def pack(self, cells: MutableSequence[float], at: int, value: glm.dvec3) -> None:
        cells[at], cells[at + 1], cells[at + 2] = value.x, value.y, value.z

    def unpack(self, cells: Sequence[float], at: int) -> glm.dvec3:
        return glm.dvec3(cells[at], cells[at + 1], cells[at + 2])

    def column_for_lua(self) -> dict[str, Any]:
        """Any vector with each axis in that range is short enough."""
        side = self.longest / 2
        column = Number(max(self.axes.least, -side), min(self.axes.most, side)).column_for_lua()
        return column | {"cell": "Vector3", "is_partial": side < math.inf}


class Pair(Axes, frozen=True):
    left_out: float = 0
    """What an axis is when a scene file gives only the other."""
    width, letters, _class = 2, "xy", glm.dvec2
    noun = "a Vector2"
    lua_types = ("Vector2", "number[]", "{ x: number, y: number }")

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        return glm.dvec2(*reader.vector(node, subject, "xy", (self.left_out,) * 2))


class Color(Axes, frozen=True):
    axes: Number = _SHARE
    width, letters, _class = 4, "rgba", glm.dvec4
    noun = 'a Color or "#rrggbb"'
    lua_types = ("Color", "string")
    range = "from 0 to 1"

    def schema(self) -> Schema:
        text = {"type": "string", "pattern": f"^{HEX_COLOR.pattern}$", "format": "color-hex"}
        return {"anyOf": [text, *super().schema()["anyOf"]]}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        if isinstance(node, Scalar):
            return reader.text(node, subject, self.noun)
        if isinstance(node, List) and len(node.items) == 4 and node.splits_a_fraction:
            reader.problem(node, f"a comma splits a number of this {subject} in two; write a decimal point")
        letters = "rgb" if isinstance(node, List) and len(node.items) <= 3 else "rgba"
        return glm.dvec4(*(*reader.vector(node, subject, letters, (0, 0, 0, 1)[: len(letters)]), 1)[:4])

    def check(self, value: object, subject: str) -> glm.dvec4:
        if isinstance(value, str):
            if not HEX_COLOR.fullmatch(value):
                raise Refusal(f'{subject} must be "#rgb", "#rrggbb" or "#rrggbbaa", got {quote(value)}')
            digits = value[1:] if len(value) > 5 else "".join(digit * 2 for digit in value[1:])
            return glm.dvec4(*bytes.fromhex(digits.ljust(8, "f"))) / 255
        if not isinstance(value, glm.dvec4):
            raise self._wrong(value, subject)
        if value - value != _NO_COLOR:
            raise Refusal(f"{subject} must be finite")
        return value

    def show(self, value: glm.dvec4) -> str:
        return f'`"#{bytes(round(channel * 255) for channel in value).hex()}"`'

    def load(self, saved: Any, subject: str) -> Any:
        return self.clamp(super().check(saved, subject))
