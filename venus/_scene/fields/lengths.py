"""A UI object's size, and the room round it."""

import re
from collections.abc import MutableSequence, Sequence
from typing import Any

from pyglm import glm

from venus._base import scalars
from venus._base.document import List, Map, Node, Scalar
from venus._base.errors import Refusal
from venus._base.reader import Reader, has_comma
from venus._base.wording import did_you_mean, quote
from venus._scene.fields.field import FieldType, Schema, closed_map, noun_of
from venus._scene.fields.numbers import Number, is_number

PIXELS, AUTO, FILL, PERCENT = range(4)
"""The units of a length, as a column has them."""
Length = float | str

_WORDS = {"auto": AUTO, "fill": FILL}
_SPELT = {unit: word for word, unit in _WORDS.items()}
_PERCENTAGE = r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)\s*%\s*"
_LENGTH = 'a number, auto, fill or a percentage such as "50%"'
SIDES = ("left", "top", "right", "bottom")


def split(length: Length) -> tuple[float, int]:
    """A checked length's number and unit."""
    if not isinstance(length, str):
        return length, PIXELS
    return (0.0, _WORDS[length]) if length in _WORDS else (float(length[:-1]), PERCENT)


def _join(number: float, unit: float) -> Length:
    return (
        number if unit == PIXELS else f"{number!r}".removesuffix(".0") + "%" if unit == PERCENT else _SPELT[int(unit)]
    )


class Size(FieldType, frozen=True):
    """Two lengths. A column has their numbers and then their units."""

    pixels: Number
    left_out: float
    width = 4
    noun = "a Vector2"
    lua_types = ("Vector2", "(number|string)[]", "{ x: number|string, y: number|string }")

    @property
    def range(self) -> str:
        return f"{self.pixels.range} on each axis"

    def schema(self) -> Schema:
        each = {"anyOf": [self.pixels.schema(), {"enum": [*_WORDS]}, {"type": "string", "pattern": f"^{_PERCENTAGE}$"}]}
        listed = {"type": "array", "items": each, "minItems": 2, "maxItems": 2}
        return {"anyOf": [listed, closed_map(dict.fromkeys("xy", each))]}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        if isinstance(node, Map):
            parts = list(map(reader.keys(node, ("x", "y"), subject).get, "xy"))
        elif isinstance(node, List) and len(node.items) == 2:
            parts = list(node.items)
        elif isinstance(node, Scalar) and (word := node.text.lower()) in _WORDS:
            reader.problem(node, f"{subject} takes a width and a height, as in [{word}, {word}]")
            return None
        else:
            return list(reader.vector(node, subject, "xy", (self.left_out,) * 2))
        return [self.left_out if part is None else self._parse_one(reader, part, subject) for part in parts]

    def check(self, value: Any, subject: str) -> tuple[Length, Length]:
        if isinstance(value, dict) and value.keys() == {"x", "y"}:
            value = value["x"], value["y"]
        if not isinstance(value, glm.dvec2 | list | tuple) or len(value) != 2:
            raise self._wrong(value, subject)
        return self.check_one(value[0], subject), self.check_one(value[1], subject)

    def check_one(self, value: object, subject: str) -> Length:
        if is_number(value):
            return float(self.pixels.check(value, subject))
        if not isinstance(value, str):
            raise Refusal(f"{subject} must be {_LENGTH}, got {noun_of(value)}")
        if (word := value.strip().lower()) in _WORDS:
            return word
        if len(value) < 100 and (match := re.fullmatch(_PERCENTAGE, value)):
            return _join(self.pixels.check(float(match[1]), subject), PERCENT)
        advice = (
            "; write a decimal point, not a comma" if has_comma(word[:100].rstrip("%")) else did_you_mean(word, _WORDS)
        )
        raise Refusal(f"{subject} must be {_LENGTH}, got {quote(value)}{advice}")

    def clamp(self, value: Sequence[Length]) -> tuple[Length, ...]:
        return tuple([_join(float(self.pixels.clamp(number)), unit) for number, unit in map(split, value)])

    def show(self, value: Sequence[Length]) -> str:
        return f"`[{', '.join(each if isinstance(each, str) else f'{each:g}' for each in value)}]`"

    def pack(self, cells: MutableSequence[float], at: int, value: Sequence[Length]) -> None:
        (cells[at], cells[at + 2]), (cells[at + 1], cells[at + 3]) = split(value[0]), split(value[1])

    def unpack(self, cells: Sequence[float], at: int) -> tuple[Length, Length]:
        return _join(cells[at], cells[at + 2]), _join(cells[at + 1], cells[at + 3])

    def column_for_lua(self) -> dict[str, Any]:
        return self.pixels.column_for_lua() | {"cell": "Vector2"}

    def _parse_one(self, reader: Reader, node: Node, subject: str) -> Length:
        if not isinstance(node, Scalar) or node.null:
            reader.wrong(node, subject, _LENGTH)
            return self.left_out
        if is_number(scalars.resolve(node.text.strip())):
            return reader.number(node, subject) or 0
        try:
            return self.check_one(node.text, subject)
        except Refusal as refusal:
            reader.problem(node, str(refusal))
            return self.left_out


class Sides(FieldType, frozen=True):
    """A number for the left, the top, the right and the bottom. One number stands for all four."""

    each: Number
    width = 4
    noun = "a number, or four for the left, top, right and bottom"
    lua_types = ("number[]", "number")

    @property
    def range(self) -> str:
        return self.each.range

    def schema(self) -> Schema:
        each = self.each.schema()
        listed = {"type": "array", "items": each, "minItems": 4, "maxItems": 4}
        return {"anyOf": [each, listed, closed_map(dict.fromkeys(SIDES, each))]}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        if isinstance(node, Scalar):
            return reader.number(node, subject)
        return reader.vector(node, subject, SIDES, (0, 0, 0, 0))

    def check(self, value: object, subject: str) -> tuple[float, ...]:
        if is_number(value):
            value = [value] * 4
        elif isinstance(value, dict) and value.keys() <= set(SIDES):
            value = [value.get(side, 0) for side in SIDES]
        if not isinstance(value, list | tuple) or len(value) != 4:
            raise self._wrong(value, subject)
        return tuple([float(self.each.check(side, subject)) for side in value])

    def clamp(self, value: Sequence[float]) -> tuple[float, ...]:
        return tuple(map(self.each.clamp, value))

    def export(self, value: Sequence[float]) -> list[float]:
        return list(value)

    def show(self, value: Sequence[float]) -> str:
        return f"`[{', '.join(f'{side:g}' for side in value)}]`"

    def pack(self, cells: MutableSequence[float], at: int, value: Sequence[float]) -> None:
        cells[at], cells[at + 1], cells[at + 2], cells[at + 3] = value

    def unpack(self, cells: Sequence[float], at: int) -> tuple[float, ...]:
        return tuple(cells[at : at + 4])

    def column_for_lua(self) -> dict[str, Any]:
        return self.each.column_for_lua() | {"cell": "sides"}
