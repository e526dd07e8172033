"""Gathers the skins and morph targets of a document's primitives into one table."""

import numpy as np

from venus._models.deformable import MOST_TEXELS, Deformable
from venus._models.gltf import nodes
from venus._models.gltf.accessors import Accessors
from venus._models.gltf.primitives import Corners
from venus._models.gltf.schema import item
from venus._models.surfaces import Array, Surface, merged

_MOST_JOINTS = 200_000
_TEXEL_SIZE = 3 * 16
"""Bytes, while it is being read."""


class Deformers:
    def __init__(self, accessors: Accessors) -> None:
        self._accessors, self._document = accessors, accessors.container.document
        self._places = nodes.weight_places(self._document)
        self._reaches = np.zeros(sum(map(len, self._places.values())))
        self._surfaces: list[Surface] = []
        self._table: list[Array] = []
        self._texels = self._morphed = 0
        self._joints: list[int] = []
        self._inverse_binds: list[Array] = []
        self._firsts: dict[tuple[str, int], int] = {}
        """The first joint of each skin, and of each node with no skin."""
        self._moved: list[tuple[Array, Array]] = []
        """Joints, and a vertex that each of them moves."""

    def add(self, node: int, corners: Corners, surface: Surface, is_mirrored: bool) -> None:
        """`surface` is of those corners, in the space of their mesh."""
        used, chosen, vertex_of = np.unique(corners.faces.ravel(), return_index=True, return_inverse=True)
        headers = np.column_stack(
            [*self._skin(node, corners, chosen, surface.rows), *self._morphs(node, corners, used)]
        )
        rows = np.hstack([surface.rows, headers[vertex_of]], dtype="f4")
        if "NORMAL" not in corners.primitive.attributes:
            rows[:, 3:6] = 0
        if is_mirrored:
            rows = rows.reshape(-1, 3, rows.shape[1])[:, ::-1].reshape(rows.shape)
        self._surfaces.append(Surface(rows, surface.material))

    def finish(self) -> Deformable:
        surfaces, table = merged(self._surfaces), np.vstack(self._table)
        if not np.isfinite(table).all():
            raise ValueError("it has numbers that are not finite")
        joints, points = (np.concatenate(each) for each in zip(*self._moved, strict=True))
        low, high = np.full((2, len(self._joints), 3), [[[np.inf]], [[-np.inf]]], "f4")
        np.minimum.at(low, joints, points)
        np.maximum.at(high, joints, points)
        is_used = low[:, 0] <= high[:, 0]
        return Deformable(
            surfaces,
            table,
            len(self._document.nodes),
            np.array(self._joints),
            np.concatenate(self._inverse_binds),
            nodes.rest_weights(self._document, self._places),
            np.where(is_used[:, None], (low + high) / 2, 0),
            np.where(is_used, np.linalg.norm(high - low, axis=1) / 2, -1),
            self._reaches,
        )

    def _skin(self, node: int, corners: Corners, chosen: Array, rows: Array) -> tuple[Array, Array]:
        index, points = self._document.nodes[node].skin, rows[chosen, :3]
        if index is None or "JOINTS_0" not in corners.primitive.attributes:
            if ("node", node) not in self._firsts:
                self._add_joints(("node", node), [node], np.eye(4)[None])
            joint = self._firsts["node", node]
            self._moved.append((np.full(2, joint), np.array([points.min(axis=0), points.max(axis=0)])))
            return np.full(len(chosen), self._append(np.array([[joint, 1, 0, 0]]))), np.ones(len(chosen))
        skin = item(self._document.skins, index, "skin")
        if ("skin", index) not in self._firsts:
            self._add_joints(("skin", index), skin.joints, nodes.inverse_binds(self._accessors, skin))
        sets = [[each.reshape(-1, 4)[chosen] for each in pair] for pair in corners.influences(len(skin.joints))]
        joints, weights = (np.hstack(each) for each in zip(*sets, strict=True))
        # Exporters round weights, so they may not add up to 1.
        joints, weights = joints + self._firsts["skin", index], weights / np.maximum(weights.sum(axis=1), 1e-9)[:, None]
        self._moved.append((joints[weights != 0], points[weights.nonzero()[0]]))
        first, each = self._append(np.stack([joints, weights], axis=2).reshape(-1, 4)), joints.shape[1] // 2
        return first + each * np.arange(len(chosen)), np.full(len(chosen), each)

    def _morphs(self, node: int, corners: Corners, used: Array) -> tuple[Array, Array]:
        """Only those that move a vertex are listed for it, as most of a face's leave most of it alone."""
        vertices, entries = [np.empty(0, np.intp)], [np.empty((0, 8), "f4")]
        for weight, target in zip(self._places.get(node, ()), corners.primitive.targets, strict=False):
            self._morphed += len(used)
            if self._morphed > 4 * MOST_TEXELS:
                raise ValueError(f"its morph targets have more than {4 * MOST_TEXELS:,} vertices in all")
            moves = np.zeros((len(used), 8), "f4")
            for name, start in (("POSITION", 0), ("NORMAL", 4)):
                if name in target and name in corners.primitive.attributes:
                    if len(stored := self._accessors.read(target[name], "VEC3")) <= used[-1]:
                        raise ValueError(f"an index is past the end of a morph target's {name}")
                    moves[:, start : start + 3] = stored[used]
            self._reaches[weight] = max(self._reaches[weight], np.linalg.norm(moves[:, :3], axis=1).max())
            vertices.append(np.flatnonzero(moves.any(axis=1)))
            moves[:, 3] = weight
            self._claim(2 * len(vertices[-1]))
            entries.append(moves[vertices[-1]])
        owners = np.concatenate(vertices)
        self._table.append(np.vstack(entries)[owners.argsort(kind="stable")].reshape(-1, 4))
        counts = np.bincount(owners, minlength=len(used))
        return self._texels - 2 * (len(owners) - counts.cumsum() + counts), counts

    def _add_joints(self, key: tuple[str, int], joints: list[int], inverse_binds: Array) -> None:
        item(self._document.nodes, max(joints, default=0), "node")
        self._firsts[key] = len(self._joints)
        self._joints += joints
        self._inverse_binds.append(inverse_binds)
        if len(self._joints) > _MOST_JOINTS:
            raise ValueError(f"its skins have more than {_MOST_JOINTS:,} joints")

    def _append(self, texels: Array) -> int:
        self._claim(len(texels))
        self._table.append(texels.astype("f4"))
        return self._texels - len(texels)

    def _claim(self, texels: int) -> None:
        self._texels += texels
        if self._texels > MOST_TEXELS:
            raise ValueError("its skins and morph targets are too large")
        self._accessors.container.source.claim(texels * _TEXEL_SIZE)
