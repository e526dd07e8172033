"""Names of a machine's states, which remember where a file wrote them."""

from venus._base.document import List, Node, Scalar
from venus._base.errors import Refusal
from venus._base.reader import Reader
from venus._scene.fields.field import FieldType, Schema
from venus._scene.fields.lists import Items, ListOf
from venus._scene.fields.texts import PlacedText


class StateName(PlacedText, frozen=True):
    """A state of a machine on or above the object, or else empty. `venus check` looks it up."""

    longest: int = 256


class StateNames(ListOf, frozen=True):
    """One state, or a list of them."""

    item: FieldType = StateName()
    longest: int = 64
    noun = "a state's name or a list of them"
    lua_types = ("string[]", "string", "nil")

    def schema(self) -> Schema:
        return {"anyOf": [self.item.schema(), super().schema()]}

    def read(self, reader: Reader, node: Node, subject: str) -> Items | None:
        if isinstance(node, List) or (isinstance(node, Scalar) and node.null):
            names = super().read(reader, node, subject)
        elif isinstance(node, Scalar):
            names = Items([self.item.read(reader, node, subject)])
        else:
            return FieldType.read(self, reader, node, subject)  # type: ignore[no-any-return]
        return names and Items(filter(None, names))

    def check(self, value: object, subject: str) -> Items:
        names = [value] if isinstance(value, str) else [] if value is None else value
        if isinstance(names, dict) and names:
            raise Refusal(f"{subject} must be {self.noun}, got a table with keys")
        return Items(filter(None, super().check(names, subject)))
