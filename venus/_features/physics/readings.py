"""Reads many bodies out of Rapier, which has no call for that. Their bytes are the quickest way into numpy."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
import rapier3d as rapier

from venus._features.physics.components import RIGID_BODY
from venus._features.physics.records import Body
from venus._scene.bulk import Rows, Slots
from venus._scene.columns import Columns, Component

_VELOCITY, _WAS_READ, _IS_FETCHED = map(RIGID_BODY.offsets.__getitem__, ("velocity", "was_read", "is_fetched"))
# Fewer are fetched more quickly one by one, as they are read.
_FEWEST_AHEAD = 16
# Rapier's `to_bytes` gives a header as long as two of its floats, and then those.
_HEADER = 2


def _rows(values: list[bytes], width: int) -> Rows:
    return np.frombuffer(b"".join(values), "<f4").reshape(-1, _HEADER + width)[:, _HEADER:].astype(np.float64)


def poses(bodies: Sequence[Body]) -> tuple[Slots, Rows, Rows]:
    rows = _rows([body.rigid.position.to_bytes() for body in bodies], 7)
    return np.fromiter([body.node.slot for body in bodies], np.intp, len(bodies)), rows[:, 4:], rows[:, :4]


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
            table[rows, _VELOCITY : _VELOCITY + 3] = _rows([each.linvel.to_bytes() for each in found if each], 3)
            table[rows, _IS_FETCHED] = cells[_IS_FETCHED] = True
