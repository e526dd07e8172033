"""What a scene or a prefab says about one object. A key that was not written is None, or empty."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from msgspec import Struct

from venus._base.errors import Place, Problem
from venus._base.files import MB
from venus._base.limits import Limits
from venus._scene.budget import cost
from venus._scene.component_type import ComponentType, Packed

AS_CREATED = -1
"""The `owner` of an entry that the game wrote below a mod's."""

SPLIT, MAP = ",", "{"
"""What a Lua table cannot show: a list in which a decimal comma has split a number; a map that looks like a list."""


class Param(Struct, frozen=True):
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


class ScriptEntry(Struct):
    script: str
    params: dict[Any, Param]
    enabled: bool | None
    fsm: str | None
    file: str
    line: int
    beneath: tuple[ScriptEntry, ...] = ()
    """If a patch wrote `fsm`: what it replaced, latest first, to fall back on if the script has no such state."""
    remove: bool = False

    @property
    def values(self) -> int:
        return 1 + sum(param.size for param in self.params.values())


class Removal(dict[str, Any]):
    """Stands for the values of a component that has `remove: true`."""

    def __init__(self, place: Place) -> None:
        self.place = place


class Size(NamedTuple):
    """What entries take of the limits on totals."""

    objects: int = 0
    held: int = 0
    values: int = 0

    def __add__(self, other: Size) -> Size:  # type: ignore[override]
        return Size(self.objects + other.objects, self.held + other.held, self.values + other.values)

    def __sub__(self, other: Size) -> Size:
        return Size(self.objects - other.objects, self.held - other.held, self.values - other.values)

    def only(self, measure: int) -> Size:
        return Size(*(amount * (index == measure) for index, amount in enumerate(self)))

    def excess(self, limits: Limits, subject: str) -> str | None:
        return _excess(*self, limits, subject)


class Layers(NamedTuple):
    """The written entries that lie over an object's prefab, as a linked list from the last."""

    top: Entry
    below: Layers | None
    variants: int
    """How many are not from patches."""
    prefab: Entry | None

    @staticmethod
    def of(entry: Entry) -> Layers:
        return entry.layers or Layers(entry, None, 1, None)

    def entries(self) -> list[Entry]:
        """Lowest first."""
        found, layers = [self.top], self
        while layers.below:
            layers = layers.below
            found.append(layers.top)
        return found[::-1]


class Use(Struct):
    """A `prefab:` key."""

    name: str
    place: Place
    root: Entry | None = None
    """The prefab's object, once it has been found valid."""


class Entry(Struct):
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
    remove: bool = False
    is_patch: bool = False
    """Whether a patch wrote it."""
    owner: int = 0
    """The account of the mod that first wrote it. With 0 it is on that of the entry above, if there is one."""
    layers: Layers | None = None
    """If merging made it."""
    removed: frozenset[Hashable] = frozenset()
    """What merging has taken out of it, so that taking that out again calls for no warning."""

    # These are of its whole subtree.
    complete: bool = True
    """Whether no prefab is still to be merged in, and nothing to be removed."""
    count: int = 1
    height: int = 1
    held: int = 0
    """What it takes of the host_memory limit."""
    values: int = 0
    """Scripts and their params."""
    packed: list[tuple[ComponentType, Packed]] | None = None
    """Its components, once it has been built."""

    def measure(self) -> Entry:
        self.complete, self.count, self.height, self.packed = not (self.prefab or self.remove), 1, 1, None
        self.held, self.values = cost((self.name, *self.tags)), len(self.scripts)
        for kind, values in self.components:
            self.held += cost([values.get(name, default) for name, default in kind.held_defaults])
            if type(values) is Removal:
                self.complete = False
        for script in self.scripts:
            if script.remove:
                self.complete = False
            for param in script.params.values():
                self.values += param.size
        for child in self.children:
            self.complete &= child.complete
            self.count += child.count
            self.height = max(self.height, child.height + 1)
            self.held += child.held
            self.values += child.values
        return self

    @property
    def size(self) -> Size:
        return Size(self.count, self.held, self.values)

    def new_prefab(self, layers: Layers | None) -> Entry | None:
        """The prefab that it puts in place of the one beneath `layers`."""
        root = self.prefab.root if self.prefab else None
        return None if layers and layers.prefab is root else root

    def on(self, layers: Layers | None) -> Layers:
        root = self.prefab.root if self.prefab else None
        if not layers:
            return Layers(self, None, int(not self.is_patch), root)
        if self.is_patch and self._adds_nothing_to(layers.top):
            return layers._replace(prefab=root or layers.prefab)
        return Layers(self, layers, layers.variants + (not self.is_patch), root or layers.prefab)

    def _adds_nothing_to(self, below: Entry) -> bool:
        keys = self.tags, self.position, self.rotation, self.scale, self.ui_keys, self.components, self.scripts
        renames = self.named and not (below.named and below.name == self.name)
        return self.active is None and not (renames or self.children or any(keys))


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
        return _excess(self._count, self._held, self._values, self._limits, subject)

    @property
    def size(self) -> Size:
        return Size(self._count, self._held, self._values)


def _excess(objects: int, held: int, values: int, limits: Limits, subject: str) -> str | None:
    if objects > limits.objects:
        return f"{subject} has {objects:,} objects, over the limit of {limits.objects:,}"
    if held > limits.host_memory * MB:
        return f"names, tags and fields are over the host_memory limit of {limits.host_memory:g} MB"
    if values > limits.scene_values:
        return f"{subject} is over the limit of {limits.scene_values:,} values, prefabs expanded"
    return None


def too_deep(limits: Limits) -> str:
    return f"objects nest past the hierarchy depth limit of {limits.hierarchy_depth}"
