"""Each pointer's state, and the callbacks that a frame's changes to it call for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from venus._scene.node import Node

MOUSE = "mouse"

Point = tuple[float, float]


class Change(NamedTuple):
    at: Point | None
    delta: Point | None
    down: bool | None


class Aim(NamedTuple):
    target: Node | None
    """What is under the pointer."""
    receiver: Node | None
    """That object or its nearest ancestor with a pointer callback."""


NOWHERE = Aim(None, None)
# A gesture such as "Down", and the object that gets it.
Event = tuple[str, Node]


@dataclass
class Pointer:
    at: Point | None = None
    delta: Point = (0, 0)
    down: bool = False
    aim: Aim = NOWHERE
    hovered: Node | None = None
    """The object that has had Enter."""
    pressed: Node | None = None
    changes: list[Change] = field(default_factory=list)

    def advance(self, aim_at: Callable[[Point], Aim]) -> Iterator[Event]:
        """The events of a frame. They are yielded one at a time, since each callback may change what comes next.

        Moves count as one up to each press or release, so those happen where the pointer then was.
        """
        changes, self.changes, self.delta = self.changes, [], (0, 0)
        moved, over, looked = False, None, False
        for index, change in enumerate(changes or [Change(None, None, None)]):
            moved = self._move(change) or moved
            toggles = change.down is not None and change.down != self.down
            if not toggles and (index < len(changes) - 1 or (looked and not moved)):
                continue
            if moved or not looked:
                yield from self._look(aim_at)
                if self.hovered and self.hovered is not over:
                    yield "Over", (over := self.hovered)
            if moved and self.pressed:
                yield "Drag", self.pressed
            moved, looked = False, True
            if toggles:
                yield from self._toggle()

    def _move(self, change: Change) -> bool:
        dx, dy = change.delta or (0, 0)
        if change.at and self.at and not change.delta:
            dx, dy = change.at[0] - self.at[0], change.at[1] - self.at[1]
        moved = bool(dx or dy) or (change.at is not None and change.at != self.at)
        self.at, self.delta = change.at or self.at, (self.delta[0] + dx, self.delta[1] + dy)
        return moved

    def _look(self, aim_at: Callable[[Point], Aim]) -> Iterator[Event]:
        self.aim = aim_at(self.at) if self.at else NOWHERE
        left, entered = self.hovered, self.aim.receiver
        if left is not entered:
            self.hovered = None
            if left:
                yield "Exit", left
            self.hovered = entered
            if entered:
                yield "Enter", entered

    def _toggle(self) -> Iterator[Event]:
        self.down = not self.down
        released, self.pressed = self.pressed, self.hovered if self.down else None
        if self.pressed:
            yield "Down", self.pressed
        elif released:
            yield "Up", released
            if released is self.hovered:
                yield "Click", released


class Pointers:
    def __init__(self) -> None:
        self.by_source: dict[str, Pointer] = {}

    def queue(self, source: str, change: Change) -> None:
        self.by_source.setdefault(source, Pointer()).changes.append(change)
