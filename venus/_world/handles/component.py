"""The handle of a component, whose attributes are its fields."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from pyglm import glm

from venus._base.errors import GAME, Refusal
from venus._base.wording import choose_from, quote
from venus._scene import columns
from venus._scene.component_type import ComponentType
from venus._scene.fields import LARGEST_WHOLE, Color, Field
from venus._scene.node import Handle, Node
from venus._world.handles.home import Home
from venus._world.plain import plain

# A field's type takes these as they are, as it does from a script.
_READY = frozenset((float, bool, type(None), glm.dvec2, glm.dvec3))
_VECTORS: dict[str, Any] = {"Vector2": glm.dvec2, "Vector3": glm.dvec3}


class Component:
    """It stands for its object's component of one type and index, and is stale while the object has none."""

    __slots__ = ("_home", "_index", "_kind", "_owner")
    _home: Home
    _index: int
    _kind: ComponentType
    _owner: Handle

    def __init__(self, home: Home, index: int, kind: ComponentType, owner: Handle) -> None:
        """It comes from an object's `component`; do not make one yourself."""
        for name, value in zip(self.__slots__, (home, index, kind, owner), strict=True):
            object.__setattr__(self, name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Component) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Component {self._kind.name} of {held.node.path if (held := self._held()) else '(destroyed)'}>"

    def __dir__(self) -> Iterable[str]:
        return {"exists", *self._kind.fields}

    def __getattr__(self, name: str) -> Any:
        if name in self._kind.fields:
            return self._given_out(self._home.graph.get_field(held, name)) if (held := self._held()) else None
        if name == "exists":  # Not a property, which would hide a host's field of that name.
            return (held := self._held()) is not None and not held.node.doomed
        raise self._unknown(name)

    def __setattr__(self, name: str, value: Any) -> None:
        home, kind = self._home, self._kind
        if not (field := kind.fields.get(name)):
            raise self._unknown(name)
        home.changes += 1
        if type(value) not in _READY or (type(value) is glm.dvec3 and isinstance(field.type.leaf, Color)):
            try:
                value = self._taken_in(field, value)
            except RecursionError:
                raise Refusal("the value contains itself") from None
        if not (held := self._held()) or held.node.doomed:
            return
        if home.edit:
            given = {name: value}
            home.editor().patch(held.node, {kind.name: [*[{}] * self._index, given] if kind.repeatable else given})
        elif warning := home.runtime.fields.write(held, field, value, name, GAME):
            home.journal.warning(held.node.path, warning)

    @property
    def _key(self) -> tuple[object, ...]:
        return self._owner, self._kind, self._index

    def _held(self) -> columns.Component | None:
        if not (node := self._owner._node):
            return None
        return next(iter(node.all_of(self._kind)[self._index :]), None) if self._index else node.component(self._kind)

    def _unknown(self, name: str) -> AttributeError:
        return AttributeError(f"{self._kind.name} has no field {quote(name)}{choose_from(name, self._kind.fields)}")

    def _given_out(self, value: Any) -> Any:
        if isinstance(value, Node):
            return self._home.handle_of(value)
        return list(map(self._given_out, value)) if isinstance(value, list) else value

    def _taken_in(self, field: Field, value: Any) -> Any:
        """As a script would give it."""
        kind = type(value)
        if kind is glm.dvec4 or (kind is str and value.isascii()) or (kind is int and abs(value) <= LARGEST_WHOLE):
            return value
        if isinstance(value, Handle):
            if getattr(value, "_home", None) is not self._home:
                raise Refusal(f"{value!r} belongs to another world")
            return value
        if kind is not tuple and kind is not list:
            value = plain(value)
            if isinstance(value, int) and abs(value) > LARGEST_WHOLE:
                raise Refusal(f"{field.name} cannot be a whole number beyond 2^53")
            if isinstance(value, str) and value.encode(errors="replace").decode() != value:
                raise Refusal(f"{value!a} is not valid Unicode")
            if not isinstance(value, list):
                return value
        items = [each if type(each) is float else self._taken_in(field, each) for each in value]
        if len(items) <= 4 and {float, int}.issuperset(map(type, items)):
            if isinstance(field.type.leaf, Color) and len(items) >= 3:
                return glm.dvec4(*(*items, 1)[:4])
            if len(items) == field.type.width and (vector := _VECTORS.get(field.type.lua_types[0])):
                return vector(*items)
        return items
