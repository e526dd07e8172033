"""World space from local transforms, in PyGLM. `lua/math/space.lua` does the same for scripts."""

import math
from struct import Struct
from typing import Any

import numpy as np
from pyglm import glm

from venus._base.errors import Refusal
from venus._scene import bulk
from venus._scene.store import Store

# Between two quaternions, no more than arithmetic leaves.
_ROUNDING = 1e-13
# An axis that is flatter than this, beside the longest, has no direction left.
_FLAT = 1e-100
_AXES = glm.dvec3(1, 0, 0), glm.dvec3(0, 1, 0), glm.dvec3(0, 0, 1)
# They read a row in half the time that numpy takes.
_three: Any = Struct("3d").unpack_from
_four: Any = Struct("4d").unpack_from


def euler(x: float, y: float, z: float) -> glm.dquat:
    """Degrees, applied about Z, then X, then Y."""
    x, y, z = (math.radians(angle) / 2 for angle in (x, y, z))
    return (
        glm.dquat(math.cos(y), 0, math.sin(y), 0)
        * glm.dquat(math.cos(x), math.sin(x), 0, 0)
        * glm.dquat(math.cos(z), 0, 0, math.sin(z))
    )


def angles(turn: glm.dquat, written: tuple[float, ...] | None) -> tuple[float, ...]:
    """Degrees for `euler`: those that were written, if they still hold, or else the shortest that do."""
    if written and _is_near(euler(*written), turn):
        return written
    x, y, z, w = xyzw(turn)
    # By half sums and differences, which stay exact when looking straight up or down.
    above, below = math.hypot(w + x, y - z), math.hypot(w - x, y + z)
    difference, total = math.atan2(y - z, w + x), math.atan2(y + z, w - x)
    if min(above, below) < _ROUNDING / 10:
        difference = total = difference if above > below else total
    radians = 2 * math.atan2(above, below) - math.pi / 2, total + difference, total - difference
    exact = tuple(180 - (180 - math.degrees(each)) % 360 for each in radians)
    rounded = (tuple(round(each, digits) for each in exact) for digits in range(14))
    return next((each for each in rounded if _is_near(euler(*each), turn)), exact)


def _is_near(a: glm.dquat, b: glm.dquat) -> bool:
    return min(math.dist(xyzw(a), xyzw(b)), math.dist(xyzw(a), [-part for part in xyzw(b)])) <= _ROUNDING


def xyz(vector: glm.dvec3) -> tuple[float, float, float]:
    """Never call `to_tuple` on a value of PyGLM's: it leaks each number."""
    return vector.x, vector.y, vector.z


def xyzw(rotation: glm.dquat) -> tuple[float, float, float, float]:
    return rotation.x, rotation.y, rotation.z, rotation.w


def local_position(store: Store, slot: int) -> glm.dvec3:
    return glm.dvec3(*_three(store.position, 24 * slot))


def local_rotation(store: Store, slot: int) -> glm.dquat:
    x, y, z, w = _four(store.rotation, 32 * slot)
    return glm.dquat(w, x, y, z)


def local_scale(store: Store, slot: int) -> glm.dvec3:
    return glm.dvec3(*_three(store.scale, 24 * slot))


def position(store: Store, slot: int) -> glm.dvec3:
    point = glm.dvec3()
    for each in _lineage(store, slot):
        point = local_position(store, each) + local_rotation(store, each) * (local_scale(store, each) * point)
    return point


def rotation(store: Store, slot: int) -> glm.dquat:
    """Under an ancestor that mirrors or stretches it, the one that faces and leans as it is drawn."""
    total = local_rotation(store, slot)
    for each in _lineage(store, store.parent.item(slot)):
        total = seen_from_outside(total, local_rotation(store, each), local_scale(store, each))
    return total


def scale(store: Store, slot: int) -> glm.dvec3:
    """Along the axes of `rotation`. X has the sign of a mirror."""
    return local_scale(store, slot) * _lengths(store, local_rotation(store, slot), store.parent.item(slot))


def seen_from_outside(turn: glm.dquat, outer: glm.dquat, size: glm.dvec3) -> glm.dquat:
    """A rotation, in the space around a parent that has that rotation and scale."""
    return outer * (turn if _is_even(size) else _stretched(turn, _stretch(size)))


def pose(store: Store, slot: int) -> tuple[glm.dvec3, glm.dquat, glm.dvec3]:
    """For a rigid shape, whose size should not change as it turns: each axis takes the scale of the nearest above."""
    point, turn, size = local_position(store, slot), local_rotation(store, slot), local_scale(store, slot)
    while slot := store.parent.item(slot):
        outer, stretch = local_rotation(store, slot), local_scale(store, slot)
        point = local_position(store, slot) + outer * (stretch * point)
        if not _is_even(stretch):
            turns, stretches = bulk.inside(np.array([xyzw(turn)]), np.array([tuple(stretch)]))
            turn, stretch = glm.dquat(*turns[0, [3, 0, 1, 2]]), glm.dvec3(*stretches[0])
        turn, size = outer * turn, stretch * size
    return point, turn, size


def to_local(store: Store, slot: int, point: glm.dvec3) -> glm.dvec3:
    """A world point in the space of `slot`. An axis that is scaled to nothing gives 0."""
    for each in reversed(_lineage(store, slot)):
        turned = glm.conjugate(local_rotation(store, each)) * (point - local_position(store, each))
        point = _divide(turned, local_scale(store, each), glm.dvec3(0))
    return point


def to_local_rotation(store: Store, slot: int, world: glm.dquat) -> glm.dquat:
    for each in reversed(_lineage(store, slot)):
        world = glm.conjugate(local_rotation(store, each)) * world
        if not _is_even(size := local_scale(store, each)):
            world = _stretched(world, 1 / _stretch(size))
    return glm.normalize(world)


def rebase(store: Store, slot: int, parent: int) -> None:
    """Rewrite a local transform so that the object is drawn as it was under `parent`, but for any shear."""
    place = to_local(store, parent, position(store, slot))
    turn = to_local_rotation(store, parent, rotation(store, slot))
    size = _divide(scale(store, slot), _lengths(store, turn, parent), local_scale(store, slot))
    if not all(map(math.isfinite, (*place, *size))):
        raise Refusal("the object's transform under that parent would not be finite")
    store.position[slot], store.rotation[slot], store.scale[slot] = tuple(place), xyzw(turn), tuple(size)


def _lengths(store: Store, turn: glm.dquat, parent: int) -> glm.dvec3:
    """In the world, of the axes of a rotation under `parent`."""
    lengths, axes = [1.0, 1.0, 1.0], [turn * each for each in _AXES]
    for each in _lineage(store, parent):
        outer, size = local_rotation(store, each), local_scale(store, each)
        if _is_even(size):
            lengths, axes = [length * size.x for length in lengths], [outer * axis for axis in axes]
        else:
            stretch = _stretch(size)
            lengths = [length * math.hypot(*axis * size) for length, axis in zip(lengths, axes, strict=True)]
            lengths[0] *= math.prod(math.copysign(1, part) for part in stretch)
            axes = [outer * _unit(axis * stretch) for axis in axes]
    return glm.dvec3(*lengths)


def _is_even(size: glm.dvec3) -> bool:
    return size.x == size.y == size.z >= 0


def _stretch(size: glm.dvec3) -> glm.dvec3:
    """What an uneven scale does to directions. It can always be undone."""
    return glm.dvec3(*(1 if abs(each) < _FLAT else each for each in size / max(map(abs, size))))


def _stretched(turn: glm.dquat, stretch: glm.dvec3) -> glm.dquat:
    back, up = _unit(turn * _AXES[2] * stretch), _unit(turn * _AXES[1] * stretch)
    right = glm.cross(up, back)
    if glm.length(right) < 1e-12:  # All but flattened into a line.
        right = glm.cross(_AXES[abs(back.y) < 0.5], back)
    up = _unit(glm.cross(back, right))
    found: Any = glm.normalize(glm.quat_cast(glm.dmat3(*glm.cross(up, back), *up, *back)))
    return glm.dquat(-found if glm.dot(found, turn) < 0 else found)


def _unit(vector: glm.dvec3) -> glm.dvec3:
    return vector / math.hypot(*vector)


def _lineage(store: Store, slot: int) -> list[int]:
    slots = []
    while slot:
        slots.append(slot)
        slot = store.parent.item(slot)
    return slots


def _divide(a: glm.dvec3, b: glm.dvec3, by_zero: glm.dvec3) -> glm.dvec3:
    return glm.dvec3(*(a[axis] / b[axis] if b[axis] else by_zero[axis] for axis in range(3)))
