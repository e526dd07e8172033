"""Lists of values of another type."""

from collections.abc import Callable
from typing import Any

from venus._base.document import List, Node
from venus._base.errors import Refusal
from venus._base.reader import Reader
from venus._scene.budget import Measured, cost
from venus._scene.fields.field import FieldType, Schema

# A tuple's pointer, and about what a number or a vector takes.
_BYTES_EACH = 64


class Items(tuple[Any, ...], Measured):
    __slots__ = ()

    def bytes_held(self) -> int:
        return _BYTES_EACH * len(self) + cost(self)


class ListOf(FieldType, frozen=True):
    """No item is nil, since a Lua list would end there."""

    item: FieldType
    longest: int = 10_000

    @property
    def noun(self) -> str:
        return f"a list, each item {self.item.noun}"

    @property
    def lua_types(self) -> tuple[str, ...]:
        kinds = (each.removesuffix("?") for each in self.item.lua_types)
        return tuple(f"{each}[]" if each.isalnum() else f"({each})[]" for each in kinds)

    @property
    def range(self) -> str:
        return self.item.range

    @property
    def leaf(self) -> FieldType:
        return self.item.leaf

    def schema(self) -> Schema:
        return {"type": ["array", "null"], "items": self.item.schema(), "maxItems": self.longest}

    def read(self, reader: Reader, node: Node, subject: str) -> Items | None:
        if isinstance(node, List) and len(node.items) > self.longest:
            reader.problem(node, str(self._too_long(subject)))
            return None
        written = reader.items(node, subject)
        return _present([self.item.read(reader, each, f"an item of {subject}") for each in written])

    def check(self, value: object, subject: str) -> Items:
        return _present([self.item.check(each, f"an item of {subject}") for each in self._listed(value, subject)])

    def clamp(self, value: Items) -> Items:
        return Items(map(self.item.clamp, value))

    def export(self, value: Items) -> list[Any]:
        return list(_present(list(map(self.item.export, value))))

    def as_written(self, value: Items) -> list[Any]:
        return list(map(self.item.as_written, value))

    def show(self, value: Items) -> str:
        return f"`[{', '.join(self.item.show(each).strip('`') for each in value)}]`"

    def save(self, value: Items) -> list[Any]:
        return list(_present(list(map(self.item.save, value))))

    def load(self, saved: Any, subject: str) -> Items:
        return _present([self.item.load(each, subject) for each in self._listed(saved, subject)])

    def map(self, value: Any, change: Callable[[Any], Any]) -> Items:
        return _present([self.item.map(each, change) for each in value])

    def _listed(self, value: object, subject: str) -> list[Any]:
        if not isinstance(value, list):
            raise self._wrong(value, subject)
        if len(value) > self.longest:
            raise self._too_long(subject)
        return value

    def _too_long(self, subject: str) -> Refusal:
        return Refusal(f"{subject} is over the limit of {self.longest:,} items")


def _present(values: list[Any]) -> Items:
    return Items([each for each in values if each is not None])
