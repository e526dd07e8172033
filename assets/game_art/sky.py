"""The dusk, as a dome that is seen from inside. It needs a camera whose `far` is some thousands of metres."""

import math
from dataclasses import replace

import numpy as np

from game_art.palette import CREAM, DUSK, HOT
from game_art.shapes import Shape, ball, circle, cushion, join, lathe, loft, noise, rgb

RADIUS, SUN = 420, -8
BANDS = {
    -2: DUSK,
    0: "#ffc98c",
    2.5: "#ffa585",
    6: "#d9789a",
    12: "#8462b4",
    24: "#4c4a9c",
    50: "#2c2c6c",
    90: "#231f52",
}
"""By degrees above the horizon."""


def _hung(shape: Shape, bearing: float, rise: float, share: float) -> Shape:
    """At degrees west of north and above the horizon, and at a share of the way to the dome."""
    return shape.at(0, 0, -RADIUS * share).turned(x=rise, y=bearing)


def sky() -> Shape:
    angles = np.radians(list(BANDS))
    dome = loft([(circle(24) * math.cos(a) + (0, math.sin(a), 0))[::-1] * RADIUS for a in angles], DUSK)
    stops = np.array([rgb(color) for color in BANDS.values()])
    dome = replace(
        dome, colors=np.stack([np.interp(dome.corners[..., 1], np.sin(angles) * RADIUS, c) for c in stops.T], -1)
    )
    sun = cushion(circle(20)[:, ::2][::-1] * 21, 1, HOT).faded("#ffb070", 15, -25)
    star = cushion([(0, 1.1), (-0.7, 0), (0, -1.1), (0.7, 0)], 0, CREAM)
    chances = noise(np.arange(210).reshape(-1, 3) / 7)
    stars = join(_hung(star.scaled(0.8 + 0.3 * size), 110 * across, 24 + 14 * up, 0.96) for across, up, size in chances)
    puff = ball(1, "#b56c9f", 6).faded("#ffc0a0", 0.3, -0.9)
    cloud = join(
        puff.scaled(wide, tall, 4).at(x, y) for x, y, wide, tall in ((0, 0, 34, 3.4), (-12, 3, 16, 4), (22, -2, 24, 2))
    )
    clouds = join(
        _hung(cloud.scaled(0.9 + 0.3 * size), 33 * n - 95, 6.5 + 3.5 * up, 0.9)
        for n, (_, up, size) in enumerate(chances[:7])
    )
    peak = lathe(5, [(1, 0), (0.5, 0.55), (0, 1)], "#6c589e").rough(0.12).faded("#a874a4", 0.8, -0.3).mottled(0.03)
    islet = peak.scaled(24, 15, 14) + peak.turned(y=100).scaled(18, 8, 12).at(22)
    islets = join(
        _hung(islet.turned(y=3 * bearing).scaled(size), bearing, 0, 0.7)
        for bearing, size in ((52, 1.1), (20, 0.9), (-27, 1.1), (-48, 0.7))
    )
    glint = cushion([(0, 1), (-1, 0), (0, -1), (1, 0)], 0, "#ffc49a").turned(x=-90)
    glints = join(
        glint.scaled(away * (0.022 + 0.012 * size), 1, away**2 / 9000).at(across * away * 0.035, 0.6, -away)
        for away, (across, _, size) in zip(np.geomspace(130, 390, len(chances[::2])), chances[::2], strict=True)
    )
    return (glints.turned(y=SUN) + dome + _hung(sun, SUN, 1.6, 0.95) + stars + clouds + islets).glowing()
