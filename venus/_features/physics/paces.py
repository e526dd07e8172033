"""Marks the dynamic boxes whose speed needs the help of `Seams`. Others cost nothing, on terrain or off it."""

from collections.abc import Iterable

from venus._base.clock import FIXED_RATE
from venus._features.physics.pieces import Pieces
from venus._features.physics.records import Body, Pace
from venus._features.physics.spans import span

# Rapier sweeps a body that goes half of its half thickness in a step. This leaves room to gain speed in one.
_FAST = 0.35 * FIXED_RATE
_CREEP = 0.05


class Paces:
    def __init__(self, pieces: Pieces) -> None:
        self.boxes: dict[Body, None] = {}
        """The dynamic bodies that have a solid box, cylinder or hull."""
        self.marked: dict[Body, None] = {}
        self._pieces = pieces

    def enrol(self, body: Body) -> bool:
        """After a change of its parts. Gives whether it is one of `boxes`."""
        if any(part.faceted and not part.terrain for part in body.parts):
            self.boxes[body] = None
        else:
            self.forget(body)
        return body in self.boxes

    def forget(self, body: Body) -> None:
        self.marked.pop(body, None)
        self.boxes.pop(body, None)

    def check(self, body: Body) -> None:
        (thinnest, reach), rigid = body.span or span(body), body.rigid
        speed = rigid.linvel.norm() + rigid.angvel.norm() * reach
        if speed > thinnest * _FAST:
            self._mark(body, Pace.SKIDDING)
        elif speed > _CREEP and self._pieces.any_terrain:
            self._mark(body, Pace.SLIDING)
        elif body in self.marked:
            self._mark(body, Pace.SLOW)

    def after_step(self, awake: Iterable[Body]) -> None:
        if self._pieces.any_seams:
            for body in filter(self.boxes.__contains__, awake):
                self.check(body)
        elif self.marked:  # A new body is checked before it is known whether the floor has seams.
            for body in sorted(self.marked, key=lambda body: body.handle.index):
                self._mark(body, Pace.SLOW)

    def _mark(self, body: Body, pace: Pace) -> None:
        if pace:
            self.marked[body] = None
        else:
            del self.marked[body]
        for part in body.parts:
            if part.pace is not pace and part.faceted and not part.terrain:
                part.pace = pace
                part.set_hooks()
