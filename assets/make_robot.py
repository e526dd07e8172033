"""Writes assets/robot.glb: a skinned robot that blinks, with Idle, Walk and Wave clips. Run it with no arguments."""

import json
import math
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Point = Sequence[float]
Turns = dict[str, Point]
"""Degrees about X, Y and Z, by bone."""

SHELL, TRIM, DARK, GLOW = (0.85, 0.86, 0.84), (0.95, 0.3, 0.04), (0.025, 0.03, 0.05), (0.1, 0.9, 1)
SIDES = {"L": -1, "R": 1}
# It faces -Z, which is forward. Each bone has its parent, and its place in the model.
BONES: dict[str, tuple[str, Point]] = {
    "Hips": ("", (0, 0.62, 0)),
    "Chest": ("Hips", (0, 0.76, 0)),
    "Head": ("Chest", (0, 1.12, 0)),
    "Antenna": ("Head", (0, 1.54, 0)),
}
for side, x in SIDES.items():
    BONES |= {
        f"Arm{side}": ("Chest", (0.31 * x, 1.03, 0)),
        f"Forearm{side}": (f"Arm{side}", (0.31 * x, 0.82, 0)),
        f"Hand{side}": (f"Forearm{side}", (0.31 * x, 0.6, 0)),
        f"Thigh{side}": ("Hips", (0.12 * x, 0.58, 0)),
        f"Shin{side}": (f"Thigh{side}", (0.12 * x, 0.34, 0)),
        f"Foot{side}": (f"Shin{side}", (0.12 * x, 0.1, 0)),
    }
NAMES = list(BONES)
RINGS, SEGMENTS, RATE = 12, 16, 24


def blob(centre: Point, half: Point, color: Point, bones: str, power: float = 0.5) -> dict[str, Array]:
    """A box with round corners, or with a `power` of 1 an ellipsoid. On two bones it bends where the second begins."""
    up, round_ = np.meshgrid(np.linspace(-1, 1, RINGS + 1) * np.pi / 2, np.arange(SEGMENTS) * math.tau / SEGMENTS)
    ball = np.stack([np.cos(up) * np.sin(round_), np.sin(up), np.cos(up) * np.cos(round_)], -1).reshape(-1, 3).round(9)
    points = np.sign(ball) * np.abs(ball) ** power * half + centre
    normals = np.sign(ball) * np.abs(ball) ** (2 - power) / half
    upper, lower = (bones.split() * 2)[:2]
    share = np.clip((BONES[lower][1][1] - points[:, 1]) / 0.16 + 0.5, 0, 1) * (upper != lower)
    grid = np.arange(len(ball)).reshape(SEGMENTS, -1)
    beside = np.roll(grid, -1, 0)
    quads = np.stack([grid[:, :-1], beside[:, :-1], beside[:, 1:], grid[:, 1:]], -1)
    return {
        "POSITION": points,
        "NORMAL": normals / np.linalg.norm(normals, axis=1, keepdims=True),
        "COLOR_0": np.tile(color, (len(ball), 1)),
        "JOINTS_0": np.outer(share > 0, (0, NAMES.index(lower), 0, 0))
        + np.outer(share < 1, (NAMES.index(upper), 0, 0, 0)),
        "WEIGHTS_0": np.column_stack([1 - share, share, 0 * share, 0 * share]),
        "indices": quads[..., [0, 1, 2, 0, 2, 3]].ravel(),
    }


def body() -> list[dict[str, Array]]:
    parts = [
        blob((0, 0.62, 0), (0.19, 0.08, 0.13), TRIM, "Hips"),
        blob((0, 0.72, 0), (0.13, 0.1, 0.1), DARK, "Hips"),
        blob((0, 0.92, 0), (0.24, 0.18, 0.17), SHELL, "Chest"),
        blob((0, 0.93, -0.16), (0.08, 0.08, 0.03), TRIM, "Chest", 1),
        blob((0, 0.93, 0.19), (0.15, 0.13, 0.07), TRIM, "Chest"),
        blob((0, 1.12, 0), (0.07, 0.06, 0.07), DARK, "Chest"),
        blob((0, 1.35, 0), (0.29, 0.21, 0.22), SHELL, "Head"),
        blob((0, 1.34, -0.16), (0.22, 0.13, 0.075), DARK, "Head"),
        blob((0, 1.62, 0), (0.012, 0.09, 0.012), DARK, "Antenna"),
        blob((0, 1.72, 0), (0.04, 0.04, 0.04), TRIM, "Antenna", 1),
    ]
    for side, x in SIDES.items():
        parts += [
            blob((0.29 * x, 1.35, 0), (0.04, 0.09, 0.09), TRIM, "Head", 0.8),
            blob((0.3 * x, 1.02, 0), (0.085, 0.085, 0.085), TRIM, f"Arm{side}", 1),
            blob((0.31 * x, 0.82, 0), (0.042, 0.22, 0.042), DARK, f"Arm{side} Forearm{side}", 0.8),
            blob((0.31 * x, 0.58, 0), (0.065, 0.085, 0.075), SHELL, f"Hand{side}", 0.75),
            blob((0.12 * x, 0.34, 0), (0.055, 0.27, 0.055), DARK, f"Thigh{side} Shin{side}", 0.8),
            blob((0.12 * x, 0.19, 0), (0.075, 0.085, 0.075), SHELL, f"Shin{side}"),
            blob((0.12 * x, 0.055, -0.04), (0.09, 0.055, 0.14), TRIM, f"Foot{side}"),
        ]
    return parts


def idle(share: float) -> tuple[float, Turns]:
    """The rise of the hips and the turns of the bones, at that share of the clip."""
    slow, breath = math.sin(share * math.tau), math.sin(2 * share * math.tau)
    turns: Turns = {
        "Head": (2 * breath, 14 * slow, 0),
        "Chest": (1.5 * breath, 3 * slow, 0),
        "Antenna": (0, 0, 6 * slow),
    }
    for side, x in SIDES.items():
        turns |= {f"Arm{side}": (0, 0, x * (9 + 2 * breath)), f"Forearm{side}": (14 + 3 * breath, 0, 0)}
    return 0, turns


def walk(share: float) -> tuple[float, Turns]:
    swing, bob = math.sin(share * math.tau), math.cos(2 * share * math.tau)
    turns: Turns = {"Hips": (0, 6 * swing, 0), "Chest": (-5, -12 * swing, 0), "Head": (4, 6 * swing, 0)}
    turns["Antenna"] = 10 + 10 * bob, 0, 0
    for side, x in SIDES.items():
        lift = max(x * math.cos(share * math.tau), 0) ** 2
        thigh, shin = 28 * x * swing + 18 * lift, -55 * lift
        turns |= {
            f"Thigh{side}": (thigh, 0, 0),
            f"Shin{side}": (shin, 0, 0),
            f"Foot{side}": (-0.7 * (thigh + shin), 0, 0),
        }
        turns |= {f"Arm{side}": (-28 * x * swing, 0, 9 * x), f"Forearm{side}": (28 - 12 * x * swing, 0, 0)}
    return 0.022 * (bob - 1), turns


def wave(share: float) -> tuple[float, Turns]:
    ramp = min(share * 5, (1 - share) * 5, 1)
    raised, flap = ramp * ramp * (3 - 2 * ramp), math.sin(4 * share * math.tau)
    turns = idle(0)[1] | {"Head": (4 * raised, 0, 9 * raised), "Chest": (0, 0, 5 * raised)}
    turns |= {"ArmR": (0, 0, 9 + 96 * raised), "ForearmR": (14 * (1 - raised), 0, (38 + 24 * flap) * raised)}
    return 0, turns | {"Antenna": (0, 0, 12 * flap * raised)}


def quaternion(degrees: Point) -> Point:
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(degrees) / 2), np.cos(np.radians(degrees) / 2)
    x, y = sx * cy * cz + cx * sy * sz, cx * sy * cz - sx * cy * sz
    return x, y, cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz


class Writer:
    def __init__(self) -> None:
        self.data = b""
        self.document: dict[str, Any] = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}

    def accessor(self, values: ArrayLike, kind: str = "<f4") -> int:
        array, views = np.asarray(values).astype(kind), self.document["bufferViews"]
        rows = array.reshape(len(array), -1)
        shape = {1: "SCALAR", 16: "MAT4"}.get(rows.shape[1], f"VEC{rows.shape[1]}")
        self.document["accessors"].append(
            {"bufferView": len(views), "componentType": {"u1": 5121, "<u2": 5123, "<f4": 5126}[kind], "type": shape}
            | {"count": len(rows), "min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        )
        views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes})
        self.data += array.tobytes() + bytes(-array.nbytes % 4)
        return len(views) - 1

    def primitive(self, parts: list[dict[str, Array]], material: int) -> dict[str, Any]:
        indices = np.concatenate([part["indices"] + n * len(part["POSITION"]) for n, part in enumerate(parts)])
        attributes = {
            name: self.accessor(np.vstack([part[name] for part in parts]), "u1" if name == "JOINTS_0" else "<f4")
            for name in parts[0]
            if name != "indices"
        }
        return {"attributes": attributes, "indices": self.accessor(indices, "<u2"), "material": material}

    def clip(self, name: str, seconds: float, pose: Callable[[float], tuple[float, Turns]], blinks: bool) -> Any:
        shares = np.linspace(0, 1, round(seconds * RATE) + 1)
        rises, turns = zip(*map(pose, shares), strict=True)
        times = self.accessor(shares * seconds)
        tracks = [(0, "translation", times, np.outer(rises, (0, 1, 0)) + BONES["Hips"][1])]
        tracks += [(NAMES.index(bone), "rotation", times, [quaternion(at[bone]) for at in turns]) for bone in turns[0]]
        if blinks:
            tracks.append((len(BONES) + 1, "weights", self.accessor(seconds / 2 + np.array([0, 0.08, 0.2])), [0, 1, 0]))
        return {
            "name": name,
            "samplers": [{"input": times, "output": self.accessor(keys)} for *_, times, keys in tracks],
            "channels": [{"sampler": n, "target": {"node": at[0], "path": at[1]}} for n, at in enumerate(tracks)],
        }

    def binary(self) -> bytes:
        text = json.dumps(self.document | {"buffers": [{"byteLength": len(self.data)}]}, separators=(",", ":")).encode()
        chunks = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.data)
        whole = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(whole)) + whole


def robot() -> bytes:
    writer, nodes, binds = Writer(), [], np.tile(np.eye(4), (len(BONES), 1, 1))
    for index, (name, (parent, place)) in enumerate(BONES.items()):
        nodes.append({"name": name, "translation": np.subtract(place, BONES[parent][1] if parent else 0).tolist()})
        if children := [n for n, each in enumerate(BONES.values()) if each[0] == name]:
            nodes[-1]["children"] = children
        binds[index, 3, :3] = np.negative(place)
    eyes = [blob((0.09 * x, 1.35, -0.23), (0.035, 0.055, 0.014), GLOW, "Head", 0.8) for x in SIDES.values()]
    shut = (np.vstack([eye["POSITION"] for eye in eyes]) - (0, 1.335, 0)) * (0, -0.88, 0)
    writer.document |= {
        "scene": 0,
        "scenes": [{"nodes": [0, len(nodes), len(nodes) + 1]}],
        "nodes": [*nodes, {"name": "Body", "mesh": 0, "skin": 0}, {"name": "Eyes", "mesh": 1, "skin": 0}],
        "skins": [{"joints": list(range(len(nodes))), "inverseBindMatrices": writer.accessor(binds)}],
        "materials": [{}, {"emissiveFactor": GLOW}],
        "meshes": [
            {"primitives": [writer.primitive(body(), 0)]},
            {"primitives": [writer.primitive(eyes, 1) | {"targets": [{"POSITION": writer.accessor(shut)}]}]},
        ],
        "animations": [
            writer.clip("Idle", 4, idle, blinks=True),
            writer.clip("Walk", 1, walk, blinks=False),
            writer.clip("Wave", 2.5, wave, blinks=True),
        ],
    }
    return writer.binary()


if __name__ == "__main__":
    Path(__file__).with_name("robot.glb").write_bytes(robot())
