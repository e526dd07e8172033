"""The objects of a query and their fields, at one moment. A change makes a new table out of the old one's arrays."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from venus._base.wording import choose_from, quote
from venus._scene.component_type import ComponentType
from venus._scene.fields import LARGEST_WHOLE, Boolean, Number, Whole
from venus._scene.node import Handle

_Array = TypeVar("_Array", bound=NDArray[Any])
Key = tuple[Any, ...]

_IMMUTABLE = (str, int, float, tuple, type(None), Handle)


def frozen(array: _Array) -> _Array:
    array.flags.writeable = False
    return array


def boxed(items: Collection[object]) -> NDArray[np.object_]:
    return np.fromiter(items, object, len(items))


class Fields(Mapping[str, Any]):
    """A component's values. PyGLM's can be changed in place, so each read gives a copy."""

    __slots__ = ("_kind", "_values")

    def __init__(self, kind: ComponentType, values: Mapping[str, Any]) -> None:
        self._kind, self._values = kind, values

    def __getitem__(self, name: str) -> Any:
        return self._kind.fields[name].type.export(self._values[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(dict(self))


class Patch(NamedTuple):
    """From one table to the next."""

    rows: NDArray[np.intp]
    """Those of the old table whose fields have changed."""
    edited: list[Fields]
    names: set[str]
    """The fields that have changed in any of them."""
    added: list[Fields]
    order: NDArray[np.intp] | None
    """Picks the new rows from the old ones followed by the added ones. None if the objects are the same."""

    def apply(self, array: NDArray[Any], edited: NDArray[Any] | None, added: NDArray[Any]) -> NDArray[Any]:
        if edited is None and self.order is None:
            return array
        array = np.concatenate((array, added))
        if edited is not None:
            array[self.rows] = edited
        return frozen(array if self.order is None else array.take(self.order, 0))


@dataclass(eq=False)
class _Grouping:
    numbers: dict[Key, int]
    """One for each combination seen so far. It only grows, so tables can share it."""
    codes: NDArray[np.intp]

    @cached_property
    def rows(self) -> Mapping[Key, NDArray[np.intp]]:
        # Numpy sorts small integers by radix.
        order = frozen(self.codes.astype(np.min_scalar_type(len(self.numbers))).argsort(kind="stable"))
        counts = np.bincount(self.codes)
        keys, ends, used = list(self.numbers), counts.cumsum(), counts.nonzero()[0].tolist()
        return MappingProxyType({keys[code]: order[ends[code] - counts[code] : ends[code]] for code in used})


def _encode(numbers: dict[Key, int], names: tuple[str, ...], rows: Collection[Fields]) -> NDArray[np.intp]:
    keys = (tuple([_hashable(each[name]) for name in names]) for each in rows)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def _hashable(value: Any) -> Any:
    if isinstance(value, _IMMUTABLE):
        return value
    return tuple(map(_hashable, value.values() if isinstance(value, dict) else value))


@dataclass(eq=False)
class Table:
    kind: ComponentType
    version: int = 0
    ids: NDArray[np.intp] = field(default_factory=lambda: np.empty(0, np.intp))
    """Rising. The same array for as long as the objects are the same."""
    slots: NDArray[np.intp] = field(default_factory=lambda: np.empty(0, np.intp))
    handles: NDArray[np.object_] = field(default_factory=lambda: boxed(()))
    values: NDArray[np.object_] = field(default_factory=lambda: boxed(()))
    _columns: dict[str, NDArray[Any]] = field(default_factory=dict)
    _groupings: dict[tuple[str, ...], _Grouping] = field(default_factory=dict)

    @cached_property
    def objects(self) -> tuple[Any, ...]:
        return tuple(self.handles.tolist())

    @cached_property
    def fields(self) -> tuple[Fields, ...]:
        return tuple(self.values.tolist())

    def column(self, name: str) -> NDArray[Any]:
        self._check(name)
        if name not in self._columns:
            self._columns[name] = frozen(self._gather(name, self.values))
        return self._columns[name]

    def groups(self, names: tuple[str, ...]) -> Mapping[Key, NDArray[np.intp]]:
        for name in names:
            self._check(name)
        if names not in self._groupings:
            numbers: dict[Key, int] = {}
            self._groupings[names] = _Grouping(numbers, _encode(numbers, names, self.values))
        return self._groupings[names].rows

    def patched(self, patch: Patch, version: int, ids: list[int], slots: list[int], handles: list[Any]) -> Table:
        """The lists describe the added objects."""
        table = Table(
            self.kind,
            version,
            patch.apply(self.ids, None, np.array(ids, np.intp)),
            patch.apply(self.slots, None, np.array(slots, np.intp)),
            patch.apply(self.handles, None, boxed(handles)),
            patch.apply(self.values, boxed(patch.edited), boxed(patch.added)),
        )
        for name, column in self._columns.items():
            edited = self._gather(name, patch.edited) if name in patch.names else None
            table._columns[name] = patch.apply(column, edited, self._gather(name, patch.added))
        for names, old in self._groupings.items():
            # One that is mostly combinations of the past is dropped, and made anew if it is asked for.
            if len(old.numbers) <= 2 * len(self.ids) + 64:
                edited = None if patch.names.isdisjoint(names) else _encode(old.numbers, names, patch.edited)
                codes = patch.apply(old.codes, edited, _encode(old.numbers, names, patch.added))
                table._groupings[names] = old if codes is old.codes else _Grouping(old.numbers, codes)
        return table

    def _check(self, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a field's name must be a string, got {name!r}")
        if name not in self.kind.fields:
            raise ValueError(f"{self.kind.name} has no field {quote(name)}{choose_from(name, self.kind.fields)}")

    def _gather(self, name: str, rows: Collection[Fields]) -> NDArray[Any]:
        kind = self.kind.fields[name].type
        if (width := kind.width) > 1:
            return np.array([each._values[name].to_tuple() for each in rows], np.float64).reshape(-1, width)
        values = [each[name] for each in rows]
        if isinstance(kind, Whole):
            return np.array(values, np.float64).clip(-LARGEST_WHOLE, LARGEST_WHOLE).astype(np.int64)
        if isinstance(kind, Number | Boolean):
            return np.array(values, np.float64 if isinstance(kind, Number) else np.bool_)
        return boxed(values)
