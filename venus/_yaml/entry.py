"""What a scene or a prefab says about one object. A key that was not written is None, or empty."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from venus._base.errors import Problem
from venus._base.files import MB
from venus._base.limits import Limits
from venus._scene.budget import cost
from venus._scene.component_type import ComponentType, Packed

Place = tuple[str, int, int]
"""A file, and a line and a column that count from 1."""


SPLIT, MAP = ",", "{"
"""What a Lua table cannot show: a list in which a decimal comma has split a number; a map that looks like a list."""


class Param(NamedTuple):
    """Only the script knows what type it wants, so this keeps what its installer may need."""

    value: Any
    place: Place
    text: str
    """A number or a boolean as it was typed, or `SPLIT` or `MAP`."""
    size: int
    """How many values it holds, aliases expanded."""
    doubts: tuple[Problem, ...]
    """The warnings that are due unless the script declares it."""
    beneath: tuple[Param, ...] | None = None
    """If a patch wrote it: what it replaced, latest first, to fall back on if the script will not take it."""


@dataclass(slots=True)
class ScriptEntry:
    script: str
    params: dict[Any, Param]
    enabled: bool | None
    fsm: str | None
    file: str
    line: int
    beneath: tuple[ScriptEntry, ...] = ()
    """If a patch wrote `fsm`: what it replaced, latest first, to fall back on if the script has no such state."""


@dataclass(slots=True)
class Use:
    """A `prefab:` key."""

    name: str
    place: Place
    root: Entry | None = None
    """The prefab's object, once it has been found valid."""


@dataclass(slots=True)
class Entry:
    """An entry that is repeated, through an alias or a prefab, is shared."""

    place: Place
    name: str = "Object"
    named: bool = False
    active: bool | None = None
    tags: tuple[str, ...] = ()
    position: tuple[float, ...] | None = None
    rotation: tuple[float, ...] | None = None
    """x, y, z, w"""
    angles: tuple[float, ...] | None = None
    """The same as it was written."""
    scale: tuple[float, ...] | None = None
    ui_keys: tuple[tuple[str, Any], ...] = ()
    components: tuple[tuple[ComponentType, dict[str, Any]], ...] = ()
    group_place: Place | None = None
    """Of its last component that belongs to a group."""
    scripts: tuple[ScriptEntry, ...] = ()
    children: tuple[Entry, ...] = ()
    prefab: Use | None = None
    layers: tuple[Entry, ...] | None = None
    """If merging made it: the written entries that lie over its prefab, lowest first."""

    # These are of its whole subtree.
    complete: bool = True
    """Whether no prefab is still to be merged in."""
    count: int = 1
    height: int = 1
    held: int = 0
    """What it takes of the host_memory limit."""
    values: int = 0
    """Scripts and their params."""
    packed: list[tuple[ComponentType, Packed]] | None = None
    """Its components, once it has been built."""

    def measure(self) -> Entry:
        self.complete, self.count, self.height, self.packed = self.prefab is None, 1, 1, None
        self.held, self.values = cost((self.name, *self.tags)), len(self.scripts)
        for kind, values in self.components:
            self.held += cost([values.get(name, default) for name, default in kind.held_defaults])
        for script in self.scripts:
            for param in script.params.values():
                self.values += param.size
        for child in self.children:
            self.complete &= child.complete
            self.count += child.count
            self.height = max(self.height, child.height + 1)
            self.held += child.held
            self.values += child.values
        return self


class Tally:
    """Adds up entries, to tell whether they fit in a world."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._count = self._held = self._values = 0

    def add(self, entry: Entry) -> None:
        self._count += entry.count
        self._held += entry.held
        self._values += entry.values

    def excess(self, subject: str) -> str | None:
        limits = self._limits
        if self._count > limits.objects:
            return f"{subject} has {self._count:,} objects, over the limit of {limits.objects:,}"
        if self._held > limits.host_memory * MB:
            return f"names, tags and fields are over the host_memory limit of {limits.host_memory:g} MB"
        if self._values > limits.scene_values:
            return f"{subject} is over the limit of {limits.scene_values:,} values, prefabs expanded"
        return None


def too_deep(limits: Limits) -> str:
    return f"objects nest past the hierarchy depth limit of {limits.hierarchy_depth}"
