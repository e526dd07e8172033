"""Plants, stones and ice. Each stands on its origin."""

import numpy as np

from game_art.palette import BARK, CREAM, GOLD, GRASS, LEAF, LIME, MINT, PINE, SHADE, SLATE
from game_art.shapes import Shape, ball, circle, join, lathe, loft, scatter, tube


def pine() -> Shape:
    trunk = lathe(5, [(0.36, -0.05), (0.2, 0.25), (0.16, 1)], BARK)
    tiers = []
    for n, (radius, low, high) in enumerate([(1.2, 0.8, 2.1), (0.95, 1.6, 2.8), (0.64, 2.4, 3.7)]):
        hem = circle(12) * np.tile([[radius], [radius * 0.8]], (6, 1)) + np.tile(
            [(0, low, 0), (0, low + 0.16, 0)], (6, 1)
        )
        boughs = loft([hem * 0 + (0, low + 0.3, 0), hem, hem * 0 + (0, high, 0)], "#278a6c").faded(
            PINE, low + 0.1, high + 0.1
        )
        tiers.append(boughs.faded(LEAF, 2, 4).turned(y=25 * n, z=3 - 3 * n))
    return trunk + join(tiers).rough(0.04).mottled()


def maple() -> Shape:
    trunk = tube(5, [(0, -0.05, 0, 0.4), (0, 0.3, 0, 0.23), (0.12, 1.1, 0, 0.18), (-0.05, 2.1, 0, 0.14)], BARK)
    trunk += tube(4, [(0.1, 1, 0, 0.12), (0.62, 1.7, 0.2, 0.08)], BARK)
    puffs = (-0.1, 2.6, 0, 0.95), (0.68, 1.95, 0.25, 0.6), (-0.6, 1.95, -0.35, 0.6)
    crown = join(ball(size, "#d9554a", 8).scaled(1, 0.85, 1).at(x, y, z) for x, y, z, size in puffs)
    return trunk + crown.rough(0.07).faded("#ffb14e", 1.7, 3.4).mottled()


def stone(sides: int = 6) -> Shape:
    return (
        lathe(sides, [(0.46, -0.05), (0.56, 0.3), (0.38, 0.75), (0, 0.88)], SLATE, twist=0.5)
        .rough(0.07)
        .faded(SHADE, 0.6, -0.1)
    )


def boulder() -> Shape:
    return (
        stone(7).scaled(1.45).topped(GRASS, 0.8) + scatter([(0.68, 0.55, 0.55), (-0.7, 0.5, 0.3)], lambda _: stone(5))
    ).mottled()


def ice() -> Shape:
    shard = lathe(5, [(0.3, -0.1), (0.42, 1.1), (0, 1.7)], "#6fb4e0").faded("#eefaff", 0, 1.5)
    return (shard + shard.scaled(0.6).turned(z=-28).at(0.25).around(3)).mottled()


def tuft() -> Shape:
    blade = lathe(3, [(0.07, 0), (0, 0.42)], LEAF).faded(LIME, 0, 0.4)
    return join(
        blade.scaled(1, tall, 1).turned(z=-20).at(0.05).turned(y=120 * n) for n, tall in enumerate((1, 0.7, 0.85))
    )


def flowers() -> Shape:
    def flower(n: int) -> Shape:
        petals = circle(10) * np.tile([[0.21], [0.15]], (5, 1))
        bloom = loft([petals * 0 - (0, 0.07, 0), petals, petals * 0 + (0, 0.02, 0)], (CREAM, "#ff9ab5", CREAM)[n % 3])
        bloom += lathe(4, [(0.08, 0), (0, 0.07)], GOLD)
        return (lathe(3, [(0.025, 0), (0.015, 0.3)], LEAF) + bloom.at(0, 0.34)).turned(z=12)

    places = (-0.5, -0.4, 1.1), (-0.2, -0.6, 0.85), (-0.62, -0.05, 0.8), (0.55, 0.45, 1), (0.28, 0.62, 0.8)
    return scatter(places, flower) + scatter([(-0.35, -0.25, 0.8), (0.6, 0.2, 0.8)], lambda _: tuft())


def mushrooms() -> Shape:
    cap = (
        lathe(6, [(0, 0.3), (0.25, 0.27), (0.17, 0.42), (0, 0.47)], "#3fc4d6")
        .faded(MINT, 0.28, 0.5)
        .mottled()
        .glowing()
    )
    one = (lathe(4, [(0.08, 0), (0.05, 0.3)], CREAM) + cap).turned(z=9)
    return scatter([(0.4, -0.35, 1.1), (0.7, -0.1, 0.7), (0.15, -0.08, 0.55)], lambda _: one) + tuft().at(0.6, 0, -0.6)
