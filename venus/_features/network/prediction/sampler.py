"""Turns what a client's devices do, frame by frame, into a sample for each fixed step."""

from venus._features.network.prediction.samples import (
    FARTHEST,
    LEVEL,
    MOST_STROKES,
    NOTCH,
    PIXEL,
    Sample,
    Stroke,
    at_rest,
    wrapped,
)
from venus._features.network.prediction.surroundings import Seats

# Of a movement that is too long for one step, the next few take the rest.
_LONGEST_REST = 16 * FARTHEST


class Sampler:
    def __init__(self, seats: Seats) -> None:
        self._seats = seats
        self._places = {key: place for place, key in enumerate(seats.keys)}
        self.reset()

    def reset(self) -> None:
        """For a server that takes all to be at rest."""
        self._down: set[int] = set()
        """As the strokes so far leave them."""
        self._strokes: list[tuple[int, int]] = []
        self._is_behind = True
        """Whether keys may be held that are not `_down`."""
        self._totals = list(at_rest(self._seats)[len(self._seats.levels) :])
        self._unsent = [0.0] * len(self._totals)

    def gather(self, paused: bool) -> None:
        """Once a frame, before its steps. Keys that a text field or a pause has are kept from the server."""
        given = self._seats.given()
        if not paused:
            self._gather_movements(given)
        strokes = [(self._places[name], int(value)) for name, value in given if name in self._places]
        if not (strokes or self._down or self._is_behind):
            return
        if self._seats.is_typing():
            self._settle(set())
            self._is_behind = True
        elif paused or len(self._strokes) > MOST_STROKES:
            self._is_behind = True
        else:
            if self._is_behind:
                pressed = {key for key, kind in strokes if kind} - self._down
                self._settle({self._places[name] for name in self._seats.held() if name in self._places} - pressed)
                self._is_behind = False
            for key, kind in strokes:
                if kind or key in self._down:
                    self._strokes.append((key, kind))
                    (self._down.add if kind else self._down.discard)(key)

    def take(self, step: int) -> Sample:
        strokes, self._strokes = self._strokes[:MOST_STROKES], self._strokes[MOST_STROKES:]
        for index, unsent in enumerate(self._unsent):
            units = min(max(round(unsent), -FARTHEST), FARTHEST)
            self._unsent[index], self._totals[index] = unsent - units, wrapped(self._totals[index] + units)
        held = self._seats.held()
        levels = (round(held.get(name, 0) * LEVEL) for name in self._seats.levels)
        return Sample(step, strokes, (*levels, *self._totals))

    def _gather_movements(self, given: list[tuple[str, float]]) -> None:
        turns = [NOTCH * sum(value for name, value in given if name == wheel) for wheel in self._seats.wheels]
        for index, units in enumerate((*turns, *(PIXEL * each for each in self._seats.moved()))):
            if units and units == units:
                self._unsent[index] = min(max(self._unsent[index] + units, -_LONGEST_REST), _LONGEST_REST)

    def _settle(self, held: set[int]) -> None:
        self._strokes += [(key, Stroke.RELEASE) for key in sorted(self._down - held)]
        self._strokes += [(key, Stroke.HOLD) for key in sorted(held - self._down)]
        self._down = held
