"""Finds what overlaps in a time that grows with the number of parts, though the pairs may grow with its square."""

import numpy as np
from numpy.typing import NDArray

from venus._features.physics.footprints import DENSITY, FACES, LAYER, MASK, MOVES, ROUND, SIZE, VOXEL, Flags, Footprints
from venus._scene.bulk import Rows, Slots

DENSE = 4
"""A clump of more parts than this is a heap, even if none of them moves."""
_MIX = np.uint64(0x9E3779B97F4A7C15)
# What a search may hold at once, and for each clump. In a solid block, each has 13 pairs.
_ROOM, _ROOM_EACH = 8000, 40
_COARSEST, _SHIFT = 8, 0.37
_LEFT, _RIGHT = np.array([[0], [0], [1], [1]]), np.array([[0], [1], [0], [1]])


class Clumps:
    """Parts of one role, owner and size that lie deep in one another are one clump, whose box holds them all."""

    def __init__(self, footprints: Footprints, centres: Rows, ways: Rows | None, owners: Slots) -> None:
        """`ways` has how far each is about to go, if that matters."""
        rolls, halves = footprints.rolls(), footprints.halves()
        rows, role = rolls.rows, rolls.role & ~ROUND
        layer, mask = rows[:, LAYER].astype(np.int64), rows[:, MASK].astype(np.int64)
        corners = np.hstack((centres - halves, -centres - halves))
        reaches = corners if ways is None else corners + np.minimum(np.hstack((ways, -ways)), 0)
        # Where too many overlap to be listed, fewer and larger clumps are made, which overstates the pairs.
        coarseness = np.zeros(len(role), np.int64)
        while True:
            exact, octaves = coarseness == 0, 1 + coarseness[:, None] // 2
            levels = np.floor(np.log2(np.where(exact[:, None], halves, halves.max(axis=1)[:, None])) / octaves)
            sides = np.exp2((levels + 1) * octaves - 1 + np.maximum(coarseness[:, None] - 1, 0))
            cells = np.floor(centres / sides + _SHIFT)
            self._group(_mixed(role, owners, coarseness, *levels.T, *cells.T, layer * exact, mask * exact))
            first = self._order[self._starts]
            self.role, self.owner = role[first], owners[first]
            self.reach: Rows = self._over(np.minimum, reaches)
            """The low corner of all that it sweeps, and the high one negated."""
            found = overlapping(
                self.reach, (self.role & MOVES > 0) | (self.count > DENSE), coarseness[first] < _COARSEST
            )
            if isinstance(found, tuple):
                break
            # So that no mod's heap has the game's pairs overstated.
            of_mods = found & (self.owner > 0)
            coarseness += (of_mods if of_mods.any() else found)[self.of]
        self.a, self.b = found
        """The pairs of clumps that overlap. Each is also paired with itself, unless it is still and small."""
        self.sweeps = ways is not None
        self.bounds: Rows = self._over(np.minimum, corners)
        self.layer, self.mask = self._over(np.bitwise_or, layer), self._over(np.bitwise_or, mask)
        self.size, self.faces, self.density = self._over(np.maximum, rows[:, [SIZE, FACES, DENSITY]]).T
        self.voxel = self._over(np.minimum, rows[:, VOXEL])
        bodies = footprints.bodies[rolls.indices]
        self.body = np.where(self._over(np.minimum, bodies) == self._over(np.maximum, bodies), bodies[first], -1)
        """That of all its parts, or else -1."""

    def _group(self, keys: NDArray[np.uint64]) -> None:
        self._order = order = np.argsort(keys, kind="stable")
        begins = np.concatenate(([True], keys[order[1:]] != keys[order[:-1]]))
        self._starts = begins.nonzero()[0]
        self.of, self.rank = np.empty_like(order), np.empty_like(order)
        """For each part, its clump and its place in that."""
        self.of[order] = begins.cumsum() - 1
        self.rank[order] = np.arange(len(order)) - self._starts[self.of[order]]
        self.count = np.bincount(self.of)

    def _over(self, how: np.ufunc, values: np.ndarray) -> np.ndarray:
        return how.reduceat(values[self._order], self._starts)


def overlapping(bounds: Rows, wanted: Flags, can_merge: Flags) -> tuple[Slots, Slots] | Flags:
    """The pairs of boxes that overlap and have a wanted one. If they are too many, which boxes had better merge.

    It descends a balanced tree against itself, a whole level at a time.
    """
    depth = (len(bounds) - 1).bit_length()
    spare = (1 << depth) - len(bounds)
    boxes, order = np.vstack((bounds, np.full((spare, 6), np.inf))), _tree_order(bounds, depth)
    levels = [(np.ascontiguousarray(boxes[order].T), np.concatenate((wanted, np.zeros(spare, np.bool_)))[order])]
    for _ in range(depth):
        boxes, marks = levels[-1]
        levels.append((np.minimum(boxes[:, ::2], boxes[:, 1::2]), marks[::2] | marks[1::2]))
    a = b = levels.pop()[1].nonzero()[0]
    for boxes, marks in reversed(levels):
        a, b = (2 * a + _LEFT).ravel(), (2 * b + _RIGHT).ravel()
        keep = (a <= b) & (marks[a] | marks[b])
        for axis in range(3):
            low, high = boxes[axis], -boxes[axis + 3]
            keep &= (low[a] <= high[b]) & (low[b] <= high[a])
        a, b = a[keep], b[keep]
        if len(a) > _ROOM + _ROOM_EACH * len(bounds):
            crowded = np.bincount(np.concatenate((a, b)), minlength=len(marks)) > 2 * _ROOM_EACH
            merge = crowded.repeat(len(order) // len(marks))[order.argsort()[: len(bounds)]] & can_merge
            if merge.any():
                return merge
    return order[a], order[b]


def _tree_order(bounds: Rows, depth: int) -> Slots:
    """Each level halves its nodes the way that they spread most, in place or in size. The spare leaves come last."""
    low, high = bounds[:, :3], -bounds[:, 3:]
    points = np.vstack((low.T + high.T, (high - low).max(axis=1)))
    points = np.hstack((points, np.full((4, (1 << depth) - len(bounds)), np.nan)))
    order = np.arange(1 << depth)
    for level in range(depth - 1):
        nodes = points.take(order, 1).reshape(4, 1 << level, -1)
        axes = np.nan_to_num(np.fmax.reduce(nodes, 2) - np.fmin.reduce(nodes, 2)).argmax(axis=0)
        along = nodes[axes, np.arange(1 << level)].argsort(axis=1, kind="stable")
        order = np.take_along_axis(order.reshape(along.shape), along, 1).ravel()
    return order


def _mixed(*columns: np.ndarray) -> NDArray[np.uint64]:
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        keys = (keys ^ (keys >> np.uint64(29)) ^ column.astype(np.int64).view(np.uint64)) * _MIX + _MIX
    return keys
