"""World matrices for many objects at once."""

import numpy as np
from numpy.typing import NDArray

from venus._features.physics.trail import Poses
from venus._scene.bulk import Rows, Slots
from venus._scene.store import Store

# Objects at a time: few enough for the intermediate values to stay in the processor's cache.
_BATCH = 2048


def local_poses(store: Store, slots: Slots, blended: Poses) -> tuple[Rows, Rows]:
    """Positions and rotations: those in `blended` where it has them."""
    position, rotation = store.position.take(slots, 0), store.rotation.take(slots, 0)
    if len(blended.slots):
        rows = np.full(len(store.parent), -1)
        rows[blended.slots] = np.arange(len(blended.slots))
        rows = rows.take(slots)
        found = (rows >= 0).nonzero()[0]
        rows = rows.take(found)
        position[found], rotation[found] = blended.position.take(rows, 0), blended.rotation.take(rows, 0)
    return position, rotation


def world_matrices(store: Store, slots: Slots, blended: Poses) -> Rows:
    """Huge scales may make some of them infinite or NaN."""
    with np.errstate(all="ignore"):
        matrices = _local_matrices(store, slots, blended)
        parents = store.parent.take(slots)
        if not parents.any():
            return matrices
        ancestors = _with_ancestors(store, parents)
        rows = np.empty(len(store.parent), np.intp)
        rows[ancestors] = np.arange(len(ancestors))
        above, up = _local_matrices(store, ancestors, blended), rows.take(store.parent.take(ancestors))
        # Each round doubles the number of levels that a row stands for. Row 0 is the identity, above every root.
        while len(going := up.nonzero()[0]):
            above[going] = above.take(up.take(going), 0) @ above.take(going, 0)
            up = up.take(up)
        up = rows.take(parents)
        for start in range(0, len(slots), _BATCH):
            part = slice(start, start + _BATCH)
            matrices[part] = above.take(up[part], 0) @ matrices[part]
        return matrices


def at_or_below(store: Store, slots: Slots, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each of `slots`, whether it or an ancestor is marked. Slot 0 must not be."""
    found = marked.take(slots)
    while not found.all() and (slots := store.parent.take(slots)).any():
        found |= marked.take(slots)
    return found


def _with_ancestors(store: Store, slots: Slots) -> Slots:
    """Each once, rising from slot 0."""
    seen = np.zeros(len(store.parent), np.bool_)
    seen[0] = True
    while len(slots := slots[~seen.take(slots)]):
        seen[slots] = True
        slots = store.parent.take(slots)
    return seen.nonzero()[0]


def _local_matrices(store: Store, slots: Slots, blended: Poses) -> Rows:
    if len(slots) > _BATCH and not len(blended.slots) and (np.diff(slots) == 1).all():
        # Objects that were made together lie together, and need no copy.
        run = slice(slots[0], slots[-1] + 1)
        position, rotation, scale = store.position[run], store.rotation[run], store.scale[run]
    else:
        (position, rotation), scale = local_poses(store, slots, blended), store.scale.take(slots, 0)
    matrices = np.empty((len(slots), 4, 4))
    for start in range(0, len(slots), _BATCH):
        part = slice(start, start + _BATCH)
        _compose(position[part], rotation[part], scale[part], matrices[part])
    return matrices


def _compose(position: Rows, rotation: Rows, scale: Rows, out: Rows) -> None:
    """Each element is worked out as a contiguous row, on which numpy is several times faster."""
    x, y, z, w = rotation.T.copy()
    cells = np.empty((4, 4, len(x)))
    x2, y2, z2 = x + x, y + y, z + z
    squares = x * x2, y * y2, z * z2
    for i, (a, b2, c2) in enumerate(((y, z2, x2), (z, x2, y2), (x, y2, z2))):
        j, k = (i + 1) % 3, (i + 2) % 3
        np.subtract(1, squares[j] + squares[k], out=cells[i, i])
        shared, opposed = a * b2, w * c2
        np.subtract(shared, opposed, out=cells[j, k])
        np.add(shared, opposed, out=cells[k, j])
    cells[:3, :3] *= scale.T.copy()
    cells[:3, 3], cells[3, :3], cells[3, 3] = position.T, 0, 1
    out[:] = cells.transpose(2, 0, 1)
