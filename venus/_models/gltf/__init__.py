"""glTF 2.0, as text or binary."""

from collections.abc import Iterator

import numpy as np

from venus._models.deformable import Deformable
from venus._models.gltf import extensions, nodes, primitives
from venus._models.gltf.accessors import Accessors
from venus._models.gltf.container import Container, parsed_size
from venus._models.gltf.deformers import Deformers
from venus._models.gltf.schema import Primitive, item
from venus._models.source import Source
from venus._models.surfaces import TRIANGLE_SIZE, Array, Surface, limit_triangles

_MOST_PRIMITIVES = 100_000


def triangles(data: bytes, source: Source) -> Iterator[Array]:
    """The positions of their corners."""
    for _, corners, placement in _placed(open_file(data, source)):
        yield corners.positions(placement)


def surfaces(data: bytes, source: Source) -> Iterator[Surface]:
    from venus._models.gltf.materials import Materials

    accessors = open_file(data, source)
    materials = Materials(accessors.container, source.problems)
    for _, corners, placement in _placed(accessors):
        yield corners.surface(placement, materials.get(corners.primitive.material), source.problems)


def deformable(data: bytes, source: Source) -> Deformable:
    from venus._models.gltf.materials import Materials

    accessors = open_file(data, source)
    materials, deformers = Materials(accessors.container, source.problems), Deformers(accessors)
    for node, corners, placement in _placed(accessors):
        if len(corners):
            surface = corners.surface(np.eye(4), materials.get(corners.primitive.material), source.problems)
            deformers.add(node, corners, surface, primitives.mirrors(placement))
    return deformers.finish()


def open_file(data: bytes, source: Source) -> Accessors:
    source.claim(0, briefly=parsed_size(data))
    container = Container(data, source)
    extensions.check(container.document, source.problems)
    return Accessors(container)


def _placed(accessors: Accessors) -> Iterator[tuple[int, primitives.Corners, Array]]:
    """Each primitive of the default scene, after its node, in the pose that the nodes and weights give it."""
    document, source = accessors.container.document, accessors.container.source
    matrices = nodes.world_matrices(document)
    placed: list[tuple[int, Primitive, list[float]]] = []
    for index in nodes.shown(document):
        if (node := document.nodes[index]).mesh is not None:
            mesh = item(document.meshes, node.mesh, "mesh")
            placed += [(index, each, node.weights or mesh.weights) for each in mesh.primitives]
            if len(placed) > _MOST_PRIMITIVES:
                raise ValueError(f"it has more than {_MOST_PRIMITIVES:,} primitives")
    limit_triangles(declared := sum(primitives.triangle_count(document, each) for _, each, _ in placed))
    source.claim(declared * TRIANGLE_SIZE + accessors.size())

    triangles = 0
    for index, primitive, weights in placed:
        if lack := primitives.lack(primitive):
            source.problems.append(lack)
            continue
        corners = primitives.Corners(accessors, primitive, weights)
        # A compressed primitive may hold more than it declares.
        limit_triangles(triangles := triangles + len(corners))
        if triangles > declared:
            source.claim((triangles - declared) * TRIANGLE_SIZE)
            declared = triangles
        skin = document.nodes[index].skin
        if skin is not None and "JOINTS_0" in primitive.attributes:
            placement = corners.skinned(nodes.joint_matrices(accessors, item(document.skins, skin, "skin"), matrices))
        else:
            placement = matrices[index]
        yield index, corners, placement
