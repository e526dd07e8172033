"""The declaration of a component. Its YAML keys, checks, columns, Lua class and docs all derive from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from venus._base.errors import Refusal
from venus._base.wording import choose_from, quote
from venus._scene.fields import Asset, Field, ObjectReference

MOST_REPEATS = 64
"""Of one repeatable type on one object."""


@dataclass(frozen=True, eq=False)
class ComponentType:
    name: str
    lua_class: str
    doc: str
    declared: tuple[Field, ...]
    ui: bool = False
    """Whether it belongs on UI objects rather than 3D ones."""
    repeatable: bool = False
    """Whether an object may have several."""
    group: str | None = None
    """An object may have only one of the types that share a group."""
    direct: bool = False
    """Whether scripts write its columns themselves, which is far faster. Its feature is then not told of a change."""
    warns: bool = False
    """Whether a script is warned of a value that is clamped. A fade may well overshoot, but a mass should not."""

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {field.name: field for field in self.declared}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {field.name: field.default for field in self.declared}

    @cached_property
    def assets(self) -> dict[str, Asset]:
        """The fields that name assets."""
        return {each.name: each.type.leaf for each in self.declared if isinstance(each.type.leaf, Asset)}

    @cached_property
    def links(self) -> tuple[Field, ...]:
        """The fields that refer to objects."""
        return tuple(each for each in self.declared if isinstance(each.type.leaf, ObjectReference))

    @cached_property
    def fetched(self) -> bool:
        return any(each.fetched for each in self.declared)

    def conflict(self, others: list["ComponentType"]) -> str | None:
        """Why an object that has `others` cannot have this as well."""
        if self.repeatable and others.count(self) >= MOST_REPEATS:
            return f"is at its limit of {MOST_REPEATS} {self.name} components"
        for other in others:
            if other is self and not self.repeatable:
                return f"already has {'an' if self.name[0] in 'aeiou' else 'a'} {self.name}"
            if other is not self and self.group and self.group == other.group:
                return f"already has a {other.name}, so it cannot have a {self.name} too"
        return None

    def field(self, name: str) -> Field:
        if name not in self.fields:
            raise Refusal(f"{self.name} has no field {quote(name)}{choose_from(name, self.fields)}")
        return self.fields[name]
