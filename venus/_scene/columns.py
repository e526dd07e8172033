"""The values of components. Numbers, booleans, vectors and colors lie in columns that Lua shares."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from venus._scene.component_type import ComponentType
from venus._scene.fields import Field, FieldType
from venus._scene.node import Node

# The cells of a row that come before its fields.
_SLOT, _FIELDS = range(2)


class _Shared(ctypes.Structure):
    """As `lua/api/accessors.lua` maps it."""

    _fields_ = (("cells", ctypes.c_void_p), ("stamps", ctypes.c_void_p), ("latest", ctypes.c_double))


class Component(Mapping[str, Any]):
    """One object's component. Read its fields by name, and change them with `Graph.set_field`."""

    __slots__ = ("_cells", "_objects", "_start", "columns", "kind", "node", "row")
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, columns: Columns, node: Node, row: int, objects: list[Any]) -> None:
        self.columns, self.kind, self.node = columns, columns.kind, node
        self.row = row
        """0 once it has been removed. Its fields can still be read."""
        self._cells, self._start, self._objects = columns.cells, row * columns.stride, objects

    def __getitem__(self, name: str) -> Any:
        at, kind = self.columns.places[name]
        return kind.unpack(self._cells, self._start + at) if kind.width else self._objects[at]

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns.places)

    def __len__(self) -> int:
        return len(self.columns.places)

    def __bool__(self) -> bool:
        return True

    def snapshot(self) -> dict[str, Any]:
        cells, start, objects = self._cells, self._start, self._objects
        return {
            name: kind.unpack(cells, start + at) if kind.width else objects[at]
            for name, (at, kind) in self.columns.places.items()
        }

    def holdings(self) -> list[Any]:
        """The values that lie in no column."""
        return self._objects

    def put(self, name: str, value: Any) -> None:
        """With no stamp, and no word to its feature: for that feature's own `fetch`."""
        at, kind = self.columns.places[name]
        if kind.width:
            kind.pack(self._cells, self._start + at, value)
        else:
            self._objects[at] = value


class Columns:
    """A row of doubles for each component of one type. Row 0 is that of every stale handle.

    Whoever changes a field copies the store's epoch to its row's stamp, as for a transform.
    """

    def __init__(self, kind: ComponentType) -> None:
        self.kind = kind
        self.places: dict[str, tuple[int, FieldType]] = {}
        """Where each field lies: in the row, or among the values that lie in no column."""
        self.stride, self._objects = _FIELDS, list[Any]()
        for field in kind.declared:
            self.places[field.name] = self.stride if field.type.width else len(self._objects), field.type
            self.stride += field.type.width
            self._objects += [] if field.type.width else [field.default]
        self.cells = array("d", bytes(8 * self.stride))
        self.components: list[Component | None] = [None]
        """By row."""
        self._defaults, self._free = self.cells[:], list[int]()
        for name, (at, field_type) in self.places.items():
            if field_type.width:
                field_type.pack(self._defaults, at, kind.defaults[name])
        self.edited_in_place = [each.name for each in kind.declared if each.type.copy(each.default) is not each.default]
        """The fields of which each component needs a copy of its own."""
        # Apart from the rows, so that finding the changed ones reads little memory.
        self._stamps = array("d", [0])
        self._shared = _Shared(self.cells.buffer_info()[0], self._stamps.buffer_info()[0])

    def for_lua(self) -> dict[str, Any]:
        """What `lua/api/component.lua` makes a class from."""
        kind = self.kind
        return {
            "type": kind.name,
            "class": kind.lua_class,
            "ui": kind.ui,
            "repeatable": kind.repeatable,
            "direct": kind.direct,
            "address": ctypes.addressof(self._shared),
            "stride": self.stride,
            "fields": [each.for_lua() | ({} if each.fetched else self._column_for_lua(each)) for each in kind.declared],
        }

    def add(self, node: Node, values: Mapping[str, Any]) -> Component:
        cells = self.cells
        if self._free:
            row = self._free.pop()
            cells[row * self.stride : (row + 1) * self.stride] = self._defaults
        else:
            row = len(self.components)
            self.components.append(None)
            cells += self._defaults
            self._stamps.append(0)
            self._shared.cells, self._shared.stamps = cells.buffer_info()[0], self._stamps.buffer_info()[0]
        cells[row * self.stride + _SLOT] = node.slot
        component = self.components[row] = Component(self, node, row, self._objects.copy())
        for name, value in values.items():
            component.put(name, value)
        for name in self.edited_in_place:
            component.put(name, self.places[name][1].copy(component[name]))
        return component

    def remove(self, component: Component) -> None:
        start, row = component._start, component.row
        component._cells, component._start, component.row = self.cells[start : start + self.stride], 0, 0
        self.cells[start + _SLOT] = self._stamps[row] = 0
        self.components[row] = None
        self._free.append(row)

    def stamp(self, component: Component, epoch: float) -> None:
        if component.row:
            self._stamps[component.row] = self._shared.latest = epoch

    def stamped_since(self, epoch: float) -> list[int]:
        """The slots of the objects on which a field has been set."""
        if self._shared.latest < epoch:
            return []
        (rows,) = (np.frombuffer(self._stamps) >= epoch).nonzero()
        slots: list[int] = np.frombuffer(self.cells)[_SLOT :: self.stride][rows].astype(np.intp).tolist()
        return slots

    def _column_for_lua(self, field: Field) -> dict[str, Any]:
        return {"at": self.places[field.name][0], **field.type.column_for_lua()}
