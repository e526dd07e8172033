"""The host's handles: thin shells over ids, which go stale as a script's do.

A stale handle's getters give None, and its setters and methods do nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

from pyglm import glm

from venus._callbacks import EVENTS
from venus._errors import Refusal
from venus._layout.scene import ScriptEntry
from venus._scene import space
from venus._scene.fields import Params
from venus._scene.node import Node
from venus._scene.store import Store
from venus._scripting.wire import Reference, Tag
from venus._wording import did_you_mean

if TYPE_CHECKING:
    from venus._world import World

_Value = TypeVar("_Value")
_NO_OBJECT = Reference(Tag.GameObject, 0)


class _Object:
    __slots__ = ("_id", "_slot", "_world")
    _ui: ClassVar[bool]

    def __init__(self, world: World, node: Node | None) -> None:
        """Handles come from a World; do not make them yourself."""
        self._world = world
        self._slot, self._id = (node.slot, node.id) if node else (0, 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Object) and other._world is self._world and other._id == self._id

    def __hash__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.path or '(destroyed)'}>"

    @property
    def _node(self) -> Node | None:
        node = self._world._graph.nodes.get(self._slot)
        return node if node and node.id == self._id else None

    @property
    def exists(self) -> bool:
        return (node := self._node) is not None and not node.doomed

    @property
    def path(self) -> str | None:
        return node.path if (node := self._node) else None

    @property
    def name(self) -> str | None:
        return node.name if (node := self._node) else None

    @name.setter
    def name(self, name: str) -> None:
        if node := self._node:
            self._world._graph.rename(node, name)
            self._world._runtime.ask("renamed", node.slot)

    @property
    def active(self) -> bool | None:
        """The object's own switch, whatever its ancestors' are."""
        return node.active if (node := self._node) else None

    @active.setter
    def active(self, active: bool) -> None:
        if node := self._node:
            self._world._runtime.refresh(self._world._graph.set_active(node, bool(active)))

    @property
    def parent(self) -> Self | None:
        """Setting it keeps the object's place in the world."""
        node = self._node
        return type(self)(self._world, node.parent) if node and node.parent and node.parent.slot else None

    @parent.setter
    def parent(self, parent: Self | None) -> None:
        if node := self._node:
            world = self._world
            world._runtime.refresh(world._graph.set_parent(node, world._handles.parent_node(parent, self._ui), True))

    @property
    def children(self) -> list[Self]:
        below = node.children if (node := self._node) else None
        return [type(self)(self._world, child) for child in below or () if not child.doomed]

    def attach(self, script: str, params: Mapping[str, Any] | None = None) -> Behavior | None:
        """Attach and start a script as a scene would. None if it is rejected; `world.errors` says why."""
        if not isinstance(script, str):
            raise TypeError(f"attach takes a script's name, got {script!r}")
        values = Params().check(dict(params), "params") if params is not None else None
        if not (node := self._node):
            return None
        behavior: Behavior | None = self._world._runtime.install(None, [(node, ScriptEntry(script, values, True, 0))])
        return behavior

    def behavior(self, script: str) -> Behavior | None:
        """The object's first behavior that runs that script."""
        if not isinstance(script, str):
            raise TypeError(f"behavior takes a script's name, got {script!r}")
        return self._world._runtime.ask("behavior", node.slot, script) if (node := self._node) else None

    def fire(self, callback: str, *arguments: object) -> None:
        """Deliver a pointer, character, trigger or collision callback to the object's running behaviors."""
        if callback not in EVENTS:
            raise ValueError(f"{callback!r} is not an event callback{did_you_mean(str(callback), EVENTS)}")
        # A contact with something that is no object has the stale null object, never nil.
        first = arguments[0] if arguments else None
        if EVENTS[callback].arguments == ("other",) and first is None:
            arguments = (_NO_OBJECT, *arguments[1:])
        elif EVENTS[callback].arguments == ("collision",) and isinstance(first, Mapping):
            arguments = ({**first, "gameObject": first.get("gameObject") or _NO_OBJECT}, *arguments[1:])
        if node := self._node:
            self._world._runtime.fire(node, callback, arguments)

    def destroy(self) -> None:
        if node := self._node:
            self._world._runtime.refresh(self._world._graph.doom(node))


class _Transform(Generic[_Value]):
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
    def __get__(self, handle: GameObject, owner: type) -> _Value | None: ...
    def __get__(self, handle: GameObject | None, owner: type) -> Self | _Value | None:
        if handle is None:
            return self
        return self._read(handle._world._graph.store, node.slot) if (node := handle._node) else None

    def __set__(self, handle: GameObject, given: Iterable[float]) -> None:
        value: Any = self._parse(given)
        if node := handle._node:
            store = handle._world._graph.store
            if self._local:
                value = self._local(store, store.parent.item(node.slot), value)
            row = space.xyzw(value) if isinstance(value, glm.dquat) else _finite(value, 3)
            getattr(store, self._column)[node.slot] = row
            store.touch(node.slot)


def _finite(given: Any, count: int) -> tuple[float, ...]:
    try:
        numbers = tuple(given)
        valid = len(numbers) == count and all(map(math.isfinite, numbers))
    except (TypeError, OverflowError):
        valid = False
    if not valid or isinstance(given, bytes | Mapping | set):
        raise Refusal(f"expected {count} finite numbers, got {given!r}")
    return tuple(map(float, numbers))


def _vector(given: Any) -> glm.dvec3:
    return glm.dvec3(*_finite(given, 3))


def _rotation(given: Any) -> glm.dquat:
    if isinstance(given, glm.quat | glm.dquat):
        parts = _finite(given, 4)
        if not (length := math.hypot(*parts)):
            raise Refusal("a quaternion of zeros is no rotation")
        return glm.dquat(*(part / length for part in parts))
    try:
        return space.euler(*_finite(given, 3))
    except Refusal:
        # Four bare numbers could be in PyGLM's order or in Lua's.
        raise Refusal(f"a rotation is a glm quaternion or three Euler angles in degrees, got {given!r}") from None


class GameObject(_Object):
    """A 3D object. Its vectors are copies: assign one back to change the object."""

    __slots__ = ()
    _ui = False

    position = _Transform("position", space.position, _vector, space.to_local)
    rotation = _Transform("rotation", space.rotation, _rotation, space.to_local_rotation)
    local_position = _Transform("position", space.local_position, _vector)
    local_rotation = _Transform("rotation", space.local_rotation, _rotation)
    local_scale = _Transform("scale", space.local_scale, _vector)


class UIObject(_Object):
    """An object of the UI tree."""

    __slots__ = ()
    _ui = True


class Behavior:
    """One running instance of a script."""

    __slots__ = ("_reference", "_world")

    def __init__(self, world: World, reference: Reference) -> None:
        """Handles come from a World; do not make them yourself."""
        self._world = world
        self._reference = reference

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Behavior) and other._world is self._world and other._reference == self._reference

    def __hash__(self) -> int:
        return self._reference.serial

    def __repr__(self) -> str:
        return f"<Behavior {self.script or '(destroyed)'}>"

    def _ask(self, entry: str, *arguments: Any) -> Any:
        return None if self._world._closed else self._world._runtime.ask("on_behavior", self, entry, *arguments)

    @property
    def exists(self) -> bool:
        return bool(self._ask("exists"))

    @property
    def script(self) -> str | None:
        """The script's name under `scripts/`, without `.lua`."""
        name: str | None = self._ask("script")
        return name

    @property
    def object(self) -> GameObject | UIObject | None:
        owner: GameObject | UIObject | None = self._ask("object")
        return owner

    @property
    def enabled(self) -> bool | None:
        enabled: bool | None = self._ask("enabled")
        return enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._ask("set_enabled", bool(enabled))

    @property
    def state(self) -> MutableMapping[Any, Any]:
        """The `self` table. Reading a key copies its value out, and assigning copies one in."""
        return _State(self)

    def destroy(self) -> None:
        self._ask("destroy")


class _State(MutableMapping[Any, Any]):
    def __init__(self, behavior: Behavior) -> None:
        self._ask = behavior._ask

    def __getitem__(self, key: Any) -> Any:
        value = self._ask("get", key)
        if value is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        self._ask("set", {key: value}, key)

    def __delitem__(self, key: Any) -> None:
        if key not in self:
            raise KeyError(key)
        self[key] = None

    def __contains__(self, key: object) -> bool:
        return bool(self._ask("has", key))

    def __iter__(self) -> Iterator[Any]:
        """The keys whose values can be copied out."""
        return iter(self._ask("keys") or ())

    def __len__(self) -> int:
        return len(self._ask("keys") or ())

    def __repr__(self) -> str:
        return repr(dict(self))


class HandleMaker:
    """Turns one world's nodes and references into handles, and back."""

    def __init__(self, world: World) -> None:
        self._world = world

    def of(self, node: Node) -> GameObject | UIObject:
        return (UIObject if node.ui else GameObject)(self._world, node)

    def wrap(self, reference: Reference) -> object:
        if reference.tag is Tag.Behavior:
            return Behavior(self._world, reference)
        kind = UIObject if reference.tag is Tag.UIObject else GameObject
        return kind(self._world, self._world._graph.nodes.get(reference.place))

    def unwrap(self, value: object) -> Reference | None:
        if not isinstance(value, _Object | Behavior):
            return None
        if value._world is not self._world:
            raise Refusal(f"{value!r} belongs to another world")
        if isinstance(value, Behavior):
            return value._reference
        return Reference(Tag.UIObject if value._ui else Tag.GameObject, node.slot if (node := value._node) else 0)

    def parent_node(self, parent: _Object | None, ui: bool) -> Node:
        if parent is None:
            return self._world._graph.trees[ui].top
        kind = UIObject if ui else GameObject
        if not isinstance(parent, kind):
            raise TypeError(f"the parent must be a {kind.__name__} or None, got {parent!r}")
        if parent._world is not self._world or not (node := parent._node):
            raise Refusal("the parent was destroyed, or belongs to another world")
        return node
