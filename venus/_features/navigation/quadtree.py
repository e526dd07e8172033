"""Divides the level into squares with few solids each. Its shape depends only on which solids there are."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from venus._features.navigation.measures import Rect
from venus._features.navigation.solids import Solid

SIDE = 2.0**26
ORIGIN = -22369621.375
"""It puts the world's origin a third of the way across a square of any size, and few walls on their sides."""
_LEAST_SIDE, _MOST_WEIGHT = 8, 96


class Square:
    __slots__ = ("_quarters", "rect", "solids", "weight")

    def __init__(self, x: float = ORIGIN, z: float = ORIGIN, side: float = SIDE, solids: Iterable[Solid] = ()) -> None:
        self.rect: Rect = (x, z, x + side, z + side)
        self.solids = set(solids)
        self.weight = sum(map(self._weight_of, self.solids))
        self._quarters: list[Square] = []

    def quarters(self) -> list[Square]:
        """Empty for a leaf. They are made when they are first needed."""
        if not self._quarters and self.weight > _MOST_WEIGHT and self.rect[2] - self.rect[0] > _LEAST_SIDE:
            x, z, half = self.rect[0], self.rect[1], (self.rect[2] - self.rect[0]) / 2
            mid_x, mid_z, solids = x + half, z + half, self.solids
            west, east = [s for s in solids if s.x0 <= mid_x], [s for s in solids if s.x1 >= mid_x]
            for left, column in (x, west), (mid_x, east):
                self._quarters.append(Square(left, z, half, [s for s in column if s.z0 <= mid_z]))
                self._quarters.append(Square(left, mid_z, half, [s for s in column if s.z1 >= mid_z]))
        return self._quarters

    def leaf_at(self, x: float, z: float) -> Square:
        square = self
        while quarters := square._quarters or square.quarters():
            middle = quarters[3].rect
            square = quarters[2 * (x >= middle[0]) + (z >= middle[1])]
        return square

    def leaves(self, x0: float, z0: float, x1: float, z1: float) -> list[Square]:
        """Those that touch a rectangle."""
        found, pending = [], [self]
        while pending:
            square = pending.pop()
            left, back, right, front = square.rect
            if left <= x1 and right >= x0 and back <= z1 and front >= z0:
                if quarters := square._quarters or square.quarters():
                    pending += quarters
                else:
                    found.append(square)
        return found

    def near(self, x0: float, z0: float, x1: float, z1: float) -> set[Solid]:
        """The solids that touch a rectangle."""
        found, pending = set[Solid](), [self]
        while pending:
            square = pending.pop()
            left, back, right, front = square.rect
            if left <= x1 and right >= x0 and back <= z1 and front >= z0:
                if square._quarters and not (x0 <= left and right <= x1 and z0 <= back and front <= z1):
                    pending += square._quarters
                else:
                    found.update([s for s in square.solids if s.x0 <= x1 and s.x1 >= x0 and s.z0 <= z1 and s.z1 >= z0])
        return found

    def change(self, solid: Solid, is_there: bool, margin: float, spoil: Callable[[Rect], None]) -> None:
        """Adds or removes it. `spoil` gets each leaf within `margin` of it, and each that ceases to be one."""
        pending = [self]
        while pending:
            square = pending.pop()
            left, back, right, front = square.rect
            gap = max(left - solid.x1, solid.x0 - right, back - solid.z1, solid.z0 - front)
            if gap > margin:
                continue
            if gap <= 0:
                (square.solids.add if is_there else square.solids.remove)(solid)
                square.weight += square._weight_of(solid) * (1 if is_there else -1)
            if square._quarters and square.weight <= _MOST_WEIGHT:
                square._collapse(spoil)
            if square._quarters:
                pending += square._quarters
            else:
                spoil(square.rect)

    def _weight_of(self, solid: Solid) -> int:
        """Nothing if it spans the square, as a storey does, since each quarter would have it too."""
        left, back, right, front = self.rect
        return 0 if solid.x0 < left and solid.x1 > right and solid.z0 < back and solid.z1 > front else solid.weight

    def _collapse(self, spoil: Callable[[Rect], None]) -> None:
        for quarter in self._quarters:
            quarter._collapse(spoil)
            spoil(quarter.rect)
        self._quarters = []
