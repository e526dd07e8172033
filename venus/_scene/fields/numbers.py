"""Numbers and booleans."""

import math
import sys
from collections.abc import Sequence
from typing import Any, TypeGuard

from venus._base.document import Node
from venus._base.errors import Refusal
from venus._base.reader import Reader
from venus._scene.fields.field import FieldType, Schema

LARGEST_WHOLE = 2**53
"""Past it, Lua's numbers stop being exact."""


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, (float, int)) and type(value) is not bool


class Number(FieldType, frozen=True):
    least: float = -math.inf
    most: float = math.inf
    width = 1

    @property
    def noun(self) -> str:
        return "a number"

    @property
    def lua_types(self) -> tuple[str, ...]:
        return ("number",)

    @property
    def range(self) -> str:
        if self.least == -math.inf:
            return f"up to {self.most:g}" if self.most < math.inf else ""
        return f"from {self.least:g}" + (f" to {self.most:g}" if self.most < math.inf else "")

    def schema(self) -> Schema:
        bounds = {"minimum": self.least, "maximum": self.most}
        return {"type": self.lua_types[0], **{key: bound for key, bound in bounds.items() if math.isfinite(bound)}}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        return reader.number(node, subject)

    def check(self, value: object, subject: str) -> float:
        if not is_number(value):
            raise self._wrong(value, subject)
        if not math.isfinite(value):
            raise Refusal(f"{subject} must be finite, got {value}")
        return value

    def clamp(self, value: float) -> float:
        return self.least if value < self.least else self.most if value > self.most else value

    def column_for_lua(self) -> dict[str, Any]:
        largest = sys.float_info.max
        return {"cell": self.lua_types[0], "least": max(self.least, -largest), "most": min(self.most, largest)}


class Whole(Number, frozen=True):
    noun = "a whole number"
    lua_types = ("integer",)

    def check(self, value: object, subject: str) -> int:
        number = super().check(value, subject)
        if number != int(number):
            raise Refusal(f"{subject} must be a whole number, got {number}")
        return int(number)

    def clamp(self, value: float) -> int:
        return int(super().clamp(value))

    def unpack(self, cells: Sequence[float], at: int) -> int:
        return int(cells[at])


class Boolean(FieldType, frozen=True):
    width = 1
    noun = "true or false"
    lua_types = ("boolean",)

    def schema(self) -> Schema:
        return {"type": "boolean"}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        return reader.boolean(node, subject)

    def check(self, value: object, subject: str) -> bool:
        if not isinstance(value, bool):
            raise self._wrong(value, subject)
        return value

    def show(self, value: bool) -> str:
        return f"`{str(value).lower()}`"

    def unpack(self, cells: Sequence[float], at: int) -> bool:
        return cells[at] != 0

    def column_for_lua(self) -> dict[str, Any]:
        return {"cell": "boolean"}
