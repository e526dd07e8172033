"""The hierarchy of a document: which nodes are shown, and where each is."""

from collections.abc import Iterator

import numpy as np
from pyglm import glm

from venus._models.gltf.accessors import Accessors
from venus._models.gltf.schema import Document, Node, Skin, item
from venus._models.surfaces import Array

_MOST_NODES = _MOST_WEIGHTS = 100_000


def shown(document: Document) -> list[int]:
    """The nodes of the default scene, or all if there is no scene."""
    tops = item(document.scenes, document.scene, "scene").nodes if document.scenes else roots(document)
    return [index for index, _ in _descend(document, tops)]


def world_matrices(document: Document) -> list[Array]:
    """For each node, in the space of the model."""
    if len(document.nodes) > _MOST_NODES:
        raise ValueError(f"it has more than {_MOST_NODES:,} nodes")
    matrices: dict[int | None, Array] = {None: np.eye(4)}
    for index, parent in _descend(document, roots(document)):
        matrices[index] = matrices[parent] @ local(document.nodes[index])
    if len(matrices) <= len(document.nodes):
        raise ValueError("its nodes form a loop")
    return [matrices[index] for index in range(len(document.nodes))]


def links(document: Document) -> list[tuple[int, int]]:
    """Each node that has a parent, with that parent. Parents come first."""
    return [(index, parent) for index, parent in _descend(document, roots(document)) if parent is not None]


def joint_matrices(accessors: Accessors, skin: Skin, matrices: list[Array]) -> Array:
    """For each joint, from where a vertex was bound to where it is."""
    joints = np.array([item(matrices, joint, "node") for joint in skin.joints]).reshape(-1, 4, 4)
    return np.asarray(joints @ inverse_binds(accessors, skin))


def inverse_binds(accessors: Accessors, skin: Skin) -> Array:
    if skin.inverse_bind_matrices is None:
        return np.tile(np.eye(4), (len(skin.joints), 1, 1))
    matrices = accessors.read(skin.inverse_bind_matrices, "MAT4")
    if len(matrices) < len(skin.joints):
        raise ValueError("a skin has fewer inverse bind matrices than joints")
    if not np.isfinite(matrices := matrices[: len(skin.joints)]).all():
        raise ValueError("a skin has inverse bind matrices that are not finite")
    return matrices


def weight_places(document: Document) -> dict[int, range]:
    """For each node whose mesh has morph targets, where its weights are among the model's."""
    counts = [max((len(each.targets) for each in mesh.primitives), default=0) for mesh in document.meshes]
    places, total = {}, 0
    for index, node in enumerate(document.nodes):
        if node.mesh is not None and (count := item(counts, node.mesh, "mesh")):
            places[index] = range(total, total := total + count)
    if total > _MOST_WEIGHTS:
        raise ValueError(f"it has more than {_MOST_WEIGHTS:,} morph weights")
    return places


def rest_weights(document: Document, places: dict[int, range]) -> Array:
    weights = np.zeros(sum(map(len, places.values())))
    for index, place in places.items():
        node = document.nodes[index]
        given = (node.weights or document.meshes[node.mesh or 0].weights)[: len(place)]
        weights[place.start : place.start + len(given)] = given
    return weights


def roots(document: Document) -> list[int]:
    children = {child for node in document.nodes for child in node.children}
    return [index for index in range(len(document.nodes)) if index not in children]


def _descend(document: Document, tops: list[int]) -> Iterator[tuple[int, int | None]]:
    """Each node with its parent, parents first."""
    waiting: list[tuple[int, int | None]] = [(root, None) for root in reversed(tops)]
    seen = set()
    while waiting:
        index, parent = waiting.pop()
        if index in seen:
            raise ValueError(f"node {index} is in the hierarchy twice")
        seen.add(index)
        waiting += [(child, index) for child in reversed(item(document.nodes, index, "node").children)]
        yield index, parent


def local(node: Node) -> Array:
    if node.matrix:
        return np.array(node.matrix).reshape(4, 4).T
    x, y, z, w = node.rotation
    matrix = np.array(glm.mat4_cast(glm.normalize(glm.dquat(w, x, y, z)))) * (*node.scale, 1)
    matrix[:3, 3] = node.translation
    return np.asarray(matrix)
