"""Keeps a heap of bodies at one point from stalling the step, whose time and memory grow with their square."""

import math
from collections import Counter
from collections.abc import Collection, Iterator

from venus._features.physics.records import Body

_MOST_BODIES = 200
_MOST_CHARACTERS = 40  # Each one goes through its contacts in Python.
WARNING = (
    f"over {_MOST_BODIES} bodies or {_MOST_CHARACTERS} characters were put at one point, "
    "so physics leaves out the rest until they are moved"
)


def surplus(arrivals: Collection[Body]) -> Iterator[Body]:
    """Those that are past the limit in one cube, which is no larger than any of them."""
    if len(arrivals) <= _MOST_CHARACTERS:
        return
    counts: Counter[tuple[int, ...]] = Counter()
    for body in arrivals:
        if volume := sum([part.collider.volume for part in body.parts if part.jostles]):
            power = math.floor(math.log2(volume) / 3)
            x, y, z = body.pose.position / 2.0**power
            cube = power, round(x), round(y), round(z)
            counts[cube] += 1 if body.kind == "dynamic" else _MOST_BODIES // _MOST_CHARACTERS
            if counts[cube] > _MOST_BODIES:
                yield body
