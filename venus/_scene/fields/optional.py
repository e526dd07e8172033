"""Values of another type that may be left out."""

from typing import Any

from venus._base.document import Node, Scalar
from venus._base.reader import Reader
from venus._scene.fields.field import FieldType, Schema


class OrNothing(FieldType, frozen=True):
    """A file says nothing with "", as for an asset. It lies in no column, which would have no way to say that."""

    kind: FieldType
    fallback: str = ""
    """The field whose value serves while this one has none."""

    @property
    def noun(self) -> str:
        return self.kind.noun

    @property
    def lua_types(self) -> tuple[str, ...]:
        first, *others = self.kind.lua_types
        return f"{first}?", *others

    @property
    def range(self) -> str:
        return self.kind.range

    def column_for_lua(self) -> dict[str, Any]:
        return {**super().column_for_lua(), "optional": self.kind.column_for_lua()["cell"], "fallback": self.fallback}

    def schema(self) -> Schema:
        return {"anyOf": [self.kind.schema(), {"enum": [None, ""]}]}

    def parse(self, reader: Reader, node: Node, subject: str) -> object:
        return None if isinstance(node, Scalar) and not node.text else self.kind.parse(reader, node, subject)

    def check(self, value: object, subject: str) -> Any:
        return self.map(value, lambda given: self.kind.check(given, subject))

    def clamp(self, value: Any) -> Any:
        return self.map(value, self.kind.clamp)

    def export(self, value: Any) -> Any:
        return self.map(value, self.kind.export)

    def as_written(self, value: Any) -> Any:
        return self.map(value, self.kind.as_written)

    def save(self, value: Any) -> Any:
        return self.map(value, self.kind.save)

    def load(self, saved: Any, subject: str) -> Any:
        return self.map(saved, lambda given: self.kind.load(given, subject))
