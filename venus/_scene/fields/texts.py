"""Text, choices and the names of assets."""

import re
from collections.abc import MutableSequence, Sequence
from pathlib import Path
from typing import Any, ClassVar

from venus._base.assets import find_asset
from venus._base.document import Node, Scalar
from venus._base.errors import GAME, Place, Refusal
from venus._base.project import Project, tidy_name
from venus._base.reader import Reader
from venus._base.wording import choose_from, quote
from venus._scene.budget import Measured, text_cost
from venus._scene.fields.field import FieldType, Schema
from venus._scene.fields.numbers import is_number


def lua_literal(text: str) -> str:
    """The Lua type of just this text or, if it cannot be spelt with no escapes, of any."""
    return f'"{text}"' if re.fullmatch(r"[\w .:/+-]*", text) else "string"


class Text(FieldType, frozen=True):
    longest: int
    lua_types = ("string",)

    @property
    def noun(self) -> str:
        return "a string"

    def schema(self) -> Schema:
        return {"type": ["string", "number", "boolean"], "maxLength": self.longest}

    def read(self, reader: Reader, node: Node, subject: str) -> Any:
        # The commonest field, a name, needs none of the general way.
        if type(node) is Scalar and len(node.text) <= self.longest and not node.null:
            return node.text
        return super().read(reader, node, subject)

    def check(self, value: object, subject: str) -> str:
        if not isinstance(value, str):
            raise self._wrong(value, subject)
        if len(value) > self.longest:
            raise Refusal(f"{subject} is over the limit of {self.longest:,} characters")
        return value

    def show(self, value: str | None) -> str:
        return super().show('""' if value == "" else value)

    def column_for_lua(self) -> dict[str, Any]:
        return {"longest": self.longest, "takes_numbers": "number" in self.lua_types}


class Caption(Text, frozen=True):
    """Text to show. A number becomes what Lua's `tostring` would give."""

    noun = "a string or a number"
    lua_types = ("string", "number")  # type: ignore[assignment]

    def check(self, value: object, subject: str) -> str:
        return super().check(f"{value:.14g}" if is_number(value) else value, subject)


class PrefKey(Text, frozen=True):
    """The key of a setting of the mod that wrote it. It is stored with that mod's id before it, which no one sees."""

    longest: int = 1024
    is_claimed = True

    @staticmethod
    def split(value: str) -> tuple[str, str]:
        """The mod and the key."""
        mod, _, key = value.rpartition("\0")
        return mod or GAME, key

    def read(self, reader: Reader, node: Node, subject: str) -> Any:
        return FieldType.read(self, reader, node, subject)

    def check(self, value: object, subject: str) -> str:
        if "\0" in (key := super().check(value, subject)):
            raise Refusal(f"{subject} cannot have a null character")
        return key

    def claim(self, value: str, mod: str) -> str:
        return f"{mod}\0{value}" if value and mod != GAME else value

    def export(self, value: str) -> str:
        return self.split(value)[1]

    as_written = export

    def load(self, saved: Any, subject: str) -> str:
        mod, key = self.split(Text(2 * self.longest).check(saved, subject))
        if not re.fullmatch(r"\w[\w.-]*", mod, re.ASCII):  # It names a file.
            raise Refusal(f"{subject} is damaged")
        return self.claim(self.check(key, subject), mod)

    def column_for_lua(self) -> dict[str, Any]:
        return {}


class Placed(str, Measured):
    """Text, with the file, line and column that it came from."""

    place: Place

    def bytes_held(self) -> int:
        return text_cost(str(self))


def placed(text: str, place: Place) -> Placed:
    made = Placed(text)
    made.place = place
    return made


class PlacedText(Text, frozen=True):
    """A name that is looked up only when it is used, and so remembers where it was written."""

    def read(self, reader: Reader, node: Node, subject: str) -> Any:
        name = super().read(reader, node, subject)
        return name and placed(name, reader.document.place(node))

    def export(self, value: str) -> str:
        return str(value)

    as_written = save = export

    def column_for_lua(self) -> dict[str, Any]:
        return {}  # A quick request does not bring the script's line.


class MessageKey(PlacedText, frozen=True):
    """The key of a message in `locale/`, or else empty."""

    name_type: ClassVar[str] = "MessageKey"
    longest: int = 1024
    target: str = ""
    """The field of the same component that is kept at the translation, if one is."""


class MessageGroup(Text, frozen=True):
    """What the keys of some messages start with, up to a dot; or else empty."""

    name_type: ClassVar[str] = "MessageGroup"
    longest: int = 1024


class Choice(FieldType, frozen=True):
    choices: tuple[str, ...]
    width = 1

    @property
    def noun(self) -> str:
        return "one of " + ", ".join(self.choices)

    @property
    def lua_types(self) -> tuple[str, ...]:
        return ("|".join(dict.fromkeys(map(lua_literal, self.choices))),)

    def schema(self) -> Schema:
        return {"enum": list(self.choices)}

    def check(self, value: object, subject: str) -> str:
        if not isinstance(value, str):
            raise self._wrong(value, subject)
        if value in self.choices:
            return self.choices[self.choices.index(value)]
        for choice in self.choices:
            if choice.lower() == value.lower():
                return choice
        raise Refusal(f"{subject} cannot be {quote(value)}{choose_from(value, self.choices)}")

    def pack(self, cells: MutableSequence[float], at: int, value: str) -> None:
        cells[at] = self.choices.index(value)

    def unpack(self, cells: Sequence[float], at: int) -> str:
        return self.choices[int(cells[at])]

    def column_for_lua(self) -> dict[str, Any]:
        return {"cell": "choice", "choices": self.choices}


class Asset(FieldType, frozen=True):
    """The name of a file under `assets/`, or nothing. Whoever stores one qualifies it first."""

    must_exist: ClassVar[bool] = False
    """Whether a script that names a missing file gets an error. A scene only ever gets a warning."""
    noun = "an asset's name"
    lua_types = ("string?",)

    def schema(self) -> Schema:
        return {"type": ["string", "null"]}

    def check(self, value: object, subject: str) -> str | None:
        if value is None or value == "":
            return None
        if not isinstance(value, str):
            raise self._wrong(value, subject)
        return tidy_name(value)

    def find(self, project: Project, name: str) -> Path:
        return find_asset(project, name)


NAME = TAG = Text(longest=1024)
