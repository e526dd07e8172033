"""The way that each fast body goes in a step. One is fast if any of it goes further than half its thickness."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from pyglm import glm

from venus._base.clock import FIXED_RATE
from venus._features.physics import readings
from venus._features.physics.character import Character
from venus._features.physics.controller import Controller
from venus._features.physics.records import Body, Part, Pose, vec
from venus._features.physics.spans import span
from venus._scene import bulk
from venus._scene.store import Store

Path = Sequence[Pose]
"""Where a body was at even times through a step."""


def steered(sweeps: Mapping[Body, Pose], characters: Iterable[Character]) -> dict[Body, Path]:
    """Before a step, for kinematic bodies and controllers."""
    paths: dict[Body, Path] = {}
    for body, start in sweeps.items():
        (thinnest, reach), end = span(body), body.pose
        if glm.distance(start.position, end.position) + angle(start, end) * reach > thinnest:
            paths[body] = start, end
    for each in characters:
        body = each.body
        if isinstance(each, Controller) and each.moved and each.stride > (body.span or span(body))[0]:
            start = Pose.of(body.rigid)
            places = *each.bends, vec(body.rigid.next_position.translation)
            paths[body] = start, *(Pose(place, start.rotation) for place in places)
    return paths


def simulated(
    store: Store, moved: list[Body], carriers: Collection[Body], others: Mapping[Body, Path]
) -> dict[Body, Path]:
    """After a step, while the objects are still where they were: for dynamic bodies near those that carry triggers."""
    slots, ends, turns = readings.poses(moved)
    starts, turned_from, _ = bulk.world_poses(store, slots)
    thinnest, reach = np.array([body.span or span(body) for body in moved]).T
    angles = 2 * np.arccos(np.minimum(np.abs(np.einsum("ij,ij->i", turned_from, turns)), 1))
    strides = np.linalg.norm(ends - starts, axis=1)
    fast = (strides + angles * reach > thinnest).nonzero()[0]
    if len(carriers) < len(fast):
        longest = max([strides.max(), *(_length(path) for path in others.values())])
        near = np.zeros(len(fast), np.bool_)
        for body in carriers:
            apart = np.linalg.norm(ends[fast] - body.rigid.translation.to_tuple(), axis=1)
            near |= apart <= span(body)[1] + reach[fast] + 2 * longest
        fast = fast[near]
    return {
        moved[index]: (_pose(starts[index], turned_from[index]), _pose(ends[index], turns[index]))
        for index in fast.tolist()
    }


def slow_path(body: Body) -> Path | None:
    """After a step, for one that is not fast."""
    end, way = Pose.of(body.rigid), vec(body.rigid.linvel) / FIXED_RATE
    return (Pose(end.position - way, end.rotation), end) if any(way) else None


def passes_near(path: Path, reach: float, part: Part) -> bool:
    box = part.collider.compute_aabb()
    low, high = vec(box.mins), vec(box.maxs)
    centre, reach = (low + high) / 2, reach + glm.distance(low, high)
    for (start, _), (end, _) in pairwise(path):
        way = end - start
        share = min(max(glm.dot(centre - start, way) / (glm.dot(way, way) or 1), 0), 1)
        if glm.distance(start + way * share, centre) <= reach:
            return True
    return False


def pose_at(path: Path, time: float) -> Pose:
    index = min(int(time * (len(path) - 1)), len(path) - 2)
    share, start, end = time * (len(path) - 1) - index, path[index], path[index + 1]
    turn = glm.normalize(glm.slerp(start.rotation, end.rotation, share))
    return Pose(start.position + (end.position - start.position) * share, turn)


def angle(start: Pose, end: Pose) -> float:
    if start.rotation == end.rotation:
        return 0
    return 2 * math.acos(min(abs(glm.dot(start.rotation, end.rotation)), 1))


def _length(path: Path) -> float:
    return max([glm.distance(place, path[-1].position) for place, _ in path])


def _pose(place: bulk.Rows, turn: bulk.Rows) -> Pose:
    x, y, z, w = turn.tolist()
    return Pose(glm.dvec3(*place.tolist()), glm.normalize(glm.dquat(w, x, y, z)))
