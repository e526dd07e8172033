"""The handle of a behavior, and the view of its `self` table."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping
from typing import TYPE_CHECKING, Any

from venus._scripting.wire import Reference

if TYPE_CHECKING:
    from venus._handles.objects import GameObject, UIObject
    from venus._world import World


class Behavior:
    """One running instance of a script."""

    __slots__ = ("_era", "_reference", "_world")

    def __init__(self, world: World, reference: Reference) -> None:
        """Handles come from a World; do not make them yourself."""
        self._world = world
        self._reference = reference
        self._era = len(world._handles.cuts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Behavior) and other._world is self._world and hash(other) == hash(self)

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
