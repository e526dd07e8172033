"""Finds what went in and out of a trigger within a step. Rapier does that only for a dynamic body at a static one."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

import numpy as np
import rapier3d as rapier
from pyglm import glm

from venus._features.physics.paths import Path, angle, passes_near, pose_at, slow_path
from venus._features.physics.rations import Rations
from venus._features.physics.records import Body, Part, Pose, Standing, xyz
from venus._features.physics.spans import on_body, span, span_of_part
from venus._scene.space import xyzw

_Flags = rapier.QueryFilterFlags
_WHOLE_WAY = rapier.ShapeCastOptions(1, 0, True, False)
_MOST_TURNS, _FEW = 64, 8
# Of a ration: what one cast takes, and how many colliders can be listed or turned down for one.
_CAST, _LISTED = 3, 8


class Crossings:
    """For the end of one step, when Rapier's tree has every collider where it arrived."""

    def __init__(
        self,
        world: rapier.PhysicsWorld,
        parts: Mapping[rapier.ColliderHandle, Part],
        paths: Mapping[Body, Path],
        rations: Rations,
    ) -> None:
        self._tree, self._parts, self._paths = world.query_pipeline, parts, paths
        self._rations, self._found = rations, world.narrow_phase
        self._crowds: dict[Body, int] = {}
        """What the colliders around a body add to each of its casts."""

    def find(self) -> list[tuple[Part, Part]]:
        """In the order in which they met."""
        found = [
            (time, a.handle.index, b.handle.index, a, b)
            for a, b in self._candidates()
            if (time := self._time_of(a, b)) is not None
        ]
        return [(a, b) for *_, a, b in sorted(found, key=lambda each: each[:3])]

    def _candidates(self) -> list[tuple[Part, Part]]:
        pairs: list[tuple[Part, Part]] = []
        movers, boxes = [], []
        for body, path in self._paths.items():
            reach, low, high = span(body)[1], path[0].position, path[0].position
            for place, _ in path[1:]:
                low, high = glm.min(low, place), glm.max(high, place)
            box = xyz(low - reach), xyz(high + reach)
            has_trigger = any(part.trigger and part.reports for part in body.parts)
            if not self._take(body, 1):
                continue
            handles: list[rapier.ColliderHandle] = []
            among = rapier.QueryFilter(None if has_trigger else _Flags.EXCLUDE_SOLIDS, None, None, body.handle)
            self._tree.intersect_aabb_conservative(rapier.Aabb(*box), handles.append, among)
            self._crowds[body] = len(handles) // _LISTED
            self._take(body, self._crowds[body])
            others = [other for other in map(self._parts.__getitem__, handles) if other.body not in self._paths]
            if len(others) > _FEW:  # The box around a long, slanting path holds much that is far from it.
                others = [other for other in others if self._take(body, 1) and passes_near(path, reach, other)]
            pairs += self._pairs(body, [part for part in body.parts if not part.hollow], others)
            movers.append((body, has_trigger))
            boxes.append(box)
        # Two that are both fast can cross, and neither end up in the other's way.
        if len(movers) > 1 and any(has_trigger for _, has_trigger in movers):
            lows, highs = np.array(boxes).swapaxes(0, 1)
            for index, (body, has_trigger) in enumerate(movers):
                near = ((lows <= highs[index]) & (highs >= lows[index])).all(axis=1) if has_trigger else ()
                theirs = (
                    other
                    for at in np.flatnonzero(near).tolist()
                    if at > index or not movers[at][1]
                    for other in movers[at][0].parts
                )
                pairs += self._pairs(body, list(body.parts), theirs)
        return pairs

    def _pairs(self, body: Body, parts: list[Part], others: Iterable[Part]) -> Iterator[tuple[Part, Part]]:
        for other in others:
            for part in parts:
                wanted = _would_report(part, other)
                if not self._take(body, _CAST + self._crowds[body] if wanted else 1):
                    return
                if wanted and not self._found.intersection_pair(part.handle, other.handle):
                    yield part, other

    def _take(self, body: Body, amount: int) -> bool:
        """A ghost has no ration of its own, since there may be a thousand in one place."""
        first = next(iter(body.parts), None)
        return self._rations.take(body, amount, pooled=first is not None and first.standing is Standing.GHOST)

    def _time_of(self, mover: Part, other: Part) -> float | None:
        """When they met. None also if they overlap at either end of the step, which Rapier sees for itself."""
        if mover.terrain and other.body in self._paths:
            mover, other = other, mover
        only = rapier.QueryFilter(predicate=lambda handle, _: handle == other.handle)
        shape, poses = mover.collider.shape, list(self._relative_path(mover, other))
        time = None
        if mover.body and len(poses) > 2 and not self._take(mover.body, _CAST * (len(poses) - 2)):
            return None
        for index, (start, end) in enumerate(pairwise(poses)):
            pose, way = (xyz(start.position), xyzw(start.rotation)), xyz(end.position - start.position)
            if hit := self._tree.cast_shape(pose, way, shape, _WHOLE_WAY, only):
                time = (index + hit[1].time_of_impact) / (len(poses) - 1)
            elif len(poses) > 2 and self._overlaps(shape, end, only):  # It may only have turned.
                time = (index + 1) / (len(poses) - 1)
            if time is not None:
                return None if self._overlaps(shape, poses[0], only) or self._overlaps(shape, poses[-1], only) else time
        return None

    def _overlaps(self, shape: rapier.SharedShape, pose: Pose, among: rapier.QueryFilter) -> bool:
        found: list[rapier.ColliderHandle] = []
        self._tree.intersect_shape(pose.isometry, shape, found.append, among)
        return bool(found)

    def _relative_path(self, mover: Part, other: Part) -> Iterator[Pose]:
        """The way that `mover` would have gone had `other` been all along where it is now, in straight stretches."""
        assert mover.body
        path, local = self._paths[mover.body], on_body(mover)
        theirs = (self._paths.get(other.body) or slow_path(other.body)) if other.body else None
        swing = angle(path[0], path[-1]) * span(mover.body)[1]
        if theirs:
            apart = max(glm.distance(path[0].position, theirs[0].position), span(mover.body)[1])
            swing += angle(theirs[0], theirs[-1]) * (apart + span(mover.body)[1])
        legs = max(len(path), len(theirs or ())) - 1
        count = legs * max(math.ceil(min(swing / span_of_part(mover)[0], _MOST_TURNS)), 1)
        for index in range(count + 1):
            pose = pose_at(path, index / count).of_child(local)
            yield theirs[-1].of_child(pose.seen_from(pose_at(theirs, index / count))) if theirs else pose


def _would_report(a: Part, b: Part) -> bool:
    heard = (a.trigger and a.reports) or (b.trigger and b.reports)
    return (
        heard
        and (a.standing < Standing.GHOST or b.standing < Standing.GHOST)
        and Standing.OUT not in (a.standing, b.standing)
        and a.collider.collision_groups.test(b.collider.collision_groups)
    )
