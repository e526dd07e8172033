"""What is picked up, thrown or burnt. All but the flame are centred."""

from game_art.motion import wave
from game_art.palette import BLUE, CREAM, FLAME, GOLD, HOT, MINT, ORCHID, PINK, RED, ROSE
from game_art.rigs import Bone, Pose, Poses, Rig, squash
from game_art.shapes import Shape, cushion, lathe, tube


def floating(shape: Shape) -> Rig:
    def idle(share: float) -> Poses:
        # It lingers face on, since some are thin from the side.
        return {"Root": Pose((0, 360 * share - 22 * wave(share, 2), 0), (0, 0.12 * wave(share, 2), 0))}

    return Rig({"Root": Bone("", (0, 0, 0), shape)}, {"idle": (3.6, idle)})


def gem() -> Shape:
    cut = lathe(6, [(0, -0.5), (0.35, -0.14), (0.26, 0.16), (0, 0.6)], GOLD, twist=0.5)
    return cut.faded(FLAME, 0.2, -0.25).faded(HOT, 0.1, 0.6).mottled(0.16).glowing()


def ember() -> Shape:
    chip = lathe(4, [(0, -0.1), (0.06, 0), (0, 0.13)], GOLD).glowing()
    return (gem() + chip.at(0.5, 0.1).around(3).turned(z=14)).scaled(1.25)


def heart() -> Shape:
    half = (0.3, -0.12), (0.45, 0.12), (0.41, 0.31), (0.26, 0.41), (0.1, 0.36)
    outline = [(0, -0.42), *half, (0, 0.22), *((-x, y) for x, y in reversed(half))]
    return (
        cushion(outline, 0.5, ROSE)
        .scaled(1.05, 1.25, 1)
        .faded("#d92652", 0.2, -0.4)
        .topped("#ff97a3", 0.55)
        .mottled(0.07)
        .glowing()
    )


def feather() -> Shape:
    outline = (
        (0, -0.32),
        (0.17, -0.14),
        (0.1, -0.06),
        (0.21, 0),
        (0.19, 0.26),
        (0.04, 0.52),
        (-0.15, 0.28),
        (-0.08, 0.14),
        (-0.19, 0.14),
        (-0.16, -0.14),
    )
    quill = tube(4, [(-0.02, -0.52, 0, 0), (0, -0.3, 0, 0.03), (0, 0, 0, 0.055), (0.03, 0.36, 0, 0)], CREAM)
    return (
        (cushion(outline, 0.06, BLUE).faded(MINT, -0.3, 0.45).mottled() + quill)
        .scaled(1.6, 1.3, 2)
        .turned(z=-22)
        .glowing()
    )


def spark() -> Shape:
    return lathe(5, [(0, -0.7), (0.16, 0.08), (0, 0.28)], HOT).faded(FLAME, 0.1, -0.6).turned(x=-90).glowing()


def thorn() -> Shape:
    barb = tube(3, [(0.08, -0.05, 0, 0.08), (0.32, -0.32, 0, 0)], ORCHID)
    dart = lathe(5, [(0, -0.3), (0.2, -0.08), (0, 0.45)], PINK).faded(CREAM, 0.05, 0.5) + barb.around(4)
    return dart.mottled(0.1).turned(x=-90).glowing()


def arrow() -> Shape:
    return (
        cushion([(0, 0.26), (-0.24, -0.18), (0, -0.06), (0.24, -0.18)], 0.06, GOLD)
        .faded(HOT, -0.1, 0.3)
        .turned(x=-90)
        .glowing()
    )


def flame() -> Rig:
    def tongue(color: str, foot: str) -> Shape:
        path = (0, 0, 0, 0.25), (0, 0.35, 0, 0.5), (0.08, 0.85, 0, 0.36), (-0.08, 1.3, 0.04, 0.15), (0.08, 1.8, 0, 0)
        return tube(5, path, color).faded(foot, 1.4, 0.2).mottled(0.07).glowing()

    bones = {"Root": Bone("", (0, 0, 0)), "Core": Bone("Root", (0, 0, 0), tongue(GOLD, HOT))}
    for n in range(4):
        shape = tongue(RED, GOLD).scaled(0.6).turned(z=-14).at(0.36).turned(y=90 * n)
        bones[f"Tongue{n}"] = Bone("Root", (0, 0, 0), shape)

    def idle(share: float) -> Poses:
        return {
            name: Pose(
                (0, 25 * wave(share, 1, n * 0.3), 5 * wave(share, 2, n * 0.2)),
                size=squash(1 + 0.2 * wave(share, 2 + n % 2, n * 0.37)),
            )
            for n, name in enumerate(list(bones)[1:])
        }

    return Rig(bones, {"idle": (1, idle)})
