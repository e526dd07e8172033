"""The states that a step back starts from."""

from bisect import bisect_right
from typing import NamedTuple

from venus._base.errors import Refusal
from venus._base.files import MB
from venus._vm.cpu_clock import start_timing
from venus._world.inspector import Checkpoint, Inspector

# In bytes.
MOST_SNAPSHOTS, MOST_TAPE = 128 * MB, 128 * MB
# Frames run for this many times as long as a snapshot takes before the next, which bounds both what snapshots cost
# and how much a step back has to play again.
_SPACING, _SHORTEST_GAP = 2.5, 0.02


class Snapshot(NamedTuple):
    turn: int
    """The one that comes next."""
    checkpoint: Checkpoint
    hits: dict[int, int]


class Snapshots:
    def __init__(self, inspector: Inspector) -> None:
        self._inspector = inspector
        self._all: list[Snapshot] = []
        self._cost = 0.0
        self.played = 0.0
        """In seconds, since the one that was last taken or gone back to."""

    @property
    def size(self) -> int:
        return sum(len(each.checkpoint.save) for each in self._all)

    @property
    def first_turn(self) -> int | None:
        return self._all[0].turn if self._all else None

    def is_due(self, spacing: float = _SPACING) -> bool:
        return self.played >= max(spacing * self._cost, _SHORTEST_GAP)

    def before(self, turn: int) -> Snapshot:
        """The last one from which that turn can be reached."""
        return self._all[self._count_up_to(turn) - 1]

    def take(self, turn: int, hits: dict[int, int]) -> bool:
        """False if the game is in no state for one."""
        at, worked = self._count_up_to(turn), start_timing()
        if not (at and self._all[at - 1].turn == turn):
            try:
                checkpoint = self._inspector.checkpoint()
            except Refusal:
                self.played = 0
                return False
            if not checkpoint:
                return False
            self._all.insert(at, Snapshot(turn, checkpoint, dict(hits)))
            self._cost = worked()
        self.played = 0
        return True

    def drop_after(self, turn: int) -> None:
        del self._all[self._count_up_to(turn) :]

    def clear(self) -> None:
        self._all.clear()

    def make_room(self, turn: int, tape: int) -> None:
        """They thin out with their distance from `turn`. If the tape takes most of the room, the oldest goes."""
        if tape > 0.75 * MOST_TAPE and len(self._all) > 1:
            del self._all[0]
        while len(self._all) > 1 and self.size > MOST_SNAPSHOTS:
            gaps = [
                ((after.turn - before.turn) / (abs(turn - own.turn) + 1), at)
                for at, (before, own, after) in enumerate(zip(self._all, self._all[1:], self._all[2:], strict=False), 1)
            ]
            del self._all[min(gaps)[1] if gaps else 0]

    def _count_up_to(self, turn: int) -> int:
        return bisect_right(self._all, turn, key=lambda each: each.turn)
