"""Rays, casts and overlaps, which see every change so far."""

from functools import partial
from operator import attrgetter
from typing import Any

import rapier3d as rapier
from pyglm import glm

from venus._features.physics.bodies import put
from venus._features.physics.hits import SOLIDS, Filter, Hit, Touch, Xyz
from venus._features.physics.layers import EVERY_LAYER
from venus._features.physics.mirror import Mirror
from venus._features.physics.parts import Parts
from venus._features.physics.records import UPRIGHT, Body, Part, Pose, Standing, vec, xyz
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.space import xyzw

_FLAGS = (rapier.QueryFilterFlags.EXCLUDE_SENSORS, None)
_SOLIDS = rapier.QueryFilter(_FLAGS[False])
_SLACK, _GLANCING = 0.01, 0.1
_EVERY_GROUP = rapier.Group(EVERY_LAYER)


def _accepts(among: Filter, part: Part) -> bool:
    mask, ignore, triggers = among
    if not mask >> part.layer & 1 or (part.trigger and not triggers):
        return False
    return not ignore or ignore not in (part.node.slot, part.owner.slot)


class Queries:
    def __init__(self, graph: Graph, world: rapier.PhysicsWorld, mirror: Mirror, parts: Parts) -> None:
        self.shown_ahead: dict[Body, Pose] = {}
        """Kinematic bodies that Rapier's tree has been shown at the end of their sweep."""
        self._world, self._mirror, self._parts = world, mirror, parts.by_handle
        self._all_parts = parts
        self._nodes, self._moves, self._displaced = graph.nodes, graph.store.moves, mirror.displaced
        self._tree, self._has_moved = world.query_pipeline, graph.store.is_listed

    def raycast(self, origin: Xyz, direction: Xyz, reach: float, among: Filter, far: bool) -> Hit | None:
        """A ray that starts inside a collider hits it at once."""
        displaced = self._displaced
        if (not far and self._moves.value) or self._mirror.changed or displaced.are_many:
            self._catch_up()
        ray, native = rapier.Ray(origin, direction), _SOLIDS if among is SOLIDS else self._native(among)
        found = self._tree.cast_ray_and_get_normal(ray, reach, True, native)
        if found is None and not displaced.parts:
            return None
        # A predicate makes every ray slow, and the first hit is mostly the one.
        if found and (
            (part := self._parts[found[0]]) in displaced.parts or not (native is _SOLIDS or _accepts(among, part))
        ):
            native = native.predicate(partial(self._is_wanted, among))
            if found := self._tree.cast_ray_and_get_normal(ray, reach, True, native):
                part = self._parts[found[0]]
        hit = found[1] if found else None
        if displaced.parts and (nearer := self._cast_apart(ray, hit.time_of_impact if hit else reach, among)):
            part, hit = nearer
        if hit is None:
            return None
        if far and self._has_moved(part.node.slot):
            return self.raycast(origin, direction, reach, among, False)
        distance = hit.time_of_impact + 0.0
        x, y, z = hit.normal.to_tuple() if distance else (-direction[0], -direction[1], -direction[2])
        return (part.body or part).node.slot, distance, x + 0.0, y + 0.0, z + 0.0

    def overlap_sphere(self, centre: glm.dvec3, radius: float, among: Filter, far: bool) -> list[Node]:
        return self._overlap(rapier.SharedShape.ball(radius), (xyz(centre), UPRIGHT), among, far)

    def overlap_box(self, centre: glm.dvec3, half: Xyz, turn: glm.dquat, among: Filter, far: bool) -> list[Node]:
        return self._overlap(rapier.SharedShape.cuboid(*half), (xyz(centre), xyzw(turn)), among, far)

    def raycast_all(self, origin: Xyz, direction: Xyz, reach: float, among: Filter) -> list[Hit]:
        """The first hit on each object, nearest first."""
        self._catch_up()
        ray, displaced = rapier.Ray(origin, direction), self._displaced
        found: list[tuple[rapier.ColliderHandle, rapier.RayIntersection]] = []

        def note(handle: rapier.ColliderHandle, hit: rapier.RayIntersection) -> bool:
            found.append((handle, hit))
            return True

        self._tree.intersect_ray(ray, reach, True, note, self._native(among))
        hits = [(self._parts[handle], hit) for handle, hit in found if self._is_wanted(among, handle, None)]
        if displaced.parts:
            found.clear()
            displaced.pipeline().intersect_ray(ray, reach, True, note)
            hits += [(displaced.originals[copy], hit) for copy, hit in found if self._is_wanted_copy(among, copy, None)]
        hits.sort(key=lambda each: (each[1].time_of_impact, each[0].owner.id, each[0].handle.index))
        first: dict[int, Hit] = {}
        for part, hit in hits:
            if (slot := part.owner.slot) not in first:
                distance = hit.time_of_impact + 0.0
                x, y, z = hit.normal.to_tuple() if distance > 0 else (-direction[0], -direction[1], -direction[2])
                first[slot] = slot, distance, x + 0.0, y + 0.0, z + 0.0
        return list(first.values())

    def sphere_cast(self, origin: Xyz, radius: float, direction: Xyz, reach: float, among: Filter) -> Touch | None:
        self._catch_up()
        displaced, native = self._displaced, self._native(among)
        cast = (
            (origin, UPRIGHT),
            direction,
            rapier.SharedShape.ball(radius),
            rapier.ShapeCastOptions(reach, 0, True, True),
        )
        found = self._tree.cast_shape(*cast, native)
        if found and not self._is_wanted(among, found[0], None):
            found = self._tree.cast_shape(*cast, native.predicate(partial(self._is_wanted, among)))
        hits = [(self._parts[found[0]], found[1])] if found else []
        if displaced.parts:
            wanted = rapier.QueryFilter(predicate=partial(self._is_wanted_copy, among))
            if found := displaced.pipeline().cast_shape(*cast, wanted):
                hits.append((displaced.originals[found[0]], found[1]))
        if not hits:
            return None
        part, hit = min(hits, key=lambda each: (each[1].time_of_impact, each[0].handle.index))
        distance, way = hit.time_of_impact + 0.0, glm.dvec3(*direction)
        centre = glm.dvec3(*origin) + way * distance
        point = self._nearest_on(part, centre, 2 * radius + _SLACK)
        if point is None:
            normal = vec(hit.normal1) if distance else -way
            point = centre - normal * radius
        elif distance and (gap := glm.distance(centre, point)):
            # Rapier's cast may be millimetres out, and its nearest point is exact.
            normal = (centre - point) / gap
            if (approach := -glm.dot(normal, way)) > _GLANCING:
                distance = min(max(distance + (gap - radius) / approach, 0), reach)
                point = glm.dvec3(*origin) + way * distance - normal * radius
        else:
            normal = -way
        return part.owner.slot, distance, *xyz(normal + 0.0), *xyz(point)

    def _nearest_on(self, part: Part, point: glm.dvec3, reach: float) -> glm.dvec3 | None:
        copy = self._displaced.parts.get(part)
        tree, handle = (self._displaced.pipeline(), copy) if copy else (self._tree, part.handle)
        only = rapier.QueryFilter(predicate=lambda each, _: each == handle)
        found = tree.project_point(xyz(point), True, only, reach)
        return vec(found[1].point) if found else None

    def _overlap(self, shape: rapier.SharedShape, pose: tuple[Xyz, Any], among: Filter, far: bool) -> list[Node]:
        """Oldest first."""
        displaced = self._displaced
        if not far or self._mirror.changed or displaced.are_many:
            self._catch_up()
        handles: list[rapier.ColliderHandle] = []
        self._tree.intersect_shape(pose, shape, handles.append, self._native(among))
        parts = [part for part in map(self._parts.__getitem__, handles) if part not in displaced.parts]
        if displaced.parts:
            handles.clear()
            displaced.pipeline().intersect_shape(pose, shape, handles.append)
            parts += filter(_is_enabled, map(displaced.originals.__getitem__, handles))
        found = {
            (part.body or part).node for part in parts if _accepts(among, part) and not self._has_moved(part.node.slot)
        }
        return sorted(found, key=attrgetter("id"))

    def refresh(self) -> None:
        """Rapier's tree, with the bodies where Rapier has them."""
        if self._mirror.queries_are_stale:
            self._world.update_query_pipeline()
            self.note_refresh()

    def note_refresh(self) -> None:
        self._mirror.queries_are_stale = False
        self._displaced.clear()

    def take_back(self) -> None:
        """Before a step, which is to sweep them from where they set out."""
        for body in self.shown_ahead:
            if start := self._mirror.sweeps.get(body):
                put(body.rigid, start)
                self._mirror.queries_are_stale = self._displaced.are_many = True
        self.shown_ahead.clear()

    def _catch_up(self) -> None:
        mirror = self._mirror
        mirror.update()
        if self._displaced.are_many:
            for body in mirror.unshown:
                put(body.rigid, body.pose)
                self.shown_ahead[body] = mirror.sweeps[body]
            mirror.unshown.clear()
            self.refresh()

    def _native(self, among: Filter) -> rapier.QueryFilter:
        """As much of a filter as Rapier can apply. Its groups would leave out a collider whose own mask is empty."""
        mask, ignore, triggers = among
        has_groups = mask != EVERY_LAYER and not self._all_parts.any_meet_nothing
        groups = rapier.InteractionGroups(_EVERY_GROUP, rapier.Group(mask)) if has_groups else None
        body = self._mirror.body_of(self._nodes[ignore]) if ignore else None
        return rapier.QueryFilter(_FLAGS[triggers], groups, None, body.handle if body else None)

    def _is_wanted(self, among: Filter, handle: rapier.ColliderHandle, _: object) -> bool:
        part = self._parts[handle]
        return part not in self._displaced.parts and _accepts(among, part)

    def _is_wanted_copy(self, among: Filter, handle: rapier.ColliderHandle, _: object) -> bool:
        part = self._displaced.originals[handle]
        return _accepts(among, part) and _is_enabled(part)

    def _cast_apart(self, ray: rapier.Ray, reach: float, among: Filter) -> tuple[Part, rapier.RayIntersection] | None:
        tree = self._displaced.pipeline()
        if tree.cast_ray(ray, reach, True) is None:
            return None
        hits: list[tuple[Part, rapier.RayIntersection]] = []

        def note(handle: rapier.ColliderHandle, hit: rapier.RayIntersection) -> bool:
            part = self._displaced.originals[handle]
            if _accepts(among, part) and _is_enabled(part):
                hits.append((part, hit))
            return True

        tree.intersect_ray(ray, reach, True, note)
        # A restore copies them in another way, so a tie must not go by the order in which they are met.
        return min(hits, key=lambda each: (each[1].time_of_impact, each[0].handle.index)) if hits else None


def _is_enabled(part: Part) -> bool:
    return part.standing is not Standing.OUT
