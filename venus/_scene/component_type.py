"""The declaration of a component. Its YAML keys, checks, columns, Lua class and docs all derive from it."""

from array import array
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import accumulate, count
from typing import Any, NamedTuple

from msgspec import Struct

from venus._base.errors import Refusal
from venus._base.wording import choose_from, quote
from venus._scene.budget import Ballast, cost
from venus._scene.fields import Asset, Field, FieldType, MessageKey, ObjectReference

MOST_REPEATS = 64
"""Of one repeatable type on one object."""


Places = dict[str, tuple[int, FieldType]]
"""Where each field lies: in the row, or among the values that lie in no column."""
Lineage = Iterable[Iterable[tuple["ComponentType", Mapping[str, Any]]]]
"""The components of an object, and then of each ancestor. A file's fields lack those that it leaves out."""


class Packed(NamedTuple):
    """A component's values, ready to be copied into a row."""

    cells: "array[float]"
    held: list[Any]
    cost: int
    """Of the `host_memory` limit."""


class ComponentType(Struct, frozen=True, eq=False, dict=True):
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
    """Whether its feature can do without being told of what a script writes to its columns, which is far faster."""
    restarts: bool = False
    """Whether a change may stop or start something, which no change back undoes. A transaction tells it on commit."""
    warns: bool = False
    """Whether a script is warned of a value that is clamped. A fade may well overshoot, but a mass should not."""
    working: tuple[tuple[str, int], ...] = ()
    """More numbers in each row, by name and count, that its feature's Python and Lua share. They start at 0."""
    dependent: tuple[str, ...] = ()
    """Fields that are kept within what the others allow, and so are set after them."""
    lint: Callable[[Mapping[str, Any]], Iterable[tuple[str, str]]] | None = None
    """Takes the fields that a file gives together, and gives warnings, each after the name of its field."""
    validate: Callable[[Mapping[str, Any], Mapping[str, Any]], None] | None = None
    """Raises a Refusal if the given fields do not go together, or with those that it has, as far as they are known."""
    placement: "Callable[[Mapping[str, Any], Lineage], str | None] | None" = None
    """Says why one with those fields does not go with what its object and its ancestors have, if it does not."""
    ballast: int | None = None
    """The bytes of `host_memory` that its feature holds for each, until it calls `Graph.set_ballast`."""

    @cached_property
    def widths(self) -> dict[str, int]:
        """All that lies in a row, in order."""
        return {
            "slot_": 1,
            **{each.name: each.type.width for each in self.declared if each.type.width},
            **dict(self.working),
        }

    @cached_property
    def offsets(self) -> dict[str, int]:
        return dict(zip(self.widths, accumulate(self.widths.values(), initial=0), strict=False))

    @cached_property
    def places(self) -> Places:
        held = count()
        return {each.name: (self.offsets.get(each.name) or next(held), each.type) for each in self.declared}

    @cached_property
    def _blank(self) -> Packed:
        held = [default for _, default in self.held_defaults]
        return self._packed(array("d", bytes(8 * sum(self.widths.values()))), held, self.defaults)

    def pack(self, values: Mapping[str, Any]) -> Packed:
        """`values` are already checked; fields that it leaves out get their defaults."""
        return self._packed(self._blank.cells[:], self._blank.held[:], values) if values else self._blank

    def _packed(self, cells: "array[float]", held: list[Any], values: Mapping[str, Any]) -> Packed:
        places = self.places
        for name, value in values.items():
            at, kind = places[name]
            if kind.width:
                kind.pack(cells, at, value)
            else:
                held[at] = value
        return Packed(cells, held, cost(held))

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {field.name: field for field in self.declared}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {field.name: field.default for field in self.declared}

    @cached_property
    def held_defaults(self) -> list[tuple[str, Any]]:
        """Of the fields that lie in no column, and then of its ballast."""
        ballast = [] if self.ballast is None else [("", Ballast(self.ballast) or None)]
        return [(each.name, each.default) for each in self.declared if not each.type.width] + ballast

    @cached_property
    def assets(self) -> dict[str, Asset]:
        """The fields that name assets."""
        return {each.name: each.type.leaf for each in self.declared if isinstance(each.type.leaf, Asset)}

    @cached_property
    def claimed(self) -> frozenset[str]:
        return frozenset(each.name for each in self.declared if each.type.is_claimed)

    def admit(self, given: dict[str, Any], current: Mapping[str, Any], mod: str) -> None:
        """Makes ready the checked fields that a mod has written together. It may raise a Refusal."""
        if self.validate:
            self.validate(given, current)
        for name in self.claimed & given.keys() if self.claimed else ():
            given[name] = self.fields[name].type.claim(given[name], mod)

    @cached_property
    def links(self) -> tuple[Field, ...]:
        """The fields that refer to objects."""
        return tuple(each for each in self.declared if isinstance(each.type.leaf, ObjectReference))

    @cached_property
    def message_keys(self) -> dict[str, str]:
        """The fields whose translations other fields are kept at, and those."""
        types = {each.name: each.type for each in self.declared}
        return {name: kind.target for name, kind in types.items() if isinstance(kind, MessageKey) and kind.target}

    @cached_property
    def fetched(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.declared if each.fetched)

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
