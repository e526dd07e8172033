"""Where a node of a pose is: in its model, and in the world."""

import math
from typing import Any

from numpy.typing import NDArray
from pyglm import glm

from venus._scene import space
from venus._scene.node import Node
from venus._scene.store import Store


def in_model(matrix: NDArray[Any]) -> tuple[glm.dvec3, glm.dquat]:
    """If it is stretched or mirrored, the rotation faces and leans as it does. One that overflows is at the origin."""
    _, ux, bx, x, _, uy, by, y, _, uz, bz, z, *_ = matrix.ravel().tolist()
    turn: Any = glm.quatLookAt(glm.normalize(glm.dvec3(-bx, -by, -bz)), glm.normalize(glm.dvec3(ux, uy, uz)))
    return (
        glm.dvec3(x, y, z) if math.isfinite(x + y + z) else glm.dvec3(),
        glm.normalize(turn) if math.isfinite(glm.length(turn)) else glm.dquat(),
    )


def world_position(store: Store, owner: Node, matrix: NDArray[Any]) -> glm.dvec3:
    point = in_model(matrix)[0]
    for slot in (each.slot for each in owner.lineage()):
        inside = space.local_scale(store, slot) * point
        point = space.local_position(store, slot) + space.local_rotation(store, slot) * inside
    return point


def world_rotation(store: Store, owner: Node, matrix: NDArray[Any]) -> glm.dquat:
    turn = in_model(matrix)[1]
    for slot in (each.slot for each in owner.lineage()):
        turn = space.seen_from_outside(turn, space.local_rotation(store, slot), space.local_scale(store, slot))
    return turn


def ride(store: Store, slot: int, matrix: NDArray[Any]) -> None:
    point, turn = in_model(matrix)
    if point != space.local_position(store, slot) or turn != space.local_rotation(store, slot):
        store.position[slot], store.rotation[slot] = tuple(point), space.xyzw(turn)
        store.touch(slot)
