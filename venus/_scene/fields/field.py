"""A field of a component, and what every type of field can do."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, MutableSequence, Sequence
from typing import Any, ClassVar

from msgspec import Struct
from pyglm import glm

from venus._base.document import Given, Node
from venus._base.errors import Refusal
from venus._base.reader import Reader

Schema = dict[str, Any]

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


class FieldType(Struct, frozen=True):
    width: ClassVar[int] = 0
    """How many numbers of a shared column a value takes. With 0, it is kept as a Python object."""
    name_type: ClassVar[str] = ""
    """The `NameType` by which `venus check` looks a value up, if there is one."""

    @property
    @abstractmethod
    def noun(self) -> str:
        """What a value must be, as messages and the docs say it."""

    @property
    @abstractmethod
    def lua_types(self) -> tuple[str, ...]:
        """What a getter gives, then what else a setter takes, as lua-language-server writes them."""

    @abstractmethod
    def schema(self) -> Schema:
        """The usual spelling in a file, as JSON Schema."""

    @abstractmethod
    def check(self, value: object, subject: str) -> Any:
        """The value to store, wherever it came from, or a Refusal that starts with `subject`."""

    def look_up(self, value: object, settings: Mapping[str, Any]) -> object:
        """Before `check`: the value with each name that `venus.yaml` declares replaced. It may raise a Refusal."""
        return value

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        """What a file has, for `check`. None after a problem."""
        return reader.text(node, subject, self.noun)

    def read(self, reader: Reader, node: Node, subject: str) -> Any:
        """What a file has, checked and clamped. None after a problem."""
        value = node.value if type(node) is Given else self.parse(reader, node, subject)
        if value is None:
            return None
        try:
            value = self.check(self.look_up(value, reader.settings) if type(node) is Given else value, subject)
        except Refusal as refusal:
            reader.problem(node, str(refusal))
            return None
        clamped = self.clamp(value)
        if clamped != value:
            reader.document.warn(node, self.clamp_warning(subject))
        return clamped

    @property
    def range(self) -> str:
        """What `clamp` keeps a value within."""
        return ""

    def clamp(self, value: Any) -> Any:
        return value

    def clamp_warning(self, subject: str) -> str:
        return f"{subject} goes {self.range}, so it is clamped"

    is_claimed: ClassVar[bool] = False

    def claim(self, value: Any, mod: str) -> Any:
        """If `is_claimed`: what to store for a checked value that a mod has written."""
        return value

    def copy(self, value: Any) -> Any:
        """For a component of its own. Only a value that is edited in place needs one."""
        return value

    def export(self, value: Any) -> Any:
        """A stored value, as a getter gives it. Changing the result changes nothing else."""
        return value

    def as_written(self, value: Any) -> Any:
        """A stored value, as `get` gives it and a file would have it."""
        return value

    def show(self, value: Any) -> str:
        """A default, in Markdown."""
        return "none" if value is None else f"`{value}`"

    def save(self, value: Any) -> Any:
        """A stored value, as what MessagePack can hold."""
        return value

    def load(self, saved: Any, subject: str) -> Any:
        """The reverse of `save`. A save may be forged, so it raises a Refusal as `check` does."""
        return self.clamp(self.check(saved, subject))

    @property
    def leaf(self) -> FieldType:
        """The type of each item of a list, or else this."""
        return self

    def map(self, value: Any, change: Callable[[Any], Any]) -> Any:
        """With `change` applied to each value of the `leaf` type that is not None."""
        return None if value is None else change(value)

    def pack(self, cells: MutableSequence[float], at: int, value: Any) -> None:
        """Into a shared column, if it has a `width`."""
        cells[at] = value

    def unpack(self, cells: Sequence[float], at: int) -> Any:
        return cells[at]

    def column_for_lua(self) -> dict[str, Any]:
        """How `lua/api/accessors.lua` reads its column, and which values it may write there unchecked."""
        return {}

    def _wrong(self, value: object, subject: str) -> Refusal:
        return Refusal(f"{subject} must be {self.noun}, got {noun_of(value)}")


class Field(Struct, frozen=True):
    name: str
    type: FieldType
    default: Any
    doc: str
    lua_name: str = ""
    """For a field that Lua knows by another name."""
    fetched: bool = False
    """Whether its feature changes it out of sight, and has to `fetch` it before a read."""
    vetted: bool = False
    """Whether a script's new value has to pass its type's `placement`, and its feature's `vet`."""

    @property
    def accessor(self) -> str:
        """What follows `Get` and `Set` in Lua."""
        return self.lua_name or self.name.title().replace("_", "")

    def for_lua(self) -> dict[str, Any]:
        """What trusted Lua makes a getter and a setter from."""
        return {"name": self.name, "accessor": self.accessor, "noun": self.type.noun, "fetched": self.fetched}

    def accept(self, value: object, subject: str) -> tuple[Any, str | None]:
        """The value to store and, if it had to be clamped, a warning."""
        checked = self.type.check(value, subject)
        clamped = self.type.clamp(checked)
        return clamped, None if clamped == checked else self.type.clamp_warning(self.name)


def closed_map(properties: Schema) -> Schema:
    """The schema of a map that may have only those keys."""
    return {"type": "object", "properties": properties, "additionalProperties": False}
