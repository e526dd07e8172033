"""The objects of a query and their fields, at one moment. A change makes a new table out of the old one's arrays."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from venus._base.wording import choose_from, quote
from venus._scene.component_type import ComponentType, Places
from venus._scene.fields import LARGEST_WHOLE, Boolean, Number, Whole
from venus._scene.node import Handle

_Array = TypeVar("_Array", bound=NDArray[Any])
Key = tuple[Any, ...]
Rows = slice | NDArray[np.intp]

ALL = slice(None)
_SAMPLE = 32
_IMMUTABLE = (str, int, float, tuple, type(None), Handle)


def frozen(array: _Array) -> _Array:
    array.flags.writeable = False
    return array


def are_equal(a: NDArray[Any], b: NDArray[Any]) -> bool:
    """Numpy does not stop at a difference, so a sample of the rows goes first."""
    step = len(a) // _SAMPLE
    return (step < 2 or np.array_equal(a[::step], b[::step])) and np.array_equal(a, b)


def boxed(items: Collection[object]) -> NDArray[np.object_]:
    return np.fromiter(items, object, len(items))


class Fields(Mapping[str, Any]):
    """A component's values. PyGLM's can be changed in place, so each read gives a copy."""

    __slots__ = ("_cells", "_held", "_places")

    def __init__(self, places: Places, cells: Sequence[float], held: Sequence[Any]) -> None:
        self._places, self._cells, self._held = places, cells, held

    def __getitem__(self, name: str) -> Any:
        at, kind = self._places[name]
        return kind.unpack(self._cells, at) if kind.width else kind.export(self._held[at])

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __repr__(self) -> str:
        return repr(dict(self))


class Members(NamedTuple):
    """For each row of a table."""

    ids: NDArray[np.intp]
    """Rising. The same array for as long as the objects are the same."""
    slots: NDArray[np.intp]
    handles: NDArray[np.object_]
    rows: NDArray[np.intp]
    """In the component's columns."""
    held: NDArray[np.object_]
    """A tuple of the values that lie in no column."""


class _Grouping(Struct, eq=False, dict=True):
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


def _hashable(value: Any) -> Any:
    if isinstance(value, _IMMUTABLE):
        return value
    return tuple(map(_hashable, value.values() if isinstance(value, dict) else value))


class Table(Struct, eq=False, dict=True):
    kind: ComponentType
    places: Places
    version: int
    members: Members
    cells: NDArray[np.float64]
    """A copy of their rows."""
    _columns: dict[str, NDArray[Any]] = field(default_factory=dict)
    _records: NDArray[np.object_] | None = None
    _groupings: dict[tuple[str, ...], _Grouping] = field(default_factory=dict)

    @cached_property
    def objects(self) -> tuple[Any, ...]:
        return tuple(self.members.handles.tolist())

    @cached_property
    def fields(self) -> tuple[Fields, ...]:
        if self._records is None:
            self._records = boxed(list(self._fields(ALL)))
        return tuple(self._records.tolist())

    def column(self, name: str) -> NDArray[Any]:
        self._check(name)
        if name not in self._columns:
            self._columns[name] = frozen(self._gather(name, ALL))
        return self._columns[name]

    def groups(self, names: tuple[str, ...]) -> Mapping[Key, NDArray[np.intp]]:
        for name in names:
            self._check(name)
        if names not in self._groupings:
            numbers: dict[Key, int] = {}
            self._groupings[names] = _Grouping(numbers, self._encode(numbers, names, ALL))
        return self._groupings[names].rows

    def inherit(self, old: Table, order: NDArray[np.intp] | None, rewritten: NDArray[np.intp], suspects: Rows) -> None:
        """Takes over what the last table had worked out, but for the rows that differ.

        `order` has each row's place in that one, unless they are the same. The `rewritten` ones may hold other values
        outside the columns, and are the only ones that may be new. Only the cells of the `suspects` are compared.
        """
        if order is not None and not len(old.cells):
            return

        def carried(array: NDArray[Any], names: Iterable[str], make: Callable[[Any], NDArray[Any]]) -> NDArray[Any]:
            rows = self._differences(old, order, rewritten, suspects, names)
            if order is None and not len(rows):
                return array
            array = array.copy() if order is None else array.take(order, 0)
            array[rows] = make(rows)
            return frozen(array)

        # Only while the host goes on asking, since it takes Python for each row that changes.
        if old._records is not None and "fields" in vars(old):
            self._records = carried(old._records, self.places, lambda rows: boxed(list(self._fields(rows))))
        for name, column in old._columns.items():
            if column.dtype == object:
                self._columns[name] = carried(column, [name], partial(self._gather, name))
            elif order is None:
                part = suspects, self._span(name)
                if are_equal(self.cells[part], old.cells[part]):
                    self._columns[name] = column
        for names, known in old._groupings.items():
            # One that is mostly combinations of the past is dropped, and made anew if it is asked for.
            if len(known.numbers) <= 2 * len(self.cells) + 64:
                codes = carried(known.codes, names, partial(self._encode, known.numbers, names))
                self._groupings[names] = known if codes is known.codes else _Grouping(known.numbers, codes)

    def _differences(
        self,
        old: Table,
        order: NDArray[np.intp] | None,
        rewritten: NDArray[np.intp],
        suspects: Rows,
        names: Iterable[str],
    ) -> NDArray[np.intp]:
        differs = np.zeros(len(self.cells), np.bool_)
        differs[rewritten] = order is not None
        for name in names:
            at, kind = self.places[name]
            for cell in range(at, at + kind.width):
                differs[suspects] |= self.cells[suspects, cell] != old.cells[suspects if order is None else order, cell]
            for row in () if kind.width or order is not None else rewritten.tolist():
                differs[row] |= self.members.held[row][at] != old.members.held[row][at]
        return differs.nonzero()[0]

    def _span(self, name: str) -> slice:
        at, kind = self.places[name]
        return slice(at, at + kind.width)

    def _fields(self, rows: Rows) -> Iterator[Fields]:
        return map(partial(Fields, self.places), self.cells[rows].tolist(), self.members.held[rows].tolist())

    def _encode(self, numbers: dict[Key, int], names: tuple[str, ...], rows: Any) -> NDArray[np.intp]:
        keys = (tuple([_hashable(each[name]) for name in names]) for each in self._fields(rows))
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)

    def _check(self, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a field's name must be a string, got {name!r}")
        if name not in self.kind.fields:
            raise ValueError(f"{self.kind.name} has no field {quote(name)}{choose_from(name, self.kind.fields)}")

    def _gather(self, name: str, rows: Rows) -> NDArray[Any]:
        at, kind = self.places[name]
        if kind.width > 1:
            return self.cells[rows, self._span(name)].copy()
        if isinstance(kind, Whole):
            whole: NDArray[Any] = self.cells[rows, at].clip(-LARGEST_WHOLE, LARGEST_WHOLE).astype(np.int64)
            return whole
        if isinstance(kind, Number | Boolean):
            return self.cells[rows, at].astype(np.float64 if isinstance(kind, Number) else np.bool_)
        return boxed([each[name] for each in self._fields(rows)])
