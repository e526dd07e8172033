"""Rays and overlaps."""

import rapier3d as rapier
from pyglm import glm

from venus._features.physics.parts import Parts
from venus._features.physics.query_types import Filter, Hit
from venus._features.physics.records import vec, xyz
from venus._scene.node import Node

_EVERYTHING, _SOLIDS = rapier.QueryFilter(), rapier.QueryFilter(rapier.QueryFilterFlags.EXCLUDE_SENSORS)


def raycast(
    queries: rapier.QueryPipeline, parts: Parts, origin: glm.dvec3, direction: glm.dvec3, reach: float, among: Filter
) -> Hit | None:
    """`direction` has length 1. A ray that starts inside a collider hits it at once."""
    ray = rapier.Ray(xyz(origin), xyz(direction))
    found = queries.cast_ray_and_get_normal(ray, reach, True, _filter(parts, among))
    if found is None:
        return None
    handle, hit = found
    distance = hit.time_of_impact + 0.0
    normal = vec(hit.normal) if distance > 0 else -direction
    return Hit(parts.by_handle[handle].owner, origin + direction * distance, normal + 0.0, distance)


def overlap_sphere(
    queries: rapier.QueryPipeline, parts: Parts, centre: glm.dvec3, radius: float, among: Filter
) -> list[Node]:
    """Oldest first."""
    found: set[Node] = set()

    def note(handle: rapier.ColliderHandle) -> bool:
        found.add(parts.by_handle[handle].owner)
        return True

    ball = rapier.SharedShape.ball(radius)
    queries.intersect_shape(rapier.Isometry3(xyz(centre)), ball, note, _filter(parts, among))
    return sorted(found, key=lambda node: node.id)


def _filter(parts: Parts, among: Filter) -> rapier.QueryFilter:
    if among.mask is None and among.ignore is None:
        return _EVERYTHING if among.triggers else _SOLIDS

    # Not Rapier's groups: those would also ask whether the collider's own mask accepts the query.
    def accepts(handle: rapier.ColliderHandle, _: rapier.Collider) -> bool:
        part = parts.by_handle[handle]
        return (among.mask is None or part.layer in among.mask) and among.ignore not in (part.node, part.owner)

    return (_EVERYTHING if among.triggers else _SOLIDS).predicate(accepts)
