"""The beacon, the ruins and the gate. All but the gate's leaf stand on their origin."""

from game_art.keeper import lantern
from game_art.nature import stone, tuft
from game_art.palette import BARK, CREAM, GOLD, GRASS, INK, IRON, LEAF, RED, SHADE, SLATE, STONE, WOOD
from game_art.shapes import Shape, ball, block, cushion, join, lathe, tube


def _column(top: float) -> Shape:
    plinth = block(1.25, 0.28, 1.25, SLATE, 0.06) + lathe(8, [(0.58, 0.28), (0.58, 0.38), (0.45, 0.46)], STONE)
    shaft = lathe(8, [(0.46, 0.4), (0.44, 1), (0.4, 1.03), (0.44, 1.06), (0.41, top)], [STONE, SHADE, SLATE, STONE])
    leaf = cushion([(0, -0.13), (0.12, 0.02), (0, 0.11), (-0.12, 0.02)], 0.08, LEAF).faded(GRASS, -0.1, 0.1)
    ivy = join(leaf.turned(z=50 * n).at(0, 0.45 + n * (top - 0.6) / 8, 0.45).turned(y=32 * n) for n in range(8))
    return plinth + shaft.faded(SLATE, 1.2, -0.4).mottled(0.04) + ivy + tuft().at(0.7, 0, 0.4)


def pillar() -> Shape:
    capital = lathe(8, [(0.41, 2.15), (0.58, 2.34)], STONE) + block(1.15, 0.26, 1.15, STONE, 0.06).at(0, 2.34)
    return _column(2.2) + capital + ball(0.42, GRASS, 6).scaled(1, 0.2, 0.9).rough(0.03).at(0.2, 2.6, 0.18)


def ruin() -> Shape:
    stump = lathe(8, [(0.4, 1.15), (0.43, 1.38), (0.2, 1.42), (0, 1.36)], STONE).rough(0, 0.13, 0).topped(GRASS, 0.93)
    return _column(1.3) + stump + stone(5).scaled(0.45).at(-0.72, 0, 0.6) + stone(4).scaled(0.3).at(-0.3, 0, 0.82)


def beacon() -> Shape:
    foot = lathe(8, [(1.25, 0), (1.25, 0.25), (1.05, 0.3), (1.02, 0.6), (0.85, 0.65)], SLATE).mottled()
    tower = lathe(8, [(0.9 - 0.055 * n, 0.6 + 0.6 * n) for n in range(6)], [CREAM, CREAM, RED, CREAM, RED])
    bowl = lathe(
        8,
        [(0.62, 3.5), (1.05, 3.8), (1.05, 3.92), (0.55, 3.94), (0.92, 4.25), (0.82, 4.27), (0, 4.1)],
        [STONE, STONE, SLATE, IRON, GOLD, INK],
    )
    prong = tube(4, [(0.84, 4.1, 0, 0.08), (1, 4.4, 0, 0.07), (0.88, 4.75, 0, 0)], GOLD).around(4).turned(y=45)
    arch = [(-1, -1), (1, -1), (1, 0.5), (0.55, 0.9), (0, 1), (-0.55, 0.9), (-1, 0.5)]
    door = cushion(arch, 0.24, BARK).scaled(0.28, 0.45, 1).at(0, 1.05, 0.81) + ball(0.05, GOLD, 4).at(0.14, 1, 0.93)
    window = cushion(arch, 0.1, GOLD).scaled(0.12, 0.18, 1).at(0, 2.7, 0.67).glowing()
    return (
        foot + tower + bowl + prong + (door + window).around(2) + stone().scaled(1, 0.35, 1).at(0, 4.1).faded(INK, 3, 4)
    )


def gate() -> Shape:
    """Centred, with its hinges at -X."""
    heights = 1.6, 1.82, 1.95, 1.95, 1.82, 1.6
    planks = join(
        block(0.275, high, 0.12, WOOD, 0.05).at(0.3 * n - 0.75, -0.97).faded(BARK, 0.6, -2 - n % 2)
        for n, high in enumerate(heights)
    )
    strap = block(1.76, 0.15, 0.18, IRON) + join(
        ball(0.04, GOLD, 4).scaled(1, 1, 3.2).at(x, 0.075) for x in (-0.7, -0.25, 0.2, 0.7)
    )
    hinge = lathe(6, [(0, -0.08), (0.1, -0.06), (0.1, 0.21), (0, 0.23)], IRON).at(-0.86)
    lock = block(0.36, 0.42, 0.24, GOLD, 0.05).at(0.56, -0.3) + ball(0.06, INK, 6).scaled(1, 1, 2.5).at(0.56, -0.04)
    return (
        planks
        + (strap + hinge).at(0, 0.3)
        + (strap + hinge).at(0, -0.68)
        + lock
        + block(0.05, 0.16, 0.26, INK).at(0.56, -0.22)
    )


def gate_post() -> Shape:
    courses = join(
        block(0.58, 0.5, 0.58, (SLATE, STONE)[n % 2], 0.04).turned(y=4 - n % 3 * 4).at(0, 0.5 * n) for n in range(4)
    )
    return courses.mottled(0.03) + block(0.72, 0.18, 0.72, SLATE, 0.06).at(0, 2) + lantern().scaled(1.6).at(0, 2.42)


def wall() -> Shape:
    courses = (0.8, 1.2), (0.5, 0.9, 0.6), (1.1, 0.9), (0.6, 0.7, 0.7)
    stones = []
    for row, widths in enumerate(courses):
        for n, wide in enumerate(widths):
            one = block(
                wide - 0.02, 0.5, 0.8 - (row + n) % 2 * 0.08, (STONE, SLATE, "#c5b6ba")[(row + 2 * n) % 3], 0.05
            )
            stones.append(one.at(sum(widths[:n]) + wide / 2 - 1, row * 0.5))
    moss = ball(0.45, GRASS, 6).scaled(1.2, 0.2, 0.95).rough(0.03).at(-0.35, 2)
    return join(stones).faded(SHADE, 1.2, -1) + moss + tuft().at(0.5, 0, 0.48).around(2)
