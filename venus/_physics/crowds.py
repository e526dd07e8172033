"""Keeps a heap of bodies at one point from stalling the step, whose time and memory grow with their square."""

import math
from collections import Counter
from collections.abc import Collection, Iterator

from venus._physics.records import Body

MOST_AT_ONE_POINT = 200


def surplus(arrivals: Collection[Body]) -> Iterator[Body]:
    """Those that are past the limit in one cube, which is no larger than any of them."""
    if len(arrivals) <= MOST_AT_ONE_POINT:
        return
    counts: Counter[tuple[int, ...]] = Counter()
    for body in arrivals:
        if volume := sum([part.collider.volume for part in body.parts if part.jostles]):
            power = math.floor(math.log2(volume) / 3)
            x, y, z = body.pose.position / 2.0**power
            cube = power, round(x), round(y), round(z)
            counts[cube] += 1
            if counts[cube] > MOST_AT_ONE_POINT:
                yield body
