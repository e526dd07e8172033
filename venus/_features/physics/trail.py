"""Where the last fixed step took each body from and to, so that it can be drawn between the two."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from venus._base.clock import FIXED_RATE
from venus._features.physics.components import FASTEST, PHYSICAL_MARK
from venus._scene import bulk
from venus._scene.bulk import Rows, Slots
from venus._scene.store import Store

# A kinematic body that goes further than this in a step has jumped.
_LONGEST_SWEEP = FASTEST / FIXED_RATE
# A body that is put right is drawn off by this share of what it was in the step before, between these many metres.
_EASE, _LEAST_EASED, _MOST_EASED = 0.8, 1e-3, 2.0


class Poses(NamedTuple):
    """Local ones."""

    slots: Slots
    position: Rows
    rotation: Rows

    def only(self, rows: NDArray[np.bool_] | Slots) -> "Poses":
        return Poses(self.slots[rows], self.position[rows], self.rotation[rows])


NO_POSES = Poses(np.empty(0, np.intp), np.empty((0, 3)), np.empty((0, 4)))


class Trail:
    """A step only copies the rows that it writes. All other work waits until a host asks for a blend."""

    def __init__(self, store: Store) -> None:
        self.steps = 0
        self.follows_scripts = False
        self._store = store
        self._pending: list[Poses] = []
        self._starts: list[Poses] = []
        self._ends: list[Poses] = []
        self._offsets: dict[int, Rows] = {}
        self._mixed: tuple[float, Poses, Poses] | None = None
        self._early, self._early_parents = NO_POSES, np.empty(0, np.int32)

    def clear(self) -> None:
        """Its slots are to go to other objects."""
        self._pending, self._starts, self._ends, self._mixed = [], [], [], None
        self._early, self._early_parents = NO_POSES, np.empty(0, np.int32)
        self._offsets.clear()
        self.steps += 1

    def before_scripts(self) -> None:
        """Called at the start of a step, it lets what `FixedUpdate` does count as part of that step."""
        self.follows_scripts = True
        self._early = self._now(self._store.marks[PHYSICAL_MARK].nonzero()[0])
        self._early_parents = self._store.parent[self._early.slots]

    def note_scripted(self, swept: list[int], characters: list[int]) -> None:
        """A script's move is a teleport, except that it sweeps a kinematic body and turns a character in place."""
        if swept or characters:
            early, store = self._early, self._store
            longest = np.full(len(store.parent), -1.0)
            longest[characters], longest[swept] = 0, _LONGEST_SWEEP
            with np.errstate(all="ignore"):
                smooth = np.linalg.norm(store.position[early.slots] - early.position, axis=1) <= longest[early.slots]
            self._pending.insert(0, early.only(smooth & (store.parent[early.slots] == self._early_parents)))

    def move(self, slots: Slots, position: Rows, rotation: Rows) -> None:
        """Set world poses, as the step's own doing."""
        self._pending.append(self._now(slots))
        bulk.set_world_poses(self._store, slots, position, rotation)

    def ease(self, slot: int, jump: Rows) -> None:
        """Has a body that was moved by `jump` between steps be drawn as if it went there over the next few."""
        offset = self._offsets.pop(slot, 0) - jump
        if math.hypot(*offset) <= _MOST_EASED:
            now = self._now(np.array([slot]))
            self._starts, self._ends, self._mixed = [now, *self._starts], [now, *self._ends], None
            self._offsets[slot] = offset
            self.steps += 1

    def end_step(self) -> None:
        if self._offsets:
            physical, offsets = self._store.marks[PHYSICAL_MARK], self._offsets.items()
            self._offsets = {
                slot: each * _EASE for slot, each in offsets if physical[slot] and math.hypot(*each) > _LEAST_EASED
            }
            self._pending.append(self._now(np.fromiter(self._offsets, np.intp)))
        if self._pending or self._starts:
            self._starts, self._pending = self._pending, []
            self._ends = [self._now(each.slots) for each in self._starts]
            self._mixed = None
            self.steps += 1

    def blend(self, share: float) -> Poses:
        """A position or a rotation that was set since the step is left as it was set."""
        if not self._starts:
            return NO_POSES
        if self._mixed is None or self._mixed[0] != share:
            self._mixed = share, *self._mix(share)
        _, end, between = self._mixed
        now = self._now(end.slots)
        # A slot that is no longer physical has gone to another object.
        same = self._store.marks[PHYSICAL_MARK][now.slots, None]
        placed = same & (now.position == end.position).all(axis=1, keepdims=True)
        turned = same & (now.rotation == end.rotation).all(axis=1, keepdims=True)
        return Poses(
            now.slots,
            np.where(placed, between.position, now.position),
            np.where(turned, between.rotation, now.rotation),
        )

    def _mix(self, share: float) -> tuple[Poses, Poses]:
        """The poses at the end of the step, and part of the way through it."""
        start, end = (Poses(*map(np.concatenate, zip(*each, strict=True))) for each in (self._starts, self._ends))
        _, earliest = np.unique(start.slots, return_index=True)
        start, end = start.only(earliest), end.only(earliest)
        position = start.position + (end.position - start.position) * share
        for slot, offset in self._offsets.items():
            position[end.slots == slot] += offset
        return end, Poses(end.slots, position, _slerp(start.rotation, end.rotation, share))

    def _now(self, slots: Slots) -> Poses:
        return Poses(slots, self._store.position.take(slots, 0), self._store.rotation.take(slots, 0))


def _slerp(start: Rows, end: Rows, share: float) -> Rows:
    cosine = np.einsum("ij,ij->i", start, end)[:, None]
    turns, rest = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi, 1 - share
    # By sinc, which has no trouble with an angle of 0.
    mixed = start * (rest * np.sinc(rest * turns)) + end * np.copysign(share * np.sinc(share * turns), cosine)
    unit: Rows = mixed / np.sqrt(np.einsum("ij,ij->i", mixed, mixed))[:, None]
    return unit
