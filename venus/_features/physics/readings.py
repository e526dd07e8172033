"""Reads many bodies out of Rapier, which has no call for that. With `map`, it takes no Python code for each."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress
from operator import attrgetter

import numpy as np
import rapier3d as rapier

from venus._features.physics.components import RIGID_BODY
from venus._features.physics.records import Body
from venus._scene.bulk import Rows, Slots
from venus._scene.columns import Columns, Component

_SLOT, _TRANSLATION, _ROTATION = map(attrgetter, ("node.slot", "rigid.translation", "rigid.rotation.quaternion"))
_VELOCITY, _WAS_READ, _IS_FETCHED = map(RIGID_BODY.offsets.__getitem__, ("velocity", "was_read", "is_fetched"))
# Fewer are fetched more quickly one by one, as they are read.
_FEWEST_AHEAD = 16


def _rows(rows: Iterable[Iterable[float]], count: int, width: int) -> Rows:
    return np.fromiter(chain.from_iterable(rows), np.float64, count * width).reshape(-1, width)


def poses(bodies: Sequence[Body]) -> tuple[Slots, Rows, Rows]:
    position = _rows(map(rapier.Vec3.to_tuple, map(_TRANSLATION, bodies)), len(bodies), 3)
    return (
        np.fromiter(map(_SLOT, bodies), np.intp, len(bodies)),
        position,
        _rows(map(_ROTATION, bodies), len(bodies), 4),
    )


def fetch_ahead(columns: Columns, dynamic: Mapping[Component, rapier.RigidBody]) -> None:
    """After a step: the velocities that scripts read before it, since they mostly read the same ones again."""
    cells = columns.cells
    if len(dynamic) < _FEWEST_AHEAD and not cells[_IS_FETCHED]:
        return
    if cells[_WAS_READ] or cells[_IS_FETCHED]:
        table = columns.table()
        rows = table[:, _WAS_READ].nonzero()[0]
        table[:, _WAS_READ : _IS_FETCHED + 1] = 0
        if len(rows) >= _FEWEST_AHEAD:
            found = list(map(dynamic.get, map(columns.components.__getitem__, rows.tolist())))  # type: ignore[arg-type]
            rows = np.fromiter(compress(rows.tolist(), found), np.intp)
            velocities = map(rapier.Vec3.to_tuple, map(attrgetter("linvel"), filter(None, found)))
            table[rows, _VELOCITY : _VELOCITY + 3] = _rows(velocities, len(rows), 3)
            table[rows, _IS_FETCHED] = cells[_IS_FETCHED] = True
