"""Plays a game turn by turn, for the first time or again, and goes back to any turn that it has a snapshot before."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from venus._tools.debug.breakpoints import Breakpoints
from venus._tools.debug.snapshots import MOST_TAPE, Snapshots
from venus._tools.debug.sources import Sources
from venus._tools.debug.tape import Detour, Position, Tape
from venus._tools.replay.player import feed
from venus._tools.replay.records import Frame
from venus._vm.cpu_clock import start_timing
from venus._world.inspector import Inspector
from venus._world.world import World

_EPOCH, _TURN = 0, 1
_BETWEEN_POLLS = 0.01
"""In seconds. A headless frame may take no longer than looking for edits does."""


class Timeline:
    """Make it before the host has the world, so that it hears of all that the host adds."""

    def __init__(self, world: World, breakpoints: Breakpoints) -> None:
        self.world, self._breakpoints = world, breakpoints
        inspector = self.inspector = Inspector(world)
        self.tape, self.snapshots = Tape(lambda: inspector.host_changes), Snapshots(inspector)
        self.sources = Sources(lambda: self.tape.is_past)
        self.turn = 0
        """The one that is running, or else is next. The load is 0."""
        self.began = 0.0
        self.floor: Position | None = None
        """Where a variable was last changed."""
        self.frontier: Position | None = None
        """The furthest that the game has been, if that is in the middle of the tape's last turn."""
        self.is_step = False
        self.also_watched: set[str] = set()
        """Beside the files that have breakpoints, so that a replay sees what a waiting task did before."""
        self.is_reloading = False
        self._requests: object = None
        self._cells, self._epochs = (ctypes.c_int32 * 2)(), 0
        self._marks: list[Position] = []
        self._detours_made = 0
        # What Lua was last told, unless a stop has had it watch more since.
        self._followed: tuple[object, ...] | None = None
        self._version = -1
        self._wants_snapshot, self._pace, self._next_poll = True, 0.0, 0.0
        self._thread = threading.get_ident()
        world.subscribe("venus:reloaded", self._reloaded)
        inspector.project.files.intercept = self.sources.read
        inspector.route_outside(self.tape)

    def attach(self, requests: object) -> None:
        self._requests = requests
        self.inspector.route_outside(self.tape)
        self.inspector.follow(self)
        self.inspector.take_edits()
        self.enter(None)

    def leave(self) -> object:
        return self.ask("control.carried")

    def enter(self, carried: object) -> None:
        followed, self._followed = self._followed, None
        self.inspector.serve(self._requests)
        self.ask("control.connect", ctypes.addressof(self._cells), carried)
        if carried:
            self.follow(is_total=not followed or any(followed[-2:]))

    def ask(self, question: str, *arguments: object) -> Any:
        return self.inspector.ask(f"debugger.{question}", *arguments)

    def is_muted(self) -> bool:
        """A job that is still running prints for the first time."""
        return self.tape.is_past and threading.get_ident() == self._thread

    @property
    def is_recorded(self) -> bool:
        """Whether the next turn has been played before."""
        return self.turn in self.tape.turns

    @property
    def earliest_turn(self) -> int | None:
        """None if there is no going back from here."""
        first = self.snapshots.first_turn
        if first is None or self.is_reloading or self.tape.is_spoilt:
            return None
        return max(first, self.floor.turn if self.floor else 0)

    def follow(self, is_total: bool = False, marks: list[Position] | None = None) -> None:
        """Tells Lua what to watch. `marks` is None in the middle of a turn."""
        breakpoints = self._breakpoints
        wanted = breakpoints.version, breakpoints.stops_at_errors, self.is_step, is_total or bool(marks)
        if wanted == self._followed and not any(wanted[-2:]):
            return
        if self._version != breakpoints.version:
            self.ask("control.forget_breakpoints")
        self._version, self._followed = breakpoints.version, None if marks is None else wanted
        numbered = [asdict(each) | {"serial": None, "number": at} for at, each in enumerate(marks or ())]
        plan = {
            "paths": [*map(self.inspector.project.label, breakpoints.by_file), *self.also_watched],
            "errors": breakpoints.stops_at_errors,
            "is_total": is_total,
            "is_step": self.is_step,
            "marks": None if marks is None else numbered,
        }
        self.ask("control.follow", plan)

    def has_stopped(self) -> None:
        self._followed, self._next_poll = None, 0.0

    def prepare(self, spacing: float | None = None) -> None:
        """Before a turn's input is fed."""
        if not self.is_recorded:
            self._set_past(False)
            self.frontier = None
            if self.turn and time.monotonic() >= self._next_poll:
                self._take_edits()
            # No snapshot is taken while jobs are running, so the tape may have had no chance to shrink.
            if self.tape.is_spoilt or self.tape.size > MOST_TAPE:
                self._forget_the_past()
        snapshots = self.snapshots
        if self._wants_snapshot or (snapshots.is_due() if spacing is None else snapshots.is_due(spacing)):
            self.follow(marks=[])
            if snapshots.take(self.turn, self._breakpoints.hits):
                self._wants_snapshot = self.turn == 0
                snapshots.make_room(self.turn, self.tape.size)
                self.tape.drop_before(snapshots.first_turn or 0)

    def record(self, work: float | Callable[[], None]) -> None:
        """Adds the next turn: a frame of that many seconds, whose input has been fed, or else a function."""
        fed = self.tape.take_input()
        self.tape.add(self.turn, work if callable(work) else Frame(work, fed, self.world.screen_size))

    def play(self, goal: Position | None = None, is_total: bool = False) -> None:
        tape, turn, was_past = self.tape, self.tape.turns[self.turn], self.tape.is_past
        self._detours_made, self._marks = 0, []
        if was_past:
            others = [each for each in (goal, self.frontier) if each and each.turn == self.turn]
            self._marks = [*(each.position for each in turn.detours), *others]
        self.follow(is_total, self._marks)
        worked = start_timing()
        tape.begin(self.turn)
        try:
            self._open_epoch()
            if not isinstance(turn.work, Frame):
                turn.work()
            else:
                if was_past:
                    feed(self.world, turn.work)
                self.world.step(turn.work.dt)
        finally:
            self._cells[_EPOCH] = 0
            tape.end()
        # A turn that was watched in full is no guide to how long a replay of it takes.
        if self._followed and not self._followed[-1]:
            self._pace = worked()
        self.snapshots.played += self._pace
        self.turn += 1

    def pass_marks(self, numbers: list[int], position: Position | None) -> list[Position]:
        """Does again what the editor did at those marks, and gives them."""
        reached, detours = [self._marks[each] for each in numbers], self.tape.turns[self.turn].detours
        for number in sorted(numbers):
            if number == self._detours_made < len(detours) and self.tape.is_past:
                self._repeat(detours[number])
        if self.floor and self.floor in reached and position:
            self.floor = replace(self.floor, serial=position.serial)
        return reached

    def catch_up(self, reached: list[Position]) -> None:
        if self.frontier in reached:
            self._set_past(False)
            self.frontier = None

    def add_detour(self, detour: Detour) -> None:
        """It will be made in every replay. Later snapshots know nothing of it."""
        self.tape.turns[self.turn].detours.insert(self._detours_made, detour)
        self._detours_made += 1
        self.snapshots.drop_after(self.turn)

    def branch(self, position: Position | None) -> None:
        """A variable has been changed, so what lay ahead will not happen, and there is no going back past here."""
        if not self.is_reloading and self.turn in self.tape.turns:
            del self.tape.turns[self.turn].detours[self._detours_made :]
        self.tape.branch(self.turn if self._cells[_EPOCH] else self.turn - 1)
        self._set_past(False)
        self.snapshots.drop_after(self.turn)
        self.floor, self.frontier = position, None
        if not position:
            self.tape.is_spoilt = self._wants_snapshot = True

    def leave_present(self, position: Position | None) -> None:
        if not self.tape.is_past:
            self.frontier = position

    def rewind(self, turn: int) -> None:
        """To the last snapshot from which that turn can be reached."""
        snapshot = self.snapshots.before(turn)
        self._set_past(True)
        self.is_step = False
        self.inspector.rewind(snapshot.checkpoint)
        self.turn, self.snapshots.played, self._breakpoints.hits = snapshot.turn, 0, dict(snapshot.hits)

    def _set_past(self, is_past: bool) -> None:
        self.tape.is_past = is_past
        self.inspector.journal.divert = (lambda *_: None) if is_past else None

    def _open_epoch(self) -> None:
        self._epochs = self._epochs % 2**30 + 1
        self._cells[_EPOCH], self._cells[_TURN], self.began = self._epochs, self.turn, time.monotonic()

    def _repeat(self, detour: Detour) -> None:
        self._detours_made += 1
        self.ask("control.stop", True)
        with self.tape.detour(detour.answers, is_past=True):
            for question, arguments in detour.questions:
                self.ask(question, *arguments)
        self.ask("control.resume")

    def _take_edits(self) -> None:
        self.follow(marks=[])
        self.is_reloading, self._next_poll = True, time.monotonic() + _BETWEEN_POLLS
        try:
            self._open_epoch()
            self.inspector.take_edits()
        finally:
            self._cells[_EPOCH], self.is_reloading = 0, False

    def _reloaded(self, file: str) -> None:
        print(f"reloaded {file}", file=sys.stderr)
        self.sources.reloaded(self.inspector.project.path_of(file))
        self.tape.is_spoilt = self._wants_snapshot = True

    def _forget_the_past(self) -> None:
        self.snapshots.clear()
        self.tape.drop_before(self.turn)
        self.tape.is_spoilt, self.floor = False, None
