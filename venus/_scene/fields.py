"""The types that a field can have, and the one check of a value for each, wherever it came from."""

import math
import re
from dataclasses import dataclass
from typing import Any, TypeGuard, TypeVar

from pyglm import glm

from venus._base.errors import Refusal
from venus._base.project import tidy_name
from venus._base.wording import choose_from, quote

_Vector = TypeVar("_Vector", glm.dvec2, glm.dvec3)

LARGEST_WHOLE = 2**53
"""Past it, Lua's numbers stop being exact."""
HEX_COLOR = re.compile(r"#[0-9a-fA-F]{6}(?:[0-9a-fA-F]{2})?\b")
_NO_COLOR = glm.dvec4(0)
"""What a color less itself is, unless a channel is infinite or NaN."""
_NOUNS = {
    type(None): "nil",
    bool: "a boolean",
    int: "a number",
    float: "a number",
    str: "a string",
    list: "a table",
    dict: "a table",
    glm.dvec2: "a Vector2",
    glm.dvec3: "a Vector3",
    glm.dvec4: "a Color",
    glm.dquat: "a Quaternion",
}


def noun_of(value: object) -> str:
    """A value that came from Lua, as a message names it."""
    return _NOUNS.get(type(value), f"a {type(value).__name__}")


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, (float, int)) and type(value) is not bool


class FieldType:
    @property
    def noun(self) -> str:
        """What a value must be, as messages and the docs say it."""
        raise NotImplementedError

    def check(self, value: object, subject: str) -> Any:
        """The value to store, or a Refusal that starts with `subject`."""
        raise NotImplementedError

    @property
    def range(self) -> str:
        """What `clamp` keeps a value within."""
        return ""

    def clamp(self, value: Any) -> Any:
        return value

    def export(self, value: Any) -> Any:
        """A stored value, as a getter gives it."""
        return value

    def _vector(self, value: Any, subject: str, vector: type[_Vector], names: str) -> _Vector:
        """From a vector, or from a list or a map that stands for one."""
        if type(value) is vector and math.isfinite(glm.length(value)):
            return value
        if isinstance(value, dict) and value.keys() == set(names):
            value = [value[name] for name in names]
        fits = isinstance(value, vector) or (isinstance(value, list) and len(value) == len(names))
        if not fits:
            raise self._wrong(value, subject)
        return vector(*[Number().check(part, subject) for part in value])

    def _wrong(self, value: object, subject: str) -> Refusal:
        return Refusal(f"{subject} must be {self.noun}, got {noun_of(value)}")


@dataclass(frozen=True)
class Number(FieldType):
    least: float = -math.inf
    most: float = math.inf
    noun = "a number"

    @property
    def range(self) -> str:
        if self.least == -math.inf:
            return f"up to {self.most:g}" if self.most < math.inf else ""
        return f"from {self.least:g}" + (f" to {self.most:g}" if self.most < math.inf else "")

    def check(self, value: object, subject: str) -> float:
        if not _is_number(value):
            raise self._wrong(value, subject)
        if not math.isfinite(value):
            raise Refusal(f"{subject} must be finite, got {value}")
        return value

    def clamp(self, value: float) -> float:
        return self.least if value < self.least else self.most if value > self.most else value


@dataclass(frozen=True)
class Whole(Number):
    noun = "a whole number"

    def check(self, value: object, subject: str) -> int:
        number = super().check(value, subject)
        if number != int(number):
            raise Refusal(f"{subject} must be a whole number, got {number}")
        return int(number)

    def clamp(self, value: float) -> int:
        return int(super().clamp(value))


@dataclass(frozen=True)
class Vector(FieldType):
    axes: Number = Number()
    """The range of each axis."""
    longest: float = math.inf
    noun = "a Vector3"

    @property
    def range(self) -> str:
        return f"up to a length of {self.longest:g}" if self.longest < math.inf else f"{self.axes.range} on each axis"

    def check(self, value: object, subject: str) -> glm.dvec3:
        return self._vector(value, subject, glm.dvec3, "xyz")

    def clamp(self, value: glm.dvec3) -> glm.dvec3:
        return shortened(glm.clamp(value, self.axes.least, self.axes.most), self.longest)


@dataclass(frozen=True)
class Pair(FieldType):
    axes: Number
    """The range of each axis."""
    left_out: float = 0
    """What an axis is when a scene file gives only the other."""
    noun = "a Vector2"

    @property
    def range(self) -> str:
        return f"{self.axes.range} on each axis"

    def check(self, value: object, subject: str) -> glm.dvec2:
        return self._vector(value, subject, glm.dvec2, "xy")

    def clamp(self, value: glm.dvec2) -> glm.dvec2:
        return glm.clamp(value, self.axes.least, self.axes.most)


def shortened(vector: glm.dvec3, longest: float) -> glm.dvec3:
    """`vector`, or one in its direction that is just `longest` long."""
    if math.hypot(*vector) <= longest:
        return vector
    return glm.normalize(vector / max(map(abs, vector))) * longest


LAYERS = range(32)


class Layers(FieldType):
    noun = "a list of layers"

    def check(self, value: object, subject: str) -> tuple[int, ...]:
        if not isinstance(value, list):
            raise self._wrong(value, subject)
        for layer in value:
            if Whole().check(layer, f"a layer in {subject}") not in LAYERS:
                raise Refusal(f"a layer in {subject} must be from {LAYERS[0]} to {LAYERS[-1]}, got {layer}")
        return tuple(sorted(set(map(int, value))))


class Boolean(FieldType):
    noun = "true or false"

    def check(self, value: object, subject: str) -> bool:
        if not isinstance(value, bool):
            raise self._wrong(value, subject)
        return value


@dataclass(frozen=True)
class Text(FieldType):
    longest: int
    noun = "a string"

    def check(self, value: object, subject: str) -> str:
        if not isinstance(value, str):
            raise self._wrong(value, subject)
        if len(value) > self.longest:
            raise Refusal(f"{subject} is over the limit of {self.longest:,} characters")
        return value


class Caption(Text):
    """Text to show. A number becomes what Lua's `tostring` would give."""

    noun = "a string or a number"

    def check(self, value: object, subject: str) -> str:
        return super().check(f"{value:.14g}" if _is_number(value) else value, subject)


@dataclass(frozen=True)
class Choice(FieldType):
    choices: tuple[str, ...]

    @property
    def noun(self) -> str:
        return "one of " + ", ".join(self.choices)

    def check(self, value: object, subject: str) -> str:
        if not isinstance(value, str):
            raise self._wrong(value, subject)
        for choice in self.choices:
            if choice.lower() == value.lower():
                return choice
        raise Refusal(f"{subject} cannot be {quote(value)}{choose_from(value, self.choices)}")


class Asset(FieldType):
    """The name of a file under `assets/`, or nothing. Whoever stores one qualifies it first."""

    noun = "an asset's name"

    def check(self, value: object, subject: str) -> str | None:
        if value is None or value == "":
            return None
        if not isinstance(value, str):
            raise self._wrong(value, subject)
        return tidy_name(value)


class Color(FieldType):
    noun = 'a Color or "#rrggbb"'
    range = "from 0 to 1"

    def check(self, value: object, subject: str) -> glm.dvec4:
        if isinstance(value, str):
            if not HEX_COLOR.fullmatch(value):
                raise Refusal(f'{subject} must be "#rrggbb" or "#rrggbbaa", got {quote(value)}')
            return glm.dvec4(*bytes.fromhex(value[1:].ljust(8, "f"))) / 255
        if not isinstance(value, glm.dvec4):
            raise self._wrong(value, subject)
        if value - value != _NO_COLOR:
            raise Refusal(f"{subject} must be finite")
        return value

    def clamp(self, value: glm.dvec4) -> glm.dvec4:
        return glm.clamp(value, 0.0, 1.0)


class Params(FieldType):
    """Plain data for a script's `self`."""

    noun = "a map of names to values"

    def check(self, value: object, subject: str) -> dict[Any, Any]:
        if not isinstance(value, dict):
            raise self._wrong(value, subject)
        for key in value:
            self.check_name(key)
        return value

    def check_name(self, key: object) -> None:
        if key in ("object", "behavior"):
            raise Refusal(f'a param cannot be named "{key}": the engine sets self.{key}')


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType
    default: Any
    doc: str
    lua_name: str = ""
    """For a field that Lua knows by another name."""

    @property
    def accessor(self) -> str:
        """What follows `Get` and `Set` in Lua."""
        return self.lua_name or self.name.title().replace("_", "")

    def for_lua(self) -> dict[str, str]:
        """What trusted Lua makes a getter and a setter from."""
        return {"name": self.name, "accessor": self.accessor, "noun": self.type.noun}

    def accept(self, value: object, subject: str) -> tuple[Any, str | None]:
        """The value to store and, if it had to be clamped, a warning."""
        checked = self.type.check(value, subject)
        clamped = self.type.clamp(checked)
        return clamped, None if clamped == checked else clamp_warning(self.name, self.type)


def clamp_warning(subject: str, kind: FieldType) -> str:
    return f"{subject} goes {kind.range}, so it is clamped"


NAME = TAG = Text(longest=1024)
