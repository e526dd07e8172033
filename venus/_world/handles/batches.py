"""Places or turns many objects at once, with no Python for each."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyglm import glm

from venus._base.errors import Refusal
from venus._scene import bulk, space
from venus._scene.store import Store
from venus._world.handles.home import Home
from venus._world.handles.objects import GameObject

_MOST_KEPT = 8
_LISTS, _QUATERNIONS = (list, tuple, glm.array), (glm.quat, glm.dquat)
_Indices = NDArray[np.intp]


class _Level(NamedTuple):
    """Objects of which none is above another."""

    rows: _Indices | slice
    """In the host's array."""
    slots: _Indices
    parents: _Indices
    """Each only once."""
    parent_of: _Indices
    """For each slot, an index of `parents`."""


class _Batch:
    """Where a list of handles leads. Finding that takes far longer than the writes, so it is kept."""

    def __init__(self, home: Home, objects: list[GameObject]) -> None:
        self.objects, self.store = objects[:], home.graph.store
        given = np.fromiter(_slots_of(home, objects), np.intp, len(objects))
        self._stale = [objects[row] for row in np.flatnonzero(given == 0)]
        # Of an object that is listed twice, the last row counts.
        every, last = np.arange(len(given)), np.full(len(self.store.parent), -1)
        last[given], last[0] = every, -1
        rows = every[last[given] == every]
        self.slots = given[rows]
        self._revisions = self.store.revision.take(self.slots)
        depths = sum((last[above] >= 0 for above in bulk.ancestors(self.store, self.slots)), 0 * rows)
        self.levels = []
        """An object's ancestors come first, since its place depends on theirs."""
        for depth in np.flatnonzero(np.bincount(depths)):
            slots = given[some := rows[depths == depth]]
            parents, parent_of = np.unique(self.store.parent[slots].astype(np.intp), return_inverse=True)
            self.levels.append(_Level(slice(None) if len(some) == len(given) else some, slots, parents, parent_of))

    def is_current(self, store: Store) -> bool:
        """An object's revision changes when it ends or gets another parent, and when one below it does."""
        return (
            store is self.store
            and np.array_equal(store.revision.take(self.slots), self._revisions)
            and not any(each._node for each in self._stale)
        )


class Batches:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._kept: list[_Batch] = []

    def set(self, column: str, objects: Iterable[GameObject], given: ArrayLike) -> None:
        """`column` is "position" or "rotation", and what is given is in the world's space."""
        home, batch = self._home, self._batch(objects if type(objects) is list else list(objects))
        store, is_position = batch.store, column == "position"
        values = _rows(given, len(batch.objects), 3 if is_position else 4, f"{column}s")
        values = values if is_position else _normalized(values)
        home.changes += 1
        if home.edit:
            with home.editor().history.transaction():
                for level in batch.levels:
                    for slot, row in zip(level.slots.tolist(), _local(store, level, values, is_position), strict=True):
                        with home.revising(home.graph.nodes[slot]):
                            getattr(store, column)[slot] = row
        else:
            cells = getattr(store, column)
            before = cells[batch.slots] if len(batch.levels) > 1 else None
            try:
                for level in batch.levels:
                    _put(cells, level.slots, _local(store, level, values, is_position))
            except Refusal:
                if before is not None:
                    cells[batch.slots] = before
                raise
        store.touch_all(batch.slots)

    def _batch(self, objects: list[GameObject]) -> _Batch:
        store = self._home.graph.store
        found = next((each for each in self._kept if each.objects == objects), None)
        batch = found if found and found.is_current(store) else _Batch(self._home, objects)
        self._kept = [batch, *(each for each in self._kept if each is not found and each.store is store)][:_MOST_KEPT]
        return batch


def _slots_of(home: Home, objects: list[GameObject]) -> list[int]:
    """0 for a stale handle. It is `GameObject._node` written out, to spare a call for each."""
    node_at, era = home.graph.nodes.get, home.eras.now
    return [
        (slot if (node := node_at(slot := each._slot)) and node.id == each._id else 0)
        if type(each) is GameObject and each._home is home and each._era == era
        else _slot_of(home, each)
        for each in objects
    ]


def _slot_of(home: Home, given: object) -> int:
    if not isinstance(given, GameObject):
        raise TypeError(f"objects must all be GameObjects, got {given!r}")
    if given._home is not home:
        raise Refusal(f"{given!r} belongs to another world")
    return node.slot if (node := given._node) else 0


def _rows(given: Any, count: int, width: int, name: str) -> bulk.Rows:
    if width == 4 and isinstance(given, _LISTS) and any(isinstance(each, _QUATERNIONS) for each in given):
        # NumPy would read them with w first.
        given = [space.xyzw(glm.dquat(each)) if isinstance(each, _QUATERNIONS) else each for each in given]
    array = np.asarray(given)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be an array of numbers, got one of {array.dtype}")
    if array.shape != (count, width) and (count or array.size):
        raise Refusal(f"{name} must have the shape ({count}, {width}), a row for each object, got {array.shape}")
    array = np.ascontiguousarray(array, np.float64).reshape(count, width)
    if not np.isfinite(array).all():
        raise Refusal(f"{name} must be finite, and row {np.isfinite(array).all(axis=1).argmin()} is not")
    return array


def _normalized(rotations: bulk.Rows) -> bulk.Rows:
    squares = np.einsum("ij,ij->i", rotations, rotations)
    if not ((squares > 1e-200) & (squares < 1e200)).all():
        if not (largest := np.abs(rotations).max(axis=1, keepdims=True)).all():
            raise Refusal(f"row {largest.argmin()} is a quaternion of zeros, which is no rotation")
        return _normalized(rotations / largest)
    unit: bulk.Rows = rotations / np.sqrt(squares)[:, None]
    return unit


def _local(store: Store, level: _Level, values: bulk.Rows, is_position: bool) -> bulk.Rows:
    rows = values[level.rows]
    if not level.parents.any():
        return rows
    if is_position:
        if not np.isfinite(local := bulk.to_local(store, level.parents, level.parent_of, rows)).all():
            raise Refusal("a position would not be finite in its parent's space")
        return local
    local, is_skewed = bulk.to_local_rotations(store, level.parents, level.parent_of, rows)
    for row in np.flatnonzero(is_skewed[level.parent_of]):
        x, y, z, w = rows[row]
        parent = level.parents.item(level.parent_of[row])
        local[row] = space.xyzw(space.to_local_rotation(store, parent, glm.dquat(w, x, y, z)))
    return local


def _put(cells: bulk.Rows, slots: _Indices, rows: bulk.Rows) -> None:
    """As `cells[slots] = rows`, and several times as fast, since each row is copied as one item."""
    whole = np.dtype((np.void, cells.strides[0]))
    cells.view(whole).ravel()[slots] = np.ascontiguousarray(rows).view(whole).ravel()
