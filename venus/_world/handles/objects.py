"""Handles of objects and behaviors, which hand each other out."""

from __future__ import annotations

import operator
from collections.abc import Mapping, MutableMapping
from typing import Any, ClassVar, Self

from venus._base.errors import Refusal
from venus._base.wording import choose_from, did_you_mean, quote
from venus._scene import space
from venus._scene.node import Handle, Node
from venus._scene.script_component import SCRIPT, Params
from venus._vm.wire import Reference, Tag
from venus._world.handles.component import Component
from venus._world.handles.home import Home
from venus._world.handles.state import State
from venus._world.handles.transform import Transform, to_rotation, to_vector

_NO_OBJECT = Reference(Tag.GameObject, 0)


class Object(Handle):
    __slots__ = ("_era", "_home", "_id", "_slot")
    _ui: ClassVar[bool]

    def __init__(self, home: Home, node: Node | None) -> None:
        """Handles come from a World; do not make them yourself."""
        self._home = home
        self._era = home.eras.now
        self._slot, self._id = (node.slot, node.id) if node else (0, 0)

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, Object) and other._home is self._home and other._id == self._id):
            return False
        return other._era == self._era or self._home.eras.is_one(self._era, other._era, self._id, behavior=False)

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __hash__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.path or '(destroyed)'}>"

    @property
    def _node(self) -> Node | None:
        home = self._home
        node = home.graph.nodes.get(self._slot)
        if self._era != home.eras.now and not home.eras.survives(self._era, self._id, behavior=False):
            return None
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
        self._home.changes += 1
        if node := self._node:
            if name != node.name:
                self._home.editor().require_own(node, "renamed")
            with self._home.revising(node):
                self._home.graph.rename(node, name)
            self._home.runtime.ask("inspect.renamed", node.slot)

    @property
    def active(self) -> bool | None:
        """The object's own switch, whatever its ancestors' are."""
        return node.active if (node := self._node) else None

    @active.setter
    def active(self, active: bool) -> None:
        self._home.changes += 1
        if node := self._node:
            with self._home.revising(node):
                self._home.runtime.refresh(self._home.graph.set_active(node, bool(active)))

    @property
    def parent(self) -> Self | None:
        """Setting it keeps the object's place in the world."""
        node = self._node
        return type(self)(self._home, node.parent) if node and node.parent and node.parent.slot else None

    @parent.setter
    def parent(self, parent: Self | None) -> None:
        self._home.changes += 1
        if node := self._node:
            self._home.editor().set_parent(node, parent_node(self._home, parent, self._ui))

    @property
    def sibling_index(self) -> int | None:
        """Its place among its parent's children, or among the roots, from 0. What is assigned is clamped."""
        if not ((node := self._node) and node.parent) or node.doomed:
            return None
        return [each for each in node.parent.children or () if not each.doomed].index(node)

    @sibling_index.setter
    def sibling_index(self, index: int) -> None:
        self._home.changes += 1
        if node := self._node:
            self._home.editor().set_sibling_index(node, operator.index(index))

    @property
    def children(self) -> list[Self]:
        below = node.children if (node := self._node) else None
        return [type(self)(self._home, child) for child in below or () if not child.doomed]

    def get(self) -> dict[str, Any] | None:
        """Plain data keyed by component type, with the object's own keys under "object"."""
        return self._home.editor().get(node) if (node := self._node) else None

    def patch(self, changes: Mapping[str, Any]) -> None:
        """Change the named fields, add a missing component, and remove one set to None. A ValueError changes none."""
        self._home.changes += 1
        if (node := self._node) and not node.doomed:
            self._home.editor().patch(node, changes)

    def attach(self, script: str, params: Mapping[str, Any] | None = None) -> Behavior | None:
        """Attach and start a script as a scene would. None if it is rejected; `world.errors` says why.

        In edit mode it only adds the script's entry, and gives None.
        """
        self._home.changes += 1
        if not isinstance(script, str):
            raise TypeError(f"attach takes a script's name, got {script!r}")
        if not isinstance(params, Mapping | None):
            raise TypeError(f"params must be a mapping of names to values, got {params!r}")
        values = Params().check(dict(params), "params") if params is not None else None
        if not (node := self._node):
            return None
        if self._home.editor().has_file:
            self._home.editor().attach(node, script, values)
            return None
        behavior: Behavior | None = self._home.runtime.attach(node, script, values)
        return behavior

    def behavior(self, script: str) -> Behavior | None:
        """The object's first behavior that runs that script."""
        if not isinstance(script, str):
            raise TypeError(f"behavior takes a script's name, got {script!r}")
        return self._home.runtime.ask("inspect.behavior", node.slot, script) if (node := self._node) else None

    @property
    def behaviors(self) -> list[Behavior]:
        """In the order that they were attached."""
        return list(self._home.runtime.ask("inspect.behaviors", node.slot)) if (node := self._node) else []

    def component(self, kind: str, index: int = 0) -> Component | None:
        """Its component of a type, such as "light". `index` chooses among those of a repeatable type."""
        if not isinstance(kind, str):
            raise TypeError(f'component takes the name of a type, such as "light", got {kind!r}')
        types = self._home.graph.types
        if kind.lower() == SCRIPT.name:
            raise Refusal("a script is reached by behavior or behaviors")
        if not (found := types.get(kind.lower())):
            raise Refusal(f"there is no component type {quote(kind)}{choose_from(kind, types)}")
        if (index := operator.index(index)) < 0:
            raise Refusal(f"index counts from 0, got {index}")
        node = self._node
        return Component(self._home, index, found, self) if node and index < len(node.all_of(found)) else None

    def fire(self, callback: str, *arguments: object) -> None:
        """Deliver a pointer, character, trigger or collision callback to the object's running behaviors."""
        self._home.changes += 1
        events = self._home.runtime.event_callbacks
        if not isinstance(callback, str) or callback not in events:
            raise ValueError(f"{callback!r} is not an event callback{did_you_mean(str(callback), events)}")
        # A contact with something that is no object has the stale null object, never nil.
        first = arguments[0] if arguments else None
        for declared in events[callback].arguments[:1]:
            if declared.lua_type == "GameObject" and first is None:
                arguments = (_NO_OBJECT, *arguments[1:])
            elif (key := declared.object_key) and isinstance(first, Mapping):
                arguments = ({**first, key: first.get(key) or _NO_OBJECT}, *arguments[1:])
        if node := self._node:
            self._home.runtime.fire(node, callback, arguments)

    def destroy(self) -> None:
        self._home.changes += 1
        if (node := self._node) and self._home.edit:
            self._home.editor().destroy(node)
        elif node:
            self._home.runtime.refresh(self._home.graph.destroy(node))


class GameObject(Object):
    """A 3D object. Its vectors are copies: assign one back to change the object."""

    __slots__ = ()
    _ui = False

    position = Transform("position", space.position, to_vector, space.to_local)
    rotation = Transform("rotation", space.rotation, to_rotation, space.to_local_rotation)
    local_position = Transform("position", space.local_position, to_vector)
    local_rotation = Transform("rotation", space.local_rotation, to_rotation)
    local_scale = Transform("scale", space.local_scale, to_vector)


class UIObject(Object):
    """An object of the UI tree."""

    __slots__ = ()
    _ui = True


class Behavior:
    """One running instance of a script."""

    __slots__ = ("_era", "_home", "_reference")

    def __init__(self, home: Home, reference: Reference) -> None:
        """Handles come from a World; do not make them yourself."""
        self._home = home
        self._reference = reference
        self._era = home.eras.now

    def __eq__(self, other: object) -> bool:
        if not (isinstance(other, Behavior) and other._home is self._home and hash(other) == hash(self)):
            return False
        return self._home.eras.is_one(self._era, other._era, self._reference.serial, behavior=True)

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __hash__(self) -> int:
        return self._reference.serial

    def __repr__(self) -> str:
        return f"<Behavior {self.script or '(destroyed)'}>"

    def _ask(self, entry: str, *arguments: Any) -> Any:
        self._home.changes += entry == "set"
        return None if self._home.closed else self._home.runtime.ask("inspect.on_behavior", self, entry, *arguments)

    @property
    def exists(self) -> bool:
        return bool(self._ask("exists"))

    @property
    def script(self) -> str | None:
        """The script's name under `scripts/`, without `.lua`. A mod's starts with its id and a colon."""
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
        self._home.changes += 1
        self._ask("set_enabled", bool(enabled))

    @property
    def state(self) -> MutableMapping[Any, Any]:
        """The `self` table. Reading a key copies its value out, and assigning copies one in."""
        return State(self._ask)

    def destroy(self) -> None:
        self._home.changes += 1
        self._ask("destroy")


def parent_node(home: Home, parent: Object | None, ui: bool) -> Node:
    if parent is None:
        return home.graph.trees[ui].top
    kind = UIObject if ui else GameObject
    if not isinstance(parent, kind):
        raise TypeError(f"the parent must be a {kind.__name__} or None, got {parent!r}")
    if parent._home is not home or not (node := parent._node):
        raise Refusal("the parent was destroyed, or belongs to another world")
    return node
