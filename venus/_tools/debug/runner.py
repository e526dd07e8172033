"""Runs a game for the debugger: on to the next stop, or back to an earlier one."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from venus._tools.debug.breakpoints import Breakpoints
from venus._tools.debug.stop import Stop, position_of
from venus._tools.debug.tape import Position
from venus._tools.debug.timeline import Timeline
from venus._tools.replay.records import Frame
from venus._vm.wire import to_text

STEPS = {"stepIn": "in", "next": "over", "stepOut": "out"}
BACKWARD = ("stepBack", "reverseContinue")
# In seconds. Requests wait for the end of a turn unless it takes longer, since a stop inside it may not be found again.
_PATIENCE = 0.25
_NO_PAST = "there is no going back from here: it stops at the start, the last reload or the last changed variable"
_NO_PLACE = "there is no going back until the next frame: this one was paused in code that was not being watched"


class Program(Protocol):
    """What is being debugged, and where it is shown."""

    def turn(self, number: int) -> float | Callable[[], None] | None:
        """Feeds a frame's input and gives its seconds, or gives what a turn that is no frame does. None at the end."""

    def show(self, seconds: float | None) -> None:
        """After a turn. Given the seconds of a frame that was played again, it also lets them pass."""

    def idle(self) -> None:
        """Keeps the window alive. It must not use the world, which may be in the middle of a frame."""


class Editor(Protocol):
    def serve(self) -> None:
        """Answers the requests that are waiting."""

    def wait(self, stop: Stop, reason: str, breakpoints: list[int]) -> str:
        """Answers requests at a stop, and gives the command that ends it."""

    def say(self, text: str) -> None: ...

    def log(self, text: str) -> None: ...


@dataclass
class _GoBack(BaseException):
    command: str
    stop: Stop
    turn: int


class _Arrived(BaseException):
    pass


@dataclass
class _Search:
    """A replay that never stops, up to a position."""

    end: Position | None
    stops: list[tuple[Position, str]] = field(default_factory=list)
    """Where a run would have."""
    arrival: Stop | None = None


class Runner:
    def __init__(self, timeline: Timeline, breakpoints: Breakpoints, program: Program, editor: Editor) -> None:
        self._timeline, self._breakpoints, self._program, self._editor = timeline, breakpoints, program, editor
        self._reason = "step"
        """For the stop at the end of a step or at the goal."""
        self._is_pausing = False
        self._goal: Position | None = None
        self._search: _Search | None = None
        self._steps: list[Position] = []
        """Where each step since the last run began, so that a step back undoes it."""
        timeline.attach(_Requests(self._plan, self._reach, self._poll, timeline))

    def pause(self, reason: str = "pause") -> None:
        """At the next statement, or else after a whole turn that has none."""
        self._timeline.is_step, self._reason, self._is_pausing = True, reason, True

    def run(self) -> None:
        while True:
            try:
                if not self._advance():
                    return
            except _GoBack as back:
                self._go_back(back)

    def _advance(self) -> bool:
        timeline, goal = self._timeline, self._goal
        if not goal:
            self._editor.serve()
        timeline.prepare()
        is_repeat = timeline.is_recorded
        if not is_repeat:
            if (work := self._program.turn(timeline.turn)) is None:
                return False
            timeline.record(work)
        work_done = timeline.tape.turns[timeline.turn].work
        was_pausing = self._is_pausing
        if goal and goal.turn == timeline.turn:
            self._program.show(None)
        timeline.play(goal)
        if self._goal and self._goal.turn < timeline.turn:
            self._editor.say("the game went another way this time, so it stops at the next statement instead")
            self._goal = None
            self.pause("step")
        if self._goal:
            self._program.idle()
        else:
            self._program.show(work_done.dt if is_repeat and isinstance(work_done, Frame) else None)
        if was_pausing and self._is_pausing:
            self._stop(None, self._reason, is_in_script=False)
        return True

    def _plan(self, file: str, digest: bytes) -> object:
        statements = self._timeline.sources.statements(digest)
        return {
            "chunk": asdict(statements.chunk),
            "functions": {lines: vars(each) for lines, each in statements.functions.items()},
            "breakpoints": self._breakpoints.for_lua(self._timeline.inspector.project.path_of(file), statements),
        }

    def _poll(self) -> None:
        timeline = self._timeline
        if time.monotonic() - timeline.began < _PATIENCE:
            return
        if self._search or self._goal:
            self._program.idle()
            return
        was = self._breakpoints.version, self._breakpoints.stops_at_errors, timeline.is_step
        self._editor.serve()
        if was != (self._breakpoints.version, self._breakpoints.stops_at_errors, timeline.is_step) or self._is_pausing:
            timeline.follow()
            timeline.ask("control.catch_up")

    def _reach(self, news: dict[str, Any]) -> None:
        timeline, search, position = self._timeline, self._search, position_of(news["position"])
        hit = self._sort_out(news.get("hits", ()))
        error = news.get("error") if self._breakpoints.stops_at_errors else None
        reason = "breakpoint" if hit else None if error is None else "exception"
        reached = timeline.pass_marks(news["marks"], position) if "marks" in news else []
        if search:
            if search.end in reached:
                search.arrival = Stop(timeline, position, True, None)
                raise _Arrived
            if timeline.floor in reached:
                search.stops.clear()
            elif reason and position:
                search.stops.append((position, reason))
            return
        timeline.catch_up(reached)
        if self._goal:
            if self._goal in reached:
                self._goal = None
                self._stop(position, self._reason, hit, news.get("error"))
        elif reason or news.get("is_step"):
            self._stop(position, reason or self._reason, hit, error)

    def _sort_out(self, hits: list[dict[str, Any]]) -> list[int]:
        """Gives the ids of those that stop the game, and writes the others' messages."""
        stopping, is_seen = [], not (self._search or self._goal)
        for hit in hits:
            if "failure" in hit:
                if is_seen:
                    self._editor.say(f"the breakpoint's condition failed: {hit['failure']}")
                stopping.append(hit["id"])
            elif found := self._breakpoints.by_id.get(hit["id"]):
                if not found.asked.log_message:
                    stopping.append(found.id)
                elif is_seen and (found.is_fresh or not self._timeline.tape.is_past):
                    self._editor.log(hit["text"])
        return stopping

    def _stop(
        self,
        position: Position | None,
        reason: str,
        hit: list[int] | None = None,
        error: str | None = None,
        is_in_script: bool = True,
    ) -> None:
        timeline = self._timeline
        stop, timeline.is_step, self._is_pausing = Stop(timeline, position, is_in_script, error), False, False
        while True:
            command = self._editor.wait(stop, reason, hit or [])
            if stop.has_changed or command in ("continue", "reverseContinue"):
                self._steps.clear()
            if command not in BACKWARD:
                break
            # No replay could tell where the present begins again, so the rest of the turn would stay silent.
            is_lost = is_in_script and not (stop.position or timeline.tape.is_past or timeline.is_reloading)
            if not is_lost and self._has_a_past(stop):
                timeline.leave_present(stop.position)
                raise _GoBack(command, stop, timeline.turn)
            self._editor.say(_NO_PLACE if is_lost else _NO_PAST)
            reason, hit = "step", None
        timeline.also_watched = set()
        if command in STEPS:
            self._steps = [*self._steps, stop.position] if stop.position else []
            timeline.is_step, self._reason = True, "step"
        timeline.ask("control.resume", STEPS.get(command))
        if is_in_script:
            timeline.follow(is_total=True)

    def _has_a_past(self, stop: Stop) -> bool:
        timeline, here = self._timeline, stop.position
        if (earliest := timeline.earliest_turn) is None:
            return False
        if not here:
            return earliest < timeline.turn
        return not (timeline.floor and timeline.floor.turn == here.turn and timeline.floor.serial >= here.serial)

    def _go_back(self, back: _GoBack) -> None:
        timeline, here = self._timeline, back.stop.position
        for each in self._breakpoints.by_id.values():
            each.is_fresh = False
        timeline.also_watched = {each.file for each in back.stop.frames}
        if back.command == "reverseContinue":
            goal, self._reason = self._last_stop(here, back.turn) or (None, "entry")
        elif self._steps:
            goal, self._reason = self._steps.pop(), "step"
            if timeline.floor and goal.turn == timeline.floor.turn:  # Its serial is of an earlier playing.
                goal = Position(goal.turn, goal.file, goal.count, goal.offset, timeline.floor.serial)
        else:
            goal, self._reason = self._last_statement(back.stop, back.turn), "step"
        earliest, floor = timeline.earliest_turn or 0, timeline.floor
        if back.command == "stepBack" and goal and floor and (goal.turn, goal.serial) < (floor.turn, floor.serial):
            goal = None
        if not goal or goal.turn < earliest:
            goal = floor if floor and floor.turn == earliest else None
        timeline.rewind(goal.turn if goal else earliest)
        self._goal = goal
        if not goal:
            self.pause(self._reason)

    def _last_stop(self, here: Position | None, turn: int) -> tuple[Position, str] | None:
        """It goes through the stretches between snapshots, the latest first."""
        timeline, end = self._timeline, turn + 1 if here else turn
        while end > (earliest := timeline.earliest_turn or 0):
            first = timeline.snapshots.before(end - 1).turn
            stops = [each for each in self._replay(first, end, here, end).stops if each[0].turn >= earliest]
            if stops:
                return stops[-1]
            end = first
        return None

    def _last_statement(self, stop: Stop, turn: int) -> Position | None:
        """Unless it was seen, more and more of the turns before are played again and watched."""
        timeline, here, first, span = self._timeline, stop.position, turn + 1, 1
        earliest = timeline.earliest_turn or 0
        found, unseen = stop.before, stop.unseen if here else "all"
        while unseen and first > earliest:
            if unseen == "all":
                first = watched_from = max(turn - span, earliest)
                span *= 8
            else:
                first, watched_from = timeline.snapshots.before(first - 1).turn, turn
            if arrival := self._replay(first, turn + 1 if here else turn, here, watched_from).arrival:
                found, unseen = arrival.before, arrival.unseen
            else:
                found = position_of(timeline.ask("control.latest"))
                unseen = None if found else "all"
        return found

    def _replay(self, first: int, end: int, here: Position | None, watched_from: int) -> _Search:
        timeline = self._timeline
        timeline.rewind(first)
        search = self._search = _Search(here)
        try:
            while timeline.turn < end:
                self._program.idle()
                if timeline.turn <= watched_from:
                    # What is found will be gone back to, so a snapshot here may save playing all this again.
                    timeline.prepare(spacing=1 if timeline.turn == watched_from else None)
                timeline.play(here, is_total=timeline.turn >= watched_from)
        except _Arrived:
            pass
        finally:
            self._search = None
        return search


@dataclass
class _Requests:
    """What `lua/tools/debugger/` asks."""

    _plan: Callable[[str, bytes], object]
    _reach: Callable[[dict[str, Any]], None]
    _poll: Callable[[], None]
    _timeline: Timeline

    def debug_plan(self, file: bytes, digest: bytes) -> bytes:
        return self._timeline.inspector.encode(self._plan(to_text(file), digest))

    def debug_reach(self, news: bytes) -> None:
        self._reach(self._timeline.inspector.decode(news))

    def debug_poll(self) -> None:
        self._poll()
