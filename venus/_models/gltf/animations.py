"""A document's nodes and animations, as a rig."""

from collections.abc import Iterator

import msgspec
import numpy as np
from pyglm import glm

from venus._base.wording import quote
from venus._models.curves import Channel, Clip, unit
from venus._models.gltf import nodes, schema
from venus._models.gltf.accessors import Accessors
from venus._models.gltf.schema import item
from venus._models.rig import NUMBERS, PARTS, Rig
from venus._models.surfaces import Array

_MOST_CLIPS, _MOST_CHANNELS = 10_000, 200_000
_LONGEST_NAME = 1024
# In bytes: for a node, a clip, and each number of a key that is kept.
_NODE_SIZE, _CLIP_SIZE, _NUMBER_SIZE = 400, 2000, 40


class RigReader:
    def __init__(self, accessors: Accessors, most_bytes: float) -> None:
        self._accessors, self._document, self._most = accessors, accessors.container.document, most_bytes
        self._size = self._channels = 0
        self._work = 0
        """Numbers that have been looked at. Channels may share their keys, so the file's size does not bound it."""
        self._times: dict[int, Array] = {}
        self._problems: list[str] = []
        self._rest: Array = np.empty(0)
        self._moved: set[int] = set()
        self._weights: dict[int, range] = {}

    def read(self) -> Rig:
        document = self._document
        matrices = nodes.world_matrices(document)
        if not np.isfinite(matrices).all():
            raise ValueError("it has numbers that are not finite")
        self._weights = nodes.weight_places(document)
        self._claim(_NODE_SIZE * len(matrices))
        for number, skin in enumerate(document.skins):
            try:
                self._look_at(16 * len(skin.joints))
                nodes.joint_matrices(self._accessors, skin, matrices)
            except ValueError as error:
                self._problems.append(f"skin {number} is broken: {error}")
        rest = np.array([_transform(node) for node in document.nodes], np.float64).reshape(-1, NUMBERS)
        rest[:, PARTS["rotation"]] = unit(rest[:, PARTS["rotation"]])
        self._rest = np.append(rest, nodes.rest_weights(document, self._weights))
        clips, broken = self._clips()
        fixed = [index for index, node in enumerate(document.nodes) if node.matrix and index not in self._moved]
        names = {name: index for index, node in reversed(list(enumerate(document.nodes))) if (name := _name(node.name))}
        return Rig(
            dict(reversed(names.items())),
            len(matrices),
            len(self._rest) - rest.size,
            np.array(nodes.links(document), np.int64).reshape(-1, 2),
            np.array([[index, *nodes.local(document.nodes[index]).ravel()] for index in fixed], np.float64),
            Clip(0.0, self._rest, []),
            clips,
            broken,
            list(dict.fromkeys([*broken.values(), *self._problems])),
            self._size,
        )

    def _clips(self) -> tuple[dict[str, Clip], dict[str, str]]:
        clips: dict[str, Clip] = {}
        broken: dict[str, str] = {}
        if not isinstance(written := self._document.animations or [], list):
            raise ValueError("its animations are not a list")
        if len(written) > _MOST_CLIPS:
            raise ValueError(f"it has more than {_MOST_CLIPS:,} clips")
        for number, tree in enumerate(written):
            name = (isinstance(tree, dict) and _name(tree.get("name"))) or f"animation_{number}"
            while name in clips or name in broken:
                name += f"_{number}"
            try:
                self._claim(_CLIP_SIZE + self._rest.nbytes)
                clips[name] = self._clip(name, msgspec.convert(tree, schema.Animation, strict=False))
            except (ValueError, msgspec.ValidationError) as error:
                broken[name] = f"the clip {quote(name)} is broken: {error}"
            self._check_limits()
        return clips, broken

    def _clip(self, name: str, animation: schema.Animation) -> Clip:
        seconds = max((self._input(each.input)[-1] for each in animation.samplers), default=0)
        channels = []
        for channel in self._read_channels(name, animation):
            self._claim(0 if channel.is_still else _NUMBER_SIZE * channel.values.size)
            channels.append(channel)
        return Clip(max(float(seconds), 0.0), self._rest, channels)

    def _read_channels(self, name: str, animation: schema.Animation) -> Iterator[Channel]:
        count = len(self._document.nodes)
        self._channels += len(animation.channels)
        self._check_limits()
        # The format forbids two channels for one target. The last of them counts.
        for target, index in {each.target: each.sampler for each in animation.channels}.items():
            if target.node is None or (target.path not in PARTS and target.path != "weights"):
                self._problems.append(f"the clip {quote(name)} animates {quote(target.path)}, which is not supported")
                continue
            sampler, _ = item(animation.samplers, index, "sampler"), item(self._document.nodes, target.node, "node")
            if target.path in PARTS:
                place, width = NUMBERS * target.node + PARTS[target.path].start, len(PARTS[target.path])
                self._moved.add(target.node)
            elif weights := self._weights.get(target.node):
                place, width = NUMBERS * count + weights.start, len(weights)
            else:
                self._problems.append(f"the clip {quote(name)} has weights for node {target.node}, which has no morphs")
                continue
            times, parts = self._input(sampler.input), 3 if sampler.interpolation == "CUBICSPLINE" else 1
            keys = self._accessors.read(sampler.output, f"VEC{width}" if target.path in PARTS else "SCALAR")
            self._look_at(keys.size)
            if len(keys) != (needed := len(times) * parts * (1 if target.path in PARTS else width)):
                raise ValueError(f"sampler {index} has {len(keys):,} values, where its times need {needed:,}")
            if not np.isfinite(keys).all():
                raise ValueError(f"sampler {index} has values that are not finite")
            keys = keys.astype("f8").reshape(len(times), parts, width)
            if target.path == "rotation" and not keys[:, parts // 2].any(axis=1).all():
                raise ValueError(f"sampler {index} has a rotation that is all zeros")
            yield Channel(place, times, keys, target.path, sampler.interpolation)

    def _input(self, index: int) -> Array:
        if index not in self._times:
            self._look_at(self._accessors.declared(index, "SCALAR").count)
            times = self._accessors.read(index, "SCALAR").astype("f8")
            if not len(times):
                raise ValueError(f"accessor {index} has no times")
            if not (np.abs(times) < 1e6).all():
                raise ValueError(f"accessor {index} has times that are not finite, or are over a million seconds")
            if (times[1:] < times[:-1]).any():
                raise ValueError(f"the times in accessor {index} are not in order")
            self._times[index] = times
        return self._times[index]

    def _claim(self, size: int) -> None:
        self._size += size
        self._check_limits()

    def _look_at(self, numbers: int) -> None:
        self._work += numbers
        self._check_limits()

    def _check_limits(self) -> None:
        if max(self._size, 8 * self._work) > self._most:
            raise ValueError("its nodes and clips are over the host_memory limit")
        if self._channels > _MOST_CHANNELS:
            raise ValueError(f"its clips have more than {_MOST_CHANNELS:,} channels")


def _name(written: object) -> str:
    return written[:_LONGEST_NAME] if isinstance(written, str) else ""


def _transform(node: schema.Node) -> tuple[float, ...]:
    if not node.matrix:
        return (*node.translation, *(node.rotation if any(node.rotation) else (0, 0, 0, 1)), *node.scale)
    # The format forbids a clip to move such a node, but some exporters do.
    columns = np.array(node.matrix).reshape(4, 4)[:, :3]
    scale = np.linalg.norm(columns[:3], axis=1) * (-1 if np.linalg.det(columns[:3]) < 0 else 1, 1, 1)
    turn = glm.quat_cast(glm.dmat3(*(columns[:3] / np.where(scale, scale, 1)[:, None]).ravel().tolist()))
    return (*columns[3], turn.x, turn.y, turn.z, turn.w, *scale)
