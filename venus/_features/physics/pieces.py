"""Finds the boxes and chunks that lie flush with others, and has Rapier show `Seams` the contacts of just those."""

from collections.abc import Callable, Iterable
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import rapier3d as rapier

from venus._features.physics.records import Body, Part, Standing
from venus._features.physics.slabs import FLUSH, Slab, Solid, are_flush

Face = tuple[float, ...]
"""Its normal, in a box's own space."""
Bounds = tuple[float, ...]
"""The low corner, and the high one negated."""

# Of more pieces than this around one, only so many are tried.
_MOST_NEAR = 128
_FEW_ON_BODY = 16
_IS_PIECE = attrgetter("piece")
_NOWHERE, _EVERYWHERE = np.inf, (-np.inf,) * 6


class Neighbours(NamedTuple):
    parts: list[Part]
    covers: dict[Face, list[Bounds]]
    """For each face of a box, the bounds of those that reach past it."""
    looked_at: int
    """How many were tried."""


def is_clear(point: tuple[float, float, float], covers: list[Bounds]) -> bool:
    x, y, z = point
    for left, low, back, right, high, front in covers:
        if min(x - left, y - low, z - back, -right - x, -high - y, -front - z) > -4 * FLUSH:
            return False
    return True


class Pieces:
    """A piece is watched from when it is put somewhere until a body comes near and it turns out to be alone.

    So nothing is worked out for a piece that nothing touches. Rapier's snapshot holds which are watched, and all else
    here can be worked out again. Rapier's tree cannot be asked during a step, so the bounds are kept in an array.
    """

    def __init__(self) -> None:
        self.any_terrain = self.any_seams = False
        """Whether there has been a terrain; and whether there has been that, or any piece found beside another."""
        self.known: dict[Part, Neighbours] = {}
        self.stirred: dict[Part, None] = {}
        """Those that have come, gone or moved since `catch_up`."""
        self._verdicts: dict[Part, bool] = {}
        self._known_on: dict[Body, set[Part]] = {}
        self._on_bodies: dict[Body, tuple[list[Part], np.ndarray]] = {}
        """The pieces of large dynamic bodies, and their bounds on them."""
        self._placed: dict[int, Part] = {}
        self._bounds = np.empty((6, 0))
        """By the index of a handle."""

    def put(self, part: Part) -> None:
        """It is new, or somewhere new."""
        self.stirred[part] = None
        if part.alone:
            part.alone = False
            part.set_hooks()

    def note_sweeps(self, bodies: Iterable[Body]) -> None:
        if self._placed:  # Until then, all are stirred already.
            self.stirred.update({part: None for body in bodies for part in body.parts if part.piece})

    def remove(self, part: Part) -> None:
        self.stirred.pop(part, None)
        self.known.pop(part, None)
        if (index := part.handle.index) in self._placed:
            self._forget_near(self._bounds[:, index])
            del self._placed[index]
            self._bounds[:, index] = _NOWHERE
        elif part.body:
            self._forget_on(part.body)

    def catch_up(self) -> None:
        if len(self.stirred) > len(self.known):
            self.known.clear()
        changed: dict[Body, None] = {}
        for part in self.stirred:
            if part.body and part.body.simulated:
                changed[part.body] = None
                continue
            index, bounds = part.handle.index, _bounds(part)
            if index >= self._bounds.shape[1]:
                self._bounds = np.hstack((self._bounds, np.full((6, index + 1), _NOWHERE)))
            if self.known:
                self._forget_near(np.minimum(self._bounds[:, index], bounds))
            self._placed[index], self._bounds[:, index] = part, bounds
        for body in changed:
            self._forget_on(body)
        self.stirred.clear()

    def survey(self, part: Part, solid_of: Callable[[Part], Solid]) -> Neighbours:
        """During a step. A piece of a dynamic body counts only the others of that body."""
        body, solid = part.body, solid_of(part)
        if body and body.simulated:
            near = self._near_on_body(part, body)
            self._known_on.setdefault(body, set()).add(part)
        else:
            near = self._likeliest(part.handle.index)
        near = [each for each in near if each.standing is not Standing.OUT]
        parts = [each for each in near if not _are_one(part, each) and are_flush(solid, solid_of(each))]
        found = self.known[part] = Neighbours(
            parts, _covers(solid, {each: solid_of(each) for each in parts}), len(near)
        )
        self.any_seams |= bool(parts) and not (body and body.simulated)
        # A kinematic one may arrive beside another in any step.
        self._verdicts[part] = not parts and not (body and body.kind == "kinematic")
        self._verdicts.update(dict.fromkeys(parts, False))
        return found

    def settle(self) -> None:
        """After a step, during which colliders cannot be changed."""
        if not self._verdicts:
            return
        changes = [part for part, alone in self._verdicts.items() if alone != part.alone]
        for part in sorted(changes, key=lambda part: part.handle.index):
            part.alone = not part.alone
            part.set_hooks()
        self._verdicts.clear()

    def _likeliest(self, index: int) -> list[Part]:
        return [self._placed[each] for each in _likeliest(self._bounds, index)]

    def _near_on_body(self, part: Part, body: Body) -> list[Part]:
        if len(few := list(islice(filter(_IS_PIECE, body.parts), _FEW_ON_BODY + 1))) <= _FEW_ON_BODY:
            return few
        if body not in self._on_bodies:
            pieces = sorted((each for each in body.parts if each.piece), key=lambda each: each.handle.index)
            self._on_bodies[body] = pieces, np.array(list(map(_bounds_on_body, pieces))).T.copy()
        pieces, bounds = self._on_bodies[body]
        return [pieces[each] for each in _likeliest(bounds, pieces.index(part))]

    def _forget_near(self, bounds: np.ndarray) -> None:
        if self.known:
            for index in _near(self._bounds, bounds).tolist():
                self.known.pop(self._placed[index], None)

    def _forget_on(self, body: Body) -> None:
        self._on_bodies.pop(body, None)
        for each in self._known_on.pop(body, ()):
            self.known.pop(each, None)


def _near(among: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    found: np.ndarray = (among <= 2 * FLUSH - bounds[[3, 4, 5, 0, 1, 2], None]).all(axis=0).nonzero()[0]
    return found


def _likeliest(among: np.ndarray, index: int) -> list[int]:
    """Those near one. Of too many, it takes those whose bounds are level with its own, and then the largest."""
    near = _near(among, among[:, index])
    if len(near) > _MOST_NEAR:
        bounds = among[:, near]
        is_level = (np.abs(bounds - among[:, index, None]) <= FLUSH).any(axis=0)
        near = np.sort(near[np.lexsort((bounds.sum(axis=0), ~is_level))[:_MOST_NEAR]])
    return list(near.tolist())


def _bounds_on_body(part: Part) -> Bounds:
    pose = part.collider.position_wrt_parent
    assert pose
    return _corners(part.collider.shape.compute_aabb(pose))


def _bounds(part: Part) -> Bounds:
    return _corners(part.collider.compute_aabb())


def _corners(box: rapier.Aabb) -> Bounds:
    x, y, z = box.maxs.to_tuple()
    return *box.mins.to_tuple(), -x, -y, -z


def _are_one(a: Part, b: Part) -> bool:
    """The chunks of a terrain need no help with each other."""
    return a is b or (a.terrain and b.terrain and a.node is b.node)


def _covers(solid: Solid, others: dict[Part, Solid]) -> dict[Face, list[Bounds]]:
    if not isinstance(solid, Slab):
        return {}
    return {
        tuple(map(round, normal * solid.axes)): [
            _EVERYWHERE if part.body and part.body.simulated else _bounds(part)
            for part, other in others.items()
            if not isinstance(other, Slab) or other.reach(normal, middle) > FLUSH
        ]
        for normal, middle in solid.faces()
    }
