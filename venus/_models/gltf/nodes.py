"""The hierarchy of a document: which nodes are shown, and where each is."""

from collections.abc import Iterator

import numpy as np
from pyglm import glm

from venus._models.gltf.accessors import Accessors
from venus._models.gltf.schema import Document, Node, Skin, item
from venus._models.surfaces import Array

_MOST_NODES = 100_000


def shown(document: Document) -> list[int]:
    """The nodes of the default scene, or all if there is no scene."""
    roots = item(document.scenes, document.scene, "scene").nodes if document.scenes else _roots(document)
    return [index for index, _ in _descend(document, roots)]


def world_matrices(document: Document) -> list[Array]:
    """For each node, in the space of the model."""
    if len(document.nodes) > _MOST_NODES:
        raise ValueError(f"it has more than {_MOST_NODES:,} nodes")
    matrices: dict[int | None, Array] = {None: np.eye(4)}
    for index, parent in _descend(document, _roots(document)):
        matrices[index] = matrices[parent] @ _local(document.nodes[index])
    if len(matrices) <= len(document.nodes):
        raise ValueError("its nodes form a loop")
    return [matrices[index] for index in range(len(document.nodes))]


def joint_matrices(accessors: Accessors, skin: Skin, matrices: list[Array]) -> Array:
    """For each joint, from where a vertex was bound to where it is."""
    joints = np.array([item(matrices, joint, "node") for joint in skin.joints]).reshape(-1, 4, 4)
    if skin.inverse_bind_matrices is None:
        return joints
    unbind = accessors.read(skin.inverse_bind_matrices, "MAT4")
    if len(unbind) < len(joints):
        raise ValueError("a skin has fewer inverse bind matrices than joints")
    return np.asarray(joints @ unbind[: len(joints)])


def _roots(document: Document) -> list[int]:
    children = {child for node in document.nodes for child in node.children}
    return [index for index in range(len(document.nodes)) if index not in children]


def _descend(document: Document, roots: list[int]) -> Iterator[tuple[int, int | None]]:
    """Each node with its parent, parents first."""
    waiting: list[tuple[int, int | None]] = [(root, None) for root in reversed(roots)]
    seen = set()
    while waiting:
        index, parent = waiting.pop()
        if index in seen:
            raise ValueError(f"node {index} is in the hierarchy twice")
        seen.add(index)
        waiting += [(child, index) for child in reversed(item(document.nodes, index, "node").children)]
        yield index, parent


def _local(node: Node) -> Array:
    if node.matrix:
        return np.array(node.matrix).reshape(4, 4).T
    x, y, z, w = node.rotation
    matrix = np.array(glm.mat4_cast(glm.normalize(glm.dquat(w, x, y, z)))) * (*node.scale, 1)
    matrix[:3, 3] = node.translation
    return np.asarray(matrix)
