"""World transforms for many objects at once, in numpy. The Python work grows with depth, not with their number."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from venus._scene.store import Store

Rows = NDArray[np.float64]
Slots = NDArray[np.integer]

_INVERSE = np.array([-1.0, -1.0, -1.0, 1.0])


def world_poses(store: Store, slots: Slots) -> tuple[Rows, Rows, Rows]:
    """Positions, rotations and scales, as `space.pose` has them. Huge scales may make some of them infinite or NaN."""
    position, rotation, scale = store.position[slots], store.rotation[slots], store.scale[slots]
    # Row 0 is the identity, so a walk that has reached its root may go on.
    for above in _lineages(store, store.parent[slots]):
        with np.errstate(all="ignore"):
            position = store.position[above] + _turn(store.rotation[above], store.scale[above] * position)
            rotation, stretch = inside(rotation, store.scale[above])
            rotation, scale = _multiply(store.rotation[above], rotation), stretch * scale
    return position, rotation, scale


def set_world_poses(store: Store, slots: Slots, position: Rows, rotation: Rows) -> None:
    """None of the objects may be above another."""
    lineages = _lineages(store, store.parent[slots])
    for above in reversed(lineages):
        back, scale = store.rotation[above] * _INVERSE, store.scale[above]
        with np.errstate(all="ignore"):
            position = _turn(back, position - store.position[above]) / scale
        rotation, _ = inside(_multiply(back, rotation), scale)
    if lineages:  # An ancestor that is scaled to nothing leaves no way to say where the object is.
        position = np.where(np.isfinite(position), position, store.position[slots])
    store.position[slots] = position
    store.rotation[slots] = rotation / np.sqrt((rotation * rotation).sum(axis=1))[:, None]
    store.stamp[slots] = store.epoch


def to_local(store: Store, parents: Slots, parent_of: Slots, points: Rows) -> Rows:
    """As `space.to_local`, for points of which each has one of `parents`. One may come out infinite or NaN."""
    axes, origins = np.tile(np.eye(3), (len(parents), 1, 1)), np.zeros((len(parents), 3))
    with np.errstate(all="ignore"):
        for above in reversed(_lineages(store, parents)):
            back, scale = store.rotation[above] * _INVERSE, store.scale[above]
            shrink = np.where(scale == 0, 0, 1 / scale)
            origins = _turn(back, origins - store.position[above]) * shrink
            axes = _turn(back.repeat(3, 0), axes.reshape(-1, 3)).reshape(-1, 3, 3) * shrink[:, None]
        local = _apply(axes, parent_of, points)
        local += origins.take(parent_of, 0)
    return local


def to_local_rotations(
    store: Store, parents: Slots, parent_of: Slots, rotations: Rows
) -> tuple[Rows, NDArray[np.bool_]]:
    """As `space.to_local_rotation`. Also gives the parents for which it is wrong, since they mirror or stretch."""
    products, is_skewed = np.tile(np.eye(4), (len(parents), 1)), np.zeros(len(parents), np.bool_)
    for above in reversed(_lineages(store, parents)):
        products = _multiply((store.rotation[above] * _INVERSE).repeat(4, 0), products)
        is_skewed |= (store.scale[above] != np.abs(store.scale[above, :1])).any(axis=1)
    return _apply(products.reshape(-1, 4, 4), parent_of, rotations), is_skewed


def tuples(rows: Rows) -> Iterator[Any]:
    """Each row as a tuple. Going by columns makes no list for each."""
    return zip(*rows.T.tolist(), strict=True)


def ancestors(store: Store, slots: Slots) -> list[Slots]:
    """Their parents, then their grandparents and so on, with 0 past a root."""
    return _lineages(store, store.parent[slots])


def _apply(matrices: Rows, matrix_of: Slots, rows: Rows) -> Rows:
    if len(matrices) == 1:
        return np.asarray(rows @ matrices[0])
    return np.asarray(np.einsum("ij,ijk->ik", rows, matrices.take(matrix_of, 0)))


def inside(rotation: Rows, scale: Rows) -> tuple[Rows, Rows]:
    """Rotations as their parents' scales mirror them, and those scales along the rotations' own axes."""
    if (scale == np.abs(scale[:, :1])).all():
        return rotation, scale
    signs = np.where(scale < 0, -1.0, 1.0)
    nearest = [np.abs(_turn(rotation, np.broadcast_to(axis, scale.shape))).argmax(axis=1) for axis in np.eye(3)]
    mirrored = np.column_stack([rotation[:, :3] * signs * signs.prod(axis=1)[:, None], rotation[:, 3]])
    return mirrored, signs * np.take_along_axis(np.abs(scale), np.column_stack(nearest), 1)


def _lineages(store: Store, slots: Slots) -> list[Slots]:
    levels = []
    while slots.any():
        levels.append(slots)
        slots = store.parent[slots]
    return levels


def _cross(a: Rows, b: Rows) -> Rows:
    return a[:, [1, 2, 0]] * b[:, [2, 0, 1]] - a[:, [2, 0, 1]] * b[:, [1, 2, 0]]


def _turn(rotation: Rows, vectors: Rows) -> Rows:
    twice = 2 * _cross(rotation, vectors)
    return vectors + rotation[:, 3:] * twice + _cross(rotation, twice)


def _multiply(a: Rows, b: Rows) -> Rows:
    axis = a[:, 3:] * b[:, :3] + b[:, 3:] * a[:, :3] + _cross(a, b)
    return np.column_stack([axis, a[:, 3] * b[:, 3] - (a[:, :3] * b[:, :3]).sum(axis=1)])
