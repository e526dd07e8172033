"""The keeper, in a hat and coat of any color, with a lantern on a staff."""

from game_art.motion import blink, keyed, wave
from game_art.palette import BARK, BLUSH, CREAM, GOLD, HOT, INK, IRON, SKIN, WOOD
from game_art.rigs import Bone, Pose, Poses, Rig, squash
from game_art.shapes import Shape, ball, block, cushion, lathe, tube


def lantern() -> Shape:
    glass = lathe(6, [(0.09, -0.11), (0.15, -0.02), (0.1, 0.09)], GOLD).faded(HOT, 0.08, -0.08).glowing()
    cap = lathe(6, [(0, 0.08), (0.11, 0.08), (0.03, 0.16), (0, 0.23)], IRON)
    return glass + cap + lathe(6, [(0, -0.16), (0.1, -0.14), (0.1, -0.1), (0, -0.1)], IRON)


def keeper(color: str) -> Rig:
    coat = lathe(
        8,
        [(0, 0.26), (0.38, 0.22), (0.36, 0.3), (0.27, 0.52), (0.26, 0.59), (0.17, 0.84)],
        [IRON, color, CREAM, BARK, CREAM],
    )
    coat += block(0.12, 0.11, 0.04, GOLD).at(0, 0.5, -0.26) + block(0.3, 0.3, 0.17, WOOD, 0.04).at(0, 0.43, 0.27)
    coat += lathe(8, [(0.15, 0.72), (0.27, 0.76), (0.25, 0.86), (0.1, 0.88)], color)
    head = ball(0.31, SKIN, 12, twist=0).scaled(1.05, 0.9, 1).at(0, 1.07) + ball(0.04, BLUSH, 4).at(0, 1.02, -0.31)
    head += ball(0.33, BARK, 8).scaled(1.05, 0.85, 0.95).at(0, 1.12, 0.08)
    head += ball(0.055, BLUSH, 5).scaled(1, 0.7, 0.5).turned(y=-40).at(0.2, 1, -0.225).paired()
    eyes = ball(0.045, INK, 6).scaled(1, 1.55, 0.7).at(0.12, 1.09, -0.275).paired()
    hat = lathe(
        9,
        [(0, 0.02), (0.47, -0.03), (0.48, 0), (0.3, 0.06), (0.27, 0.16), (0.17, 0.34), (0, 0.42)],
        [color] * 3 + [GOLD, color, color],
    )
    tip = tube(
        7,
        [(0, 0.16, 0, 0), (0, 0.28, 0, 0.2), (0, 0.44, 0.04, 0.13), (0.04, 0.55, 0.15, 0.07), (0.1, 0.56, 0.3, 0)],
        color,
    )
    tip += ball(0.07, CREAM, 6).at(0.1, 0.55, 0.31)
    tail = cushion([(-0.08, 0.2), (-0.11, -0.22), (0, -0.15), (0.11, -0.22), (0.06, 0.2)], 0.05, color)
    arm = tube(6, [(0.17, 0.77, 0, 0.06), (0.36, 0.57, 0, 0.1), (0.365, 0.565, 0, 0)], CREAM) + ball(0.075, SKIN, 6).at(
        0.4, 0.53
    )
    leg = lathe(5, [(0.07, 0.1), (0.07, 0.36)], IRON).at(0.14) + block(0.17, 0.14, 0.27, BARK, 0.04).at(0.14, 0, -0.04)
    staff = tube(
        5,
        [
            (0.42, 0.2, 0.04, 0),
            (0.42, 0.22, 0.04, 0.03),
            (0.46, 0.8, -0.12, 0.035),
            (0.52, 1.22, -0.24, 0.035),
            (0.6, 1.3, -0.38, 0.03),
            (0.64, 1.2, -0.48, 0),
        ],
        BARK,
    )
    bones = {
        "Root": Bone("", (0, 0, 0)),
        "Body": Bone("Root", (0, 0.35, 0), coat),
        "Head": Bone("Body", (0, 0.85, 0), head + hat.turned(x=16).at(0, 1.26, 0.04)),
        "Eyes": Bone("Head", (0, 1.08, -0.27), eyes),
        "Hat": Bone("Head", (0, 1.55, 0.12), tip.turned(x=16).at(0, 1.26, 0.04)),
        "Scarf": Bone("Body", (-0.12, 0.82, 0.22), tail.at(0, -0.2).turned(x=-35, y=-25).at(-0.12, 0.82, 0.22)),
        "ArmL": Bone("Body", (-0.18, 0.76, 0), arm.mirrored()),
        "ArmR": Bone("Body", (0.18, 0.76, 0), arm),
        "Staff": Bone("ArmR", (0.4, 0.53, 0), staff),
        "Lantern": Bone("Staff", (0.64, 1.1, -0.48), lantern().at(0.64, 0.99, -0.48)),
        "LegL": Bone("Root", (-0.14, 0.36, 0), leg.mirrored()),
        "LegR": Bone("Root", (0.14, 0.36, 0), leg),
    }
    clips = {"idle": (2.4, idle), "run": (0.46, run), "jump": (0.45, jump), "cast": (0.3, cast)}
    return Rig(bones, clips | {"hurt": (0.4, hurt), "cheer": (0.8, cheer)})


def idle(share: float) -> Poses:
    breath = wave(share, 2)
    return {
        "Body": Pose(size=squash(1 + 0.025 * breath)),
        "Head": Pose((4 + 2 * wave(share, 2, 0.15), 12 * wave(share), 0)),
        "Eyes": Pose(size=blink(share)),
        "Hat": Pose((0, 0, 8 * wave(share, 1, 0.2))),
        "Scarf": Pose((-8 * breath, 0, 0)),
        "ArmL": Pose((0, 0, -4 * breath)),
        "Lantern": Pose((0, 0, 8 * wave(share, 2, 0.3))),
    }


def run(share: float) -> Poses:
    swing, bounce = wave(share), wave(share, 2, 0.25)
    return {
        "Root": Pose(move=(0, 0.06 + 0.06 * bounce, 0), size=squash(1 + 0.04 * bounce)),
        "Body": Pose((-14, 9 * swing, 3 * swing)),
        "Head": Pose((12, -7 * swing, 0)),
        "Hat": Pose((18 + 14 * wave(share, 2, 0.45), 0, 0)),
        "Scarf": Pose((-50 + 16 * wave(share, 2), 14 * swing, 0)),
        "ArmL": Pose((-60 * swing, 0, -10)),
        "ArmR": Pose((25 + 16 * swing, 0, 0)),
        "Staff": Pose((-22 - 10 * swing, 0, 0)),
        "Lantern": Pose((-14 + 16 * wave(share, 2, 0.4), 0, 0)),
        "LegL": Pose((58 * swing, 0, 0)),
        "LegR": Pose((-58 * swing, 0, 0)),
    }


def jump(share: float) -> Poses:
    up, falling = keyed(share, {0: 0.3, 0.3: 1}), keyed(share, {0.4: 0, 1: 1})
    return {
        "Root": Pose(size=squash(keyed(share, {0: 0.85, 0.2: 1.2, 0.8: 1}))),
        "Head": Pose((12 - 16 * falling, 0, 0)),
        "Hat": Pose((30 - 45 * falling, 0, 0)),
        "Scarf": Pose((-80 * falling, 0, 0)),
        "ArmL": Pose((0, 0, -65 * up)),
        "ArmR": Pose((0, 0, 45 * up)),
        "Staff": Pose((0, 0, -50 * up)),
        "LegL": Pose((50 * up, 0, 0)),
        "LegR": Pose((-35 * up, 0, 0)),
    }


def cast(share: float) -> Poses:
    thrust = keyed(share, {0: 0.4, 0.25: 1, 1: 0.55})
    return {
        "Body": Pose((-10 * thrust, 30 * thrust, 0)),
        "Head": Pose((8 * thrust, -28 * thrust, 0)),
        "Hat": Pose((-18 * thrust, 0, 0)),
        "ArmL": Pose((-45 * thrust, 0, -20 * thrust)),
        "ArmR": Pose((70 * thrust, 0, 0)),
        "Staff": Pose((-95 * thrust, 0, 0)),
        "Lantern": Pose((60 * thrust, 0, 0), size=[keyed(share, {0: 1, 0.25: 1.5, 0.8: 1})] * 3),
        "LegL": Pose((-22 * thrust, 0, 0)),
        "LegR": Pose((22 * thrust, 0, 0)),
    }


def hurt(share: float) -> Poses:
    blow = keyed(share, {0: 0.3, 0.2: 1, 1: 0})
    return {
        "Root": Pose((18 * blow, 0, 0), size=squash(1 - 0.16 * blow)),
        "Head": Pose((14 * blow, 20 * blow * wave(share, 2), 0)),
        "Eyes": Pose(size=(1.1, keyed(share, {0.7: 0.2, 1: 1}), 1)),
        "Hat": Pose((-35 * blow, 0, 0)),
        "ArmL": Pose((40 * blow, 0, -60 * blow)),
        "ArmR": Pose((20 * blow, 0, 30 * blow)),
        "Staff": Pose((-30 * blow, 0, -45 * blow)),
        "LegL": Pose((40 * blow, 0, 0)),
    }


def cheer(share: float) -> Poses:
    hop = max(1 - (share / 0.375 - 1) ** 2, 0)
    return {
        # It turns its back on the beacon, to face the camera.
        "Root": Pose((0, 170, 0), (0, 0.5 * hop, 0), squash(keyed(share, {0: 1, 0.15: 1.12, 0.7: 1, 0.87: 0.8, 1: 1}))),
        "Head": Pose((14, 0, 7 * wave(share))),
        "Eyes": Pose(size=(1.1, 0.35, 1)),
        "Hat": Pose((25 * wave(share), 0, 0)),
        "Scarf": Pose((-50 * hop, 0, 0)),
        "ArmL": Pose((0, 0, -65 - 20 * wave(share, 2))),
        "ArmR": Pose((0, 0, 50 + 25 * hop)),
        "Staff": Pose((10, 0, -55 - 25 * hop)),
        "Lantern": Pose((0, 0, 20 * wave(share)), size=(1.25, 1.25, 1.25)),
        "LegL": Pose((0, 0, -22 * hop)),
        "LegR": Pose((0, 0, 22 * hop)),
    }
