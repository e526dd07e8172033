"""Each pointer's state, and the callbacks that a frame's changes to it call for."""

import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from msgspec import Struct, field

from venus._scene.node import Node

MOUSE = "mouse"

Point = tuple[float, float]
# A gesture such as "Down", and the object that gets it.
Event = tuple[str, Node]


class Change(NamedTuple):
    at: Point | None = None
    delta: Point | None = None
    down: bool | None = None

    def shrunk(self, zoom: float) -> "Change":
        at, delta = (each and (_finite(each[0] / zoom), _finite(each[1] / zoom)) for each in (self.at, self.delta))
        return Change(at, delta, self.down)


class _Stop(NamedTuple):
    """A place on a pointer's way through a frame."""

    at: Point | None
    moved: bool
    toggles: bool


class Picker(Protocol):
    @property
    def zoom(self) -> float:
        """Pixels of the window, as pointers are fed, for each unit that scripts see."""

    def target_at(self, point: Point) -> Node | None: ...

    def receiver_for(self, target: Node | None) -> Node | None: ...


class Pointer(Struct):
    at: Point | None = None
    down: bool = False
    delta: Point = (0, 0)
    """In this frame."""
    step_delta: Point = (0, 0)
    unstepped: Point = (0, 0)
    """The movement that no fixed step has seen yet."""
    target: Node | None = None
    hovered: Node | None = None
    """The object that has had Enter."""
    pressed: Node | None = None
    changes: list[Change] = field(default_factory=list)

    def travel(self, zoom: float) -> list[_Stop]:
        """Apply a frame's moves. They count as one up to each press or release, which happens where it then was."""
        changes, self.changes, self.delta = self.changes, [], (0, 0)
        stops, moved, down = [], False, self.down
        for change in changes:
            moved = self._move(change if zoom == 1 else change.shrunk(zoom)) or moved
            if change.down not in (None, down):
                stops.append(_Stop(self.at, moved, toggles=True))
                moved, down = False, not down
        if moved or not stops:
            stops.append(_Stop(self.at, moved, toggles=False))
        return stops

    def aim(self, picker: Picker) -> None:
        self.target = picker.target_at(self.at) if self.at else None

    def visit(self, stops: list[_Stop], picker: Picker) -> Iterator[Event | bool | None]:
        """A frame's events, one at a time, since each callback may change what comes next.

        None follows those of each move, and whether it is down follows those of a press or a release.
        """
        over = None
        for number, stop in enumerate(stops):
            self.at = stop.at
            # A second press looks again, since the click before it may have opened a dialog.
            if number == 0 or stop.moved or not self.down:
                yield from self._look(picker)
                if self.hovered and self.hovered is not over:
                    yield "Over", (over := self.hovered)
            if stop.moved and self.pressed:
                yield "Drag", self.pressed
            yield None
            if stop.toggles:
                yield from self._toggle(picker)
                yield self.down

    def _move(self, change: Change) -> bool:
        step = change.delta or (0, 0)
        if change.at and self.at and not change.delta:
            step = change.at[0] - self.at[0], change.at[1] - self.at[1]
        moved = any(step) or change.at not in (None, self.at)
        self.at, self.delta = change.at or self.at, _add(self.delta, step)
        return moved

    def _look(self, picker: Picker) -> Iterator[Event]:
        self.aim(picker)
        if self.hovered and self.hovered is not picker.receiver_for(self.target):
            left, self.hovered = self.hovered, None
            yield "Exit", left
            self.aim(picker)  # The Exit may have hidden what the pointer came onto, such as a tooltip.
        if not self.hovered:
            self.hovered = picker.receiver_for(self.target)
            if self.hovered:
                yield "Enter", self.hovered

    def _toggle(self, picker: Picker) -> Iterator[Event]:
        self.down = not self.down
        released, self.pressed = self.pressed, None
        if self.down and self.hovered and self.hovered is picker.receiver_for(self.target):
            self.pressed = self.hovered
            yield "Down", self.pressed
        elif released:
            yield "Up", released
            if released is self.hovered:
                yield "Click", released


class Pointers:
    picker: Picker
    """The world supplies it."""

    def __init__(self) -> None:
        self.by_source: dict[str, Pointer] = {}
        self.stepping = False
        self.observer: Callable[[str, Point, Node | None, bool | None], None] | None = None
        """Told of each move, press and release, after the callbacks: the source, where, over what, and which."""

    def queue(self, source: str, change: Change) -> None:
        self.by_source.setdefault(source, Pointer()).changes.append(change)

    def advance(self, paused: bool) -> Iterator[tuple[str, str, Node]]:
        """Each event of the frame, with its source."""
        # A callback of one may read the others, as a pinch does, so all are brought up to date first.
        ways = [(source, pointer, pointer.travel(self.picker.zoom)) for source, pointer in self.by_source.items()]
        for _, pointer, _ in () if paused else ways:
            pointer.unstepped = _add(pointer.unstepped, pointer.delta)
        for _, pointer, _ in ways[1:]:
            pointer.aim(self.picker)
        for source, pointer, stops in ways:
            for event in pointer.visit(stops, self.picker):
                if isinstance(event, tuple):
                    if not event[1].doomed:
                        yield source, *event
                elif self.observer and pointer.at:
                    self.observer(source, pointer.at, pointer.target, event)

    def follow(self, live: "Pointers") -> None:
        """Goes from a save's pointers to the player's. One that has been let go of since gets its release."""
        for source in {**self.by_source, **live.by_source}:
            pointer, now = self.by_source.setdefault(source, Pointer()), live.by_source.get(source, Pointer())
            released = [Change(down=False)] if pointer.down and not now.down else []
            pointer.at, pointer.down, pointer.changes = now.at, pointer.down or now.down, released + now.changes

    def begin_step(self) -> None:
        self.stepping = True
        for pointer in self.by_source.values():
            pointer.step_delta, pointer.unstepped = pointer.unstepped, (0, 0)

    def end_steps(self) -> None:
        self.stepping = False


def _finite(number: float) -> float:
    return min(max(number, -sys.float_info.max), sys.float_info.max)


def _add(a: Point, b: Point) -> Point:
    return a[0] + b[0], a[1] + b[1]
