"""Accessors as arrays, whatever they hold: vertices, indices, joints, matrices or keyframes."""

import math

import numpy as np

from venus._models.gltf.container import Container
from venus._models.gltf.schema import Accessor, item
from venus._models.surfaces import Array

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_SHAPES = {
    "SCALAR": (),
    "VEC2": (2,),
    "VEC3": (3,),
    "VEC4": (4,),
    "MAT2": (2, 2),
    "MAT3": (3, 3),
    "MAT4": (4, 4),
}
_MOST_NUMBERS = 100_000_000
"""An accessor with no data, or one of many on the same data, takes memory that the file's size does not bound."""


class Accessors:
    def __init__(self, container: Container) -> None:
        self.container, self._numbers = container, 0
        self._arrays: dict[int, Array] = {}

    def read(self, index: int, *types: str) -> Array:
        """Its elements, which have to be of one of those types. The array is shared, and so is not to be written.

        Normalized integers come as floats, and a matrix is indexed by row and then by column.
        """
        accessor = self.declared(index, *types)
        if index not in self._arrays:
            self._numbers += accessor.count * int(np.prod(_SHAPES[accessor.type]))
            if self._numbers > _MOST_NUMBERS:
                raise ValueError(f"its accessors hold more than {_MOST_NUMBERS:,} numbers")
            try:
                self._arrays[index] = scaled(self._stored(accessor), accessor)
            except ValueError as error:
                raise ValueError(f"accessor {index}: {error}") from None
        return self._arrays[index]

    def size(self) -> int:
        """In bytes, if all are read that may be."""
        numbers = sum(each.count * math.prod(_SHAPES[each.type]) for each in self.container.document.accessors)
        return 4 * min(numbers, _MOST_NUMBERS)

    def declared(self, index: int, *types: str) -> Accessor:
        accessor = item(self.container.document.accessors, index, "accessor")
        if accessor.type not in types:
            raise ValueError(f"accessor {index} is a {accessor.type}, where a {' or '.join(types)} is needed")
        return accessor

    def _stored(self, accessor: Accessor) -> Array:
        kind, shape = _COMPONENTS[accessor.component_type], _SHAPES[accessor.type]
        if accessor.buffer_view is None:
            values = np.zeros((accessor.count, *shape), kind)
        else:
            values = self._elements(accessor.buffer_view, accessor.byte_offset, accessor.count, kind, shape)
        if sparse := accessor.sparse:
            where, what = sparse.indices, sparse.values
            rows = self._elements(where.buffer_view, where.byte_offset, sparse.count, _COMPONENTS[where.component_type])
            if (rows >= accessor.count).any():
                raise ValueError("a sparse index is past its end")
            values = values.copy()
            values[rows] = self._elements(what.buffer_view, what.byte_offset, sparse.count, kind, shape)
        return values

    def _elements(self, view: int, offset: int, count: int, kind: str, shape: tuple[int, ...] = ()) -> Array:
        data, width = self.container.view(view), np.dtype(kind).itemsize
        steps: tuple[int, ...] = (width,) * len(shape)
        size = width * (shape[0] if shape else 1)
        if len(shape) == 2:
            # A matrix is stored by columns, each padded to four bytes.
            column = -(-size // 4) * 4
            steps, size = (width, column), column * shape[1]
        stride = self.container.document.buffer_views[view].byte_stride or size
        if stride < size:
            raise ValueError(f"its elements overlap in buffer view {view}")
        try:
            return np.ndarray((count, *shape), kind, data, offset, (stride, *steps))
        except (TypeError, ValueError, OverflowError):
            raise ValueError(f"it runs past the end of buffer view {view}") from None


def scaled(values: Array, accessor: Accessor) -> Array:
    """The numbers that stored values stand for."""
    if not accessor.normalized or values.dtype.kind == "f":
        return values
    return np.asarray(np.maximum(values.astype("f4") / np.iinfo(values.dtype).max, -1))
