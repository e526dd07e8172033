"""The enemies, and the egg that they hatch from."""

from game_art.motion import blink, keyed, wave
from game_art.palette import BARK, CREAM, FLAME, GLOOM, GOLD, INK, LEAF, MINT, ORCHID, PINE, PINK, RED, VIOLET
from game_art.rigs import Bone, Pose, Poses, Rig, squash
from game_art.shapes import ball, cushion, join, lathe, tube


def gloom() -> Rig:
    body = ball(0.6, VIOLET, 10).scaled(1.03, 0.88, 1).at(0, 0.6).faded(GLOOM, 1, 0.1).mottled()
    spike = lathe(4, [(0.13, 0.44), (0, 0.76)], GLOOM).faded(ORCHID, 0.5, 0.76)
    body += join(spike.turned(x=lean).at(0, 0.6) for lean in (0, 32, 64))
    body += cushion([(-0.2, 0.05), (-0.1, -0.06), (0.1, -0.06), (0.2, 0.05)], 0.14, INK).at(0, 0.55, -0.56)
    body += lathe(3, [(0, -0.12), (0.045, 0), (0, 0.01)], CREAM).at(0.1, 0.59, -0.62).paired().glowing()
    eye = cushion([(-0.13, -0.02), (-0.04, -0.11), (0.1, -0.08), (0.15, 0.13)], 0.12, MINT).glowing()
    eye += ball(0.04, INK, 4).scaled(0.9, 1.6, 0.6).at(0, -0.02, -0.06)
    horn = tube(5, [(0.28, 0.92, -0.05, 0.17), (0.48, 1.12, -0.05, 0.12), (0.46, 1.42, -0.08, 0)], GLOOM).faded(
        PINK, 1.05, 1.45
    )
    tail = tube(5, [(0, 0.3, 0.42, 0.13), (0.05, 0.36, 0.75, 0.08), (0.08, 0.62, 0.9, 0.02)], GLOOM)
    foot = ball(0.17, GLOOM, 6).scaled(1, 0.7, 1.35).at(0.28, 0.12, -0.14)
    bones = {
        "Root": Bone("", (0, 0, 0)),
        "Body": Bone("Root", (0, 0.15, 0), body),
        "Eyes": Bone("Body", (0, 0.8, -0.5), eye.turned(x=22, y=-22).at(0.22, 0.8, -0.5).paired()),
        "HornL": Bone("Body", (-0.28, 0.92, 0), horn.mirrored()),
        "HornR": Bone("Body", (0.28, 0.92, 0), horn),
        "Tail": Bone("Body", (0, 0.3, 0.42), tail + ball(0.1, PINK, 5).at(0.08, 0.66, 0.9).glowing()),
        "FootL": Bone("Root", (-0.3, 0.1, -0.1), foot.mirrored()),
        "FootR": Bone("Root", (0.3, 0.1, -0.1), foot),
    }
    return _pouncer(bones)


def crab() -> Rig:
    """On the gloom's bones, with claws for horns."""
    shell = ball(0.56, RED, 9).scaled(1.05, 0.55, 0.85).at(0, 0.42).faded(CREAM, 0.4, 0.12).mottled()
    shell += join(
        lathe(4, [(0.09, 0), (0, 0.2)], GOLD).at(x, y, z)
        for x, y, z in ((0, 0.68, 0.1), (-0.27, 0.62, 0.14), (0.27, 0.62, 0.14))
    )
    eye = (
        tube(4, [(0.14, 0.55, -0.3, 0.04), (0.19, 0.8, -0.34, 0.035)], RED)
        + ball(0.11, CREAM, 6).at(0.19, 0.84, -0.34).glowing()
    )
    claw = tube(4, [(0.4, 0.38, -0.2, 0.07), (0.62, 0.42, -0.42, 0.06)], RED)
    claw += tube(
        5, [(0.58, 0.38, -0.38, 0), (0.68, 0.5, -0.52, 0.19), (0.66, 0.72, -0.62, 0.13), (0.5, 0.88, -0.68, 0)], FLAME
    )
    claw += tube(4, [(0.6, 0.46, -0.52, 0.11), (0.44, 0.56, -0.66, 0.07), (0.42, 0.72, -0.7, 0)], GOLD)
    leg = tube(4, [(0.35, 0.32, 0, 0.07), (0.68, 0.34, 0, 0.06), (0.78, 0, 0, 0)], RED)
    legs = join(leg.turned(y=turn) for turn in (8, -18, -44))
    bones = {
        "Root": Bone("", (0, 0, 0)),
        "Body": Bone("Root", (0, 0.2, 0), shell),
        "Eyes": Bone("Body", (0, 0.6, -0.3), (eye + ball(0.055, INK, 5).at(0.18, 0.87, -0.42)).paired()),
        "HornL": Bone("Body", (-0.4, 0.38, -0.2), claw.mirrored()),
        "HornR": Bone("Body", (0.4, 0.38, -0.2), claw),
        "FootL": Bone("Root", (-0.35, 0.3, 0), legs.mirrored()),
        "FootR": Bone("Root", (0.35, 0.3, 0), legs),
    }
    return _pouncer(bones)


def _pouncer(bones: dict[str, Bone]) -> Rig:
    def horns(back: float, out: float) -> Poses:
        return {"HornL": Pose((back, 0, out)), "HornR": Pose((back, 0, -out))}

    def idle(share: float) -> Poses:
        return horns(0, 7 * wave(share, 2, 0.2)) | {
            "Body": Pose((0, 14 * wave(share), 0), size=squash(1 + 0.05 * wave(share, 2))),
            "Eyes": Pose(size=blink(share)),
            "Tail": Pose((0, 25 * wave(share, 2), 0)),
        }

    def walk(share: float) -> Poses:
        step, lift, bounce = wave(share), wave(share, 1, -0.25), wave(share, 2)
        return horns(8, 12 * wave(share, 2, 0.2)) | {
            "Body": Pose((-6, 0, 9 * lift), (0, 0.04 * bounce, 0), squash(1 + 0.07 * bounce)),
            "Tail": Pose((0, 35 * step, 0)),
            "FootL": Pose(move=(0, 0.14 * max(lift, 0), -0.15 * step)),
            "FootR": Pose(move=(0, 0.14 * max(-lift, 0), 0.15 * step)),
        }

    def crouch(share: float) -> Poses:
        low = keyed(share, {0: 0, 0.45: 1})
        return horns(15 * low, 28 * low) | {
            "Body": Pose((-8 * low, 0, 4 * low * wave(share, 4)), (0, 0, 0.15 * low), squash(1 - 0.36 * low)),
            "Eyes": Pose(size=(1, 1 + 0.4 * low, 1)),
            "Tail": Pose((-30 * low, 25 * wave(share, 4), 0)),
        }

    def pounce(share: float) -> Poses:
        flight = keyed(share, {0: 0, 0.2: 1, 0.6: 0.8, 1: 0})
        feet = Pose((45 * flight, 0, 0), (0, 0.28 * flight, -0.3 * flight))
        size = 1 - 0.15 * flight, keyed(share, {0: 0.64, 0.25: 1.05, 1: 1}), 1 + 0.3 * flight
        body = Pose((16 * flight, 0, 0), (0, 0.15 * flight, 0), size)
        return horns(35 * flight, 0) | {"Body": body, "Tail": Pose((35 * flight, 0, 0)), "FootL": feet, "FootR": feet}

    return Rig(bones, {"idle": (2, idle), "walk": (0.5, walk), "crouch": (0.4, crouch), "pounce": (0.45, pounce)})


def spitter() -> Rig:
    leaf = cushion([(0, -0.45), (0.24, -0.1), (0.18, 0.2), (0, 0.5), (-0.18, 0.2), (-0.24, -0.1)], 0.1, PINE)
    leaves = leaf.faded(LEAF, -0.3, 0.5).at(0, 0.45).turned(x=68).at(0, 0.03).around(6)
    stem = tube(6, [(0, 0, 0, 0.26), (0, 0.35, 0.14, 0.15), (0, 0.8, 0.14, 0.14)], PINE)
    # The head is made with its mouth up, and then laid forward.
    profile = (0, -0.5), (0.36, -0.38), (0.52, -0.05), (0.42, 0.28), (0.2, 0.48), (0.31, 0.68), (0.2, 0.7), (0, 0.4)
    head = lathe(8, profile, [ORCHID] * 4 + [PINK, PINK, INK], twist=0.5).faded(GLOOM, 0.05, -0.7).mottled()
    head += leaf.scaled(0.8, 0.6, 1).faded(PINK, -0.4, 0.1).at(0, 0.62).turned(x=112).at(0, -0.05).around(7)
    eye = ball(0.13, MINT, 6).glowing() + ball(0.06, INK, 4).scaled(0.8, 1.4, 0.7).at(0, 0.02, -0.11)
    bones = {
        "Root": Bone("", (0, 0, 0), leaves),
        "Stem": Bone("Root", (0, 0, 0), stem),
        "Head": Bone("Stem", (0, 0.9, 0.1), head.turned(x=-90).at(0, 1)),
        "Eyes": Bone("Head", (0, 1.36, -0.25), eye.at(0.2, 1.36, -0.25).paired()),
    }

    def idle(share: float) -> Poses:
        head = Pose((5 * wave(share, 2), 0, -9 * wave(share, 1, 0.15)), size=[1 + 0.03 * wave(share, 2)] * 3)
        return {"Stem": Pose((0, 0, 6 * wave(share))), "Head": head, "Eyes": Pose(size=blink(share))}

    def spit(share: float) -> Poses:
        swell = keyed(share, {0: 0, 0.62: 1, 0.75: -0.8, 1: 0})
        head = Pose((-8 * swell, 0, 0), size=(1 + 0.3 * swell, 1 + 0.3 * swell, 1 - 0.2 * swell))
        return {"Stem": Pose((18 * swell, 0, 0)), "Head": head}

    return Rig(bones, {"idle": (2.4, idle), "spit": (0.7, spit)})


def nest() -> Rig:
    twig = tube(3, [(-0.42, 0.03, 0.4, 0), (0, 0.14, 0.47, 0.09), (0.46, 0.24, 0.44, 0)], BARK)
    bed = lathe(7, [(0.6, 0), (0.45, 0.17), (0, 0.08)], GLOOM) + twig.around(8).rough(0.03).mottled(0.2)
    egg = lathe(8, [(0, 0.05), (0.27, 0.14), (0.36, 0.4), (0.29, 0.68), (0.15, 0.87), (0, 0.92)], VIOLET, twist=0.5)
    spot = ball(0.075, PINK, 5).scaled(1, 1, 0.45).glowing()
    spots = spot.at(0, 0.42, 0.335).around(4) + spot.turned(x=-28).at(0, 0.69, 0.265).around(3).turned(y=40)

    def idle(share: float) -> Poses:
        stir = keyed(share, {0: 0, 0.2: 1, 0.6: 0})
        return {"Egg": Pose((0, 0, 11 * stir * wave(share, 4)), size=squash(1 + 0.07 * stir))}

    bones = {"Root": Bone("", (0, 0, 0), bed), "Egg": Bone("Root", (0, 0.1, 0), egg.faded("#c9a8ff", 0.3, 1) + spots)}
    return Rig(bones, {"idle": (1.8, idle)})
