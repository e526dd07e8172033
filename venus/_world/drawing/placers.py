"""Keeps a query's matrices current, working out only the rows that have moved."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from venus._base.clock import Clock
from venus._features.physics.trail import NO_POSES, Trail
from venus._features.ui.boxes import AT
from venus._features.ui.layout import Layout
from venus._scene.bulk import Rows, Slots
from venus._scene.store import Store
from venus._world.drawing.matrices import at_or_below, world_matrices
from venus._world.drawing.table import Table, frozen


class Placer(ABC):
    """An array that it has handed out is never written again."""

    def __init__(self) -> None:
        self._ids = np.empty(0, np.intp)
        self._matrices: Rows = frozen(np.empty((0, 4, 4)))

    def matrices(self, table: Table) -> Rows:
        ids, slots = table.members.ids, table.members.slots
        known, old, self._ids = self._ids, self._matrices, ids
        stale = self._take_moved(slots)
        if known is ids and (stale is None or not stale.any()):
            return old
        if stale is None:
            stale = np.zeros(len(ids), np.bool_)
        if not len(known) or stale.all():
            new = self._work_out(slots)
        else:
            if known is ids:
                new = old.copy()
            else:
                rows = np.minimum(known.searchsorted(ids), len(known) - 1)
                new = old.take(rows, 0)
                stale |= known.take(rows) != ids
            if len(rows := stale.nonzero()[0]):
                new[rows] = self._work_out(slots.take(rows))
        self._matrices = frozen(new)
        return new

    @abstractmethod
    def _take_moved(self, slots: Slots) -> NDArray[np.bool_] | None:
        """Which of them have moved since the last call. None if nothing has."""

    @abstractmethod
    def _work_out(self, slots: Slots) -> Rows: ...


class ScenePlacer(Placer):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store, self._seen = store, store.advance()
        self._blended = NO_POSES

    def _take_moved(self, slots: Slots) -> NDArray[np.bool_] | None:
        moved = self._take_marks()
        return at_or_below(self._store, slots, moved) if moved.any() else None

    def _take_marks(self) -> NDArray[np.bool_]:
        moved = self._store.stamp >= self._seen
        moved[0] = False
        self._seen = self._store.advance()
        return moved

    def _work_out(self, slots: Slots) -> Rows:
        return world_matrices(self._store, slots, self._blended)


class BlendingPlacer(ScenePlacer):
    def __init__(self, store: Store, clock: Clock, trail: Trail) -> None:
        super().__init__(store)
        self._clock, self._trail = clock, trail
        self._moment = (-1, 0.0)
        clock.on_step = trail.before_scripts

    def matrices(self, table: Table) -> Rows:
        # A new object may have the slot of one that was blended, and does not count as having moved.
        if table.members.ids is not self._ids:
            self._moment = (-1, 0.0)
        return super().matrices(table)

    def _take_marks(self) -> NDArray[np.bool_]:
        moved, moment = super()._take_marks(), (self._trail.steps, self._clock.step_share)
        if moment != self._moment or moved.any():
            before, self._blended = self._blended, self._trail.blend(moment[1])
            if moment != self._moment:
                moved[before.slots] = moved[self._blended.slots] = True
            self._moment = moment
        return moved


class UIPlacer(Placer):
    def __init__(self, store: Store, layout: Layout) -> None:
        super().__init__()
        self._store, self._layout, self._seen = store, layout, store.advance()

    def _take_moved(self, slots: Slots) -> NDArray[np.bool_] | None:
        self._layout.lay_out()
        if not self._layout.boxes.is_stamped_since(self._seen):
            return None
        rows, self._seen = self._layout.boxes.stamped_since(self._seen), self._store.advance()
        return np.isin(self._store.box[slots], rows)

    def _work_out(self, slots: Slots) -> Rows:
        table, rows = self._layout.boxes.table(), self._store.box[slots]
        rects = table[rows, AT["rect"] : AT["rect"] + 4]
        rects[:, 2:] *= 1 - table[rows, AT["is_hidden"], None]
        matrices = np.tile(np.eye(4), (len(slots), 1, 1))
        matrices[:, (0, 1, 0, 1), (3, 3, 0, 1)] = rects
        if len(turned := table[rows, AT["is_turned"]].nonzero()[0]):
            angles = np.radians(table[rows[turned], AT["total_rotation"]])
            bounds, cos, sin = table[rows[turned], AT["bounds"] : AT["bounds"] + 4], np.cos(angles), np.sin(angles)
            axes = np.stack([cos, -sin, sin, cos], 1).reshape(-1, 2, 2) * rects[turned, None, 2:]
            matrices[turned, :2, :2] = axes
            matrices[turned, :2, 3] = bounds[:, :2] + (bounds[:, 2:] - axes.sum(axis=2)) / 2
        matrices[:, :2] *= self._layout.zoom
        return matrices
