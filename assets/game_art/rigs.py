"""Shapes on a tree of bones, with clips, as a glTF file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from make_robot import Writer, quaternion

from game_art.shapes import Point, Shape

KEYS = 17


class Bone(NamedTuple):
    parent: str
    pivot: Point
    """In the model's space, as the shape is."""
    shape: Shape | None = None


class Pose(NamedTuple):
    turn: Point = (0, 0, 0)
    move: Point = (0, 0, 0)
    size: Point = (1, 1, 1)


Poses = dict[str, Pose]


@dataclass
class Rig:
    bones: dict[str, Bone]
    """The first is the root."""
    clips: dict[str, tuple[float, Callable[[float], Poses]]] = field(default_factory=dict)
    """The seconds of each, and its poses at a share of that."""


def squash(height: float) -> Point:
    """A size that keeps the volume."""
    return height**-0.5, height, height**-0.5


def _primitive(writer: Writer, shape: Shape, glows: bool, pivot: Point) -> dict[str, Any]:
    """With no normals, which makes the faces flat and lets them share corners."""
    chosen = shape.glows == glows
    places, colors = np.rint((shape.corners[chosen] - pivot) * 1024), np.rint(shape.colors[chosen] ** 2.2 * 65535)
    rows, indices = np.unique(np.dstack([places, colors]).reshape(-1, 6).astype(int), axis=0, return_inverse=True)
    paint = writer.accessor(np.pad(rows[:, 3:], ((0, 0), (0, 1)), constant_values=65535), "<u2")
    writer.document["accessors"][paint]["normalized"] = True
    attributes = {"POSITION": writer.accessor(rows[:, :3] / 1024), "COLOR_0": paint}
    return {"attributes": attributes, "indices": writer.accessor(indices.ravel(), "<u2"), "material": int(glows)}


def _clip(writer: Writer, name: str, rig: Rig, nodes: list[dict[str, Any]]) -> dict[str, Any]:
    seconds, pose = rig.clips[name]
    shares = np.linspace(0, 1, KEYS)
    times, poses = writer.accessor(shares * seconds), [pose(share) for share in shares]
    samplers, channels = [], []
    for index, node in enumerate(nodes):
        keys = np.array([Pose(), *(at.get(node["name"], Pose()) for at in poses)], float)
        turns, moves, sizes = keys.swapaxes(0, 1)
        tracks = {"rotation": list(map(quaternion, turns)), "translation": moves + node["translation"], "scale": sizes}
        for path, track in tracks.items():
            rest, *values = np.rint(np.array(track) * 4096).astype(int) / 4096
            if (values != rest).any():
                channels.append({"sampler": len(samplers), "target": {"node": index, "path": path}})
                samplers.append({"input": times, "output": writer.accessor(values)})
    return {"name": name, "samplers": samplers, "channels": channels}


def glb(model: Rig | Shape) -> bytes:
    rig = model if isinstance(model, Rig) else Rig({"Root": Bone("", (0, 0, 0), model)})
    writer, nodes, meshes = Writer(), [], []
    for name, (parent, pivot, shape) in rig.bones.items():
        node = {"name": name, "translation": np.subtract(pivot, rig.bones[parent].pivot if parent else 0).tolist()}
        if children := [n for n, bone in enumerate(rig.bones.values()) if bone.parent == name]:
            node["children"] = children
        if shape:
            node["mesh"] = len(meshes)
            meshes.append({"primitives": [_primitive(writer, shape, glows, pivot) for glows in np.unique(shape.glows)]})
        nodes.append(node)
    matte = {"pbrMetallicRoughness": {"metallicFactor": 0}}
    writer.document |= {
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [matte, matte | {"extensions": {"KHR_materials_unlit": {}}}],
        "extensionsUsed": ["KHR_materials_unlit"],
    }
    if rig.clips:
        writer.document["animations"] = [_clip(writer, name, rig, nodes) for name in rig.clips]
    return writer.binary()
