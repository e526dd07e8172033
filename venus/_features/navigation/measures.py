"""Who a map is for, and how much of one a query may take in."""

from typing import NamedTuple

from venus._base.errors import Refusal

STEEPEST, HIGHEST_STEP = 50.0, 0.3
"""In degrees and metres."""
SMALLEST, LARGEST = 0.01, 50.0
"""The bounds of a walker's radius and height."""
MOST_FACES = 40_000
"""In all the tiles that one query looks at."""
TILE_FACES = 60
"""What a tile counts as before it has any."""

Xyz = tuple[float, float, float]
Rect = tuple[float, float, float, float]
"""The least X and Z, and then the greatest."""


class Profile(NamedTuple):
    radius: float
    height: float
    step: float = HIGHEST_STEP
    slope: float = STEEPEST

    @property
    def margin(self) -> float:
        """Nothing further than this from a place decides whether one can stand there."""
        return self.radius + 0.3


USUAL = Profile(0.5, 2.0)


class TooLarge(Refusal):
    pass


class Meter:
    """The work of one query. It counts what is cached too, so that no answer depends on what was asked before."""

    def __init__(self) -> None:
        self.steps = 0
        """Polygons searched."""
        self.faces = 0
        self._seen: set[Rect] = set()

    def enter(self, tile: Rect, faces: int) -> None:
        if tile not in self._seen:
            self._seen.add(tile)
            self.faces += faces + TILE_FACES
            if self.faces > MOST_FACES:
                raise TooLarge(
                    f"the level is too large to map: the search took in over {MOST_FACES:,} faces of colliders; "
                    "go by nearer points, or use simpler colliders"
                )
