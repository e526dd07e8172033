"""What the declaration of a component holds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from venus._base.errors import Refusal
from venus._base.wording import choose_from, quote
from venus._scene.fields import Field


@dataclass(frozen=True)
class ComponentType:
    name: str
    lua_class: str
    doc: str
    declared: tuple[Field, ...]
    ui: bool = False
    """Whether it belongs on UI objects rather than 3D ones."""
    physical: bool = False
    body: bool = False
    """Whether it is one of the types that move an object, of which an object can have only one."""

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {field.name: field for field in self.declared}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {field.name: field.default for field in self.declared}

    def for_lua(self) -> dict[str, Any]:
        """What `lua/api/component.lua` makes a class from."""
        fields = [each.for_lua() for each in self.declared]
        return {"type": self.name, "class": self.lua_class, "ui": self.ui, "fields": fields}

    def conflict(self, other: "ComponentType") -> str | None:
        """Why an object that has `other` cannot have this as well."""
        if other is self:
            return f"already has {'an' if self.name[0] in 'aeiou' else 'a'} {self.name}"
        return f"already has a {other.name}, so it cannot have a {self.name} too" if self.body and other.body else None

    def field(self, name: str) -> Field:
        if name not in self.fields:
            raise Refusal(f"{self.name} has no field {quote(name)}{choose_from(name, self.fields)}")
        return self.fields[name]
