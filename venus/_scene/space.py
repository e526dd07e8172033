"""World space from local transforms, in PyGLM. `lua/math/space.lua` does the same for scripts."""

import math
from struct import Struct
from typing import Any

from pyglm import glm

from venus._base.errors import Refusal
from venus._scene.store import Store

# Between two quaternions, no more than arithmetic leaves.
_ROUNDING = 1e-13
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
    total = glm.dquat()
    for each in _lineage(store, slot):
        total = local_rotation(store, each) * total
    return total


def scale(store: Store, slot: int) -> glm.dvec3:
    """The product of the local scales: exact unless a turned child has an unevenly scaled ancestor."""
    total = glm.dvec3(1)
    for each in _lineage(store, slot):
        total = total * local_scale(store, each)
    return total


def pose(store: Store, slot: int) -> tuple[glm.dvec3, glm.dquat, glm.dvec3]:
    """Its position, rotation and scale, in one walk."""
    point, turn, size = local_position(store, slot), local_rotation(store, slot), local_scale(store, slot)
    while slot := store.parent.item(slot):
        outer, stretch = local_rotation(store, slot), local_scale(store, slot)
        point, turn, size = local_position(store, slot) + outer * (stretch * point), outer * turn, stretch * size
    return point, turn, size


def to_local(store: Store, slot: int, point: glm.dvec3) -> glm.dvec3:
    """A world point in the space of `slot`. An axis that is scaled to nothing gives 0."""
    for each in reversed(_lineage(store, slot)):
        turned = glm.conjugate(local_rotation(store, each)) * (point - local_position(store, each))
        point = _divide(turned, local_scale(store, each), glm.dvec3(0))
    return point


def to_local_rotation(store: Store, slot: int, world: glm.dquat) -> glm.dquat:
    return glm.normalize(glm.conjugate(rotation(store, slot)) * world)


def rebase(store: Store, slot: int, parent: int) -> None:
    """Rewrite a local transform so that the object keeps its place in the world under `parent`."""
    place = to_local(store, parent, position(store, slot))
    turn = to_local_rotation(store, parent, rotation(store, slot))
    size = _divide(scale(store, slot), scale(store, parent), local_scale(store, slot))
    if not all(map(math.isfinite, (*place, *size))):
        raise Refusal("the object's transform under that parent would not be finite")
    store.position[slot], store.rotation[slot], store.scale[slot] = tuple(place), xyzw(turn), tuple(size)


def _lineage(store: Store, slot: int) -> list[int]:
    slots = []
    while slot:
        slots.append(slot)
        slot = store.parent.item(slot)
    return slots


def _divide(a: glm.dvec3, b: glm.dvec3, by_zero: glm.dvec3) -> glm.dvec3:
    return glm.dvec3(*(a[axis] / b[axis] if b[axis] else by_zero[axis] for axis in range(3)))
