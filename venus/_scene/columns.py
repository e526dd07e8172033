"""The values of components. Numbers, booleans, vectors and colors lie in columns that Lua shares."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from venus._base.errors import Place
from venus._scene.component_type import ComponentType, Packed
from venus._scene.fields import Asset, Field, PlacedText
from venus._scene.node import Node

_DOUBLE = np.dtype(np.float64).str
SLOT = 0
"""The first cell of a row has its object's."""


class _Shared(ctypes.Structure):
    """As `lua/api/accessors.lua` maps it."""

    _fields_ = (("cells", ctypes.c_void_p), ("stamps", ctypes.c_void_p), ("latest", ctypes.c_double))


class _View:
    def __init__(self, interface: dict[str, Any], owner: object) -> None:
        self.__array_interface__, self._owner = interface, owner


class Component(Mapping[str, Any]):
    """One object's component. Read its fields by name, and change them with `Graph.set_field`."""

    __slots__ = ("cells", "columns", "held", "kind", "node", "place", "row", "start")
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, columns: Columns, node: Node, row: int, objects: list[Any], place: Place | None = None) -> None:
        self.columns, self.kind, self.node = columns, columns.kind, node
        self.place = place
        """Of its object in a file, or of the script's line that attached it. A save does not keep it."""
        self.row = row
        """0 once it has been removed. Its fields can still be read."""
        self.cells, self.start, self.held = columns.cells, row * columns.stride, objects
        """`held` has the values that lie in no column."""

    def __getitem__(self, name: str) -> Any:
        at, kind = self.columns.places[name]
        return kind.unpack(self.cells, self.start + at) if kind.width else self.held[at]

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns.places)

    def __len__(self) -> int:
        return len(self.columns.places)

    def __bool__(self) -> bool:
        return True

    def snapshot(self) -> dict[str, Any]:
        cells, start, objects = self.cells, self.start, self.held
        return {
            name: kind.unpack(cells, start + at) if kind.width else objects[at]
            for name, (at, kind) in self.columns.places.items()
        }

    def put(self, name: str, value: Any) -> None:
        """With no stamp, and no word to its feature: for that feature's own `fetch`."""
        at, kind = self.columns.places[name]
        if kind.width:
            kind.pack(self.cells, self.start + at, value)
        else:
            self.held[at] = value


class Columns:
    """A row of doubles for each component of one type. Row 0 is that of every stale handle.

    Whoever changes a field copies the store's epoch to its row's stamp, as for a transform.
    """

    def __init__(self, kind: ComponentType, first_field: int = 0) -> None:
        self.kind, self._first_field = kind, first_field
        self.places, self.stride = kind.places, sum(kind.widths.values())
        self.cells = array("d", bytes(8 * self.stride))
        self.components: list[Component | None] = [None]
        """By row."""
        self._free: list[int] = []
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
            "warns": kind.warns,
            "row": "".join(f"double {name}{f'[{width}]' * (width > 1)};" for name, width in kind.widths.items()),
            "address": ctypes.addressof(self._shared),
            "stride": self.stride,
            "first_field": self._first_field,
            "fields": [each.for_lua() | self._column_for_lua(each) for each in kind.declared],
        }

    def add(self, node: Node, packed: Packed, place: Place | None = None) -> Component:
        cells, stride = self.cells, self.stride
        if self._free:
            row = self._free.pop()
            cells[row * stride : (row + 1) * stride] = packed.cells
        else:
            row = len(self.components)
            self.components.append(None)
            cells += packed.cells
            self._stamps.append(0)
            self._shared.cells, self._shared.stamps = cells.buffer_info()[0], self._stamps.buffer_info()[0]
        cells[row * stride + SLOT] = node.slot
        component = self.components[row] = Component(self, node, row, packed.held[:], place)
        for name in self.edited_in_place:
            component.put(name, self.places[name][1].copy(component[name]))
        return component

    def remove(self, component: Component) -> None:
        start, row = component.start, component.row
        component.cells, component.start, component.row = self.cells[start : start + self.stride], 0, 0
        self.cells[start + SLOT] = self._stamps[row] = 0
        self.components[row] = None
        self._free.append(row)

    def stamp(self, component: Component, epoch: float) -> None:
        if component.row:
            self._stamps[component.row] = self._shared.latest = epoch

    def is_stamped_since(self, epoch: float) -> bool:
        return bool(self._shared.latest >= epoch)

    def stamp_of(self, row: int) -> float:
        return float(self._stamps[row])

    def are_stamped_since(self, epoch: float) -> NDArray[np.bool_]:
        """For each row, whether a field has been set."""
        return np.frombuffer(self._stamps[:]) >= epoch

    def stamped_since(self, epoch: float) -> NDArray[np.intp]:
        return self.are_stamped_since(epoch).nonzero()[0]

    def table(self) -> NDArray[np.float64]:
        """A view of the rows, good until a component is added. One that a traceback keeps must not prevent that."""
        shape, data = (len(self.components), self.stride), (self.cells.buffer_info()[0], False)
        return np.asarray(_View({"shape": shape, "data": data, "typestr": _DOUBLE, "version": 3}, self.cells))

    def _column_for_lua(self, field: Field) -> dict[str, Any]:
        column = field.type.column_for_lua()
        is_verified = self.kind.validate and (not field.type.width or field.type.lua_types == ("boolean",))
        flags = {
            "is_verified": bool(is_verified or field.vetted),
            "is_name": isinstance(field.type, PlacedText | Asset),
        }
        return {"at": self.places[field.name][0], **column, **flags}
