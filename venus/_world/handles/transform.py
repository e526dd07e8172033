"""A 3D handle's transform properties, and what may be assigned to them."""

import math
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any, Generic, Protocol, Self, TypeVar, overload

from pyglm import glm

from venus._base.errors import Refusal
from venus._scene import space
from venus._scene.node import Node
from venus._scene.store import Store
from venus._world.handles.home import Home

_Value = TypeVar("_Value")


class _Handle(Protocol):
    _home: Home

    @property
    def _node(self) -> Node | None: ...


class Transform(Generic[_Value]):
    """A property over one column of the store. `local` turns what is assigned into the column's row."""

    def __init__(
        self,
        column: str,
        read: Callable[[Store, int], _Value],
        parse: Callable[[Any], _Value],
        local: Callable[[Store, int, _Value], _Value] | None = None,
    ) -> None:
        self._column, self._read, self._parse, self._local = column, read, parse, local

    @overload
    def __get__(self, handle: None, owner: type) -> Self: ...
    @overload
    def __get__(self, handle: _Handle, owner: type) -> _Value | None: ...
    def __get__(self, handle: _Handle | None, owner: type) -> Self | _Value | None:
        if handle is None:
            return self
        return self._read(handle._home.graph.store, node.slot) if (node := handle._node) else None

    def __set__(self, handle: _Handle, given: Iterable[float]) -> None:
        value: Any = self._parse(given)
        handle._home.changes += 1
        if node := handle._node:
            store = handle._home.graph.store
            if self._local:
                value = self._local(store, store.parent.item(node.slot), value)
            row = space.xyzw(value) if isinstance(value, glm.dquat) else finite(value, 3)
            with handle._home.revising(node):
                getattr(store, self._column)[node.slot] = row
            store.touch(node.slot)


def finite(given: Any, count: int) -> tuple[float, ...]:
    try:
        numbers = tuple(given)
        valid = len(numbers) == count and all(map(math.isfinite, numbers))
    except (TypeError, OverflowError):
        valid = False
    if not valid or isinstance(given, bytes | bytearray | Mapping | Set):
        raise Refusal(f"expected {count} finite numbers, got {given!r}")
    return tuple(map(float, numbers))


def to_vector(given: Any) -> glm.dvec3:
    return glm.dvec3(*finite(given, 3))


def to_rotation(given: Any) -> glm.dquat:
    if isinstance(given, glm.quat | glm.dquat):
        parts = finite(given, 4)
        if not (largest := max(map(abs, parts))):
            raise Refusal("a quaternion of zeros is no rotation")
        parts = tuple(part / largest for part in parts)  # So that the length cannot overflow.
        length = math.hypot(*parts)
        return glm.dquat(*(part / length for part in parts))
    try:
        return space.euler(*finite(given, 3))
    except Refusal:
        # Four bare numbers could be in PyGLM's order or in Lua's.
        raise Refusal(f"a rotation is a glm quaternion or three Euler angles in degrees, got {given!r}") from None
