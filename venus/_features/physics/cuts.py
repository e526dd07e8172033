"""Takes the shapes that come from models out of a snapshot, since a restore can make them again from their files."""

import zlib
from collections.abc import Callable, Iterable
from typing import Literal

from venus._features.physics.components import COLLIDER
from venus._features.physics.models import Form
from venus._features.physics.records import Entity
from venus._features.physics.state import CutState

# Rapier puts it before anything that it serializes alone.
_HEADER = 8


def cut(snapshot: bytes, entities: Iterable[Entity]) -> tuple[bytes, list[CutState]]:
    parts = [(part, entity) for entity in entities if (part := entity.parts.get(COLLIDER.name)) and part.form]
    known: dict[Form, tuple[bytes, int]] = {}
    kept, cuts, done = list[bytes](), list[CutState](), 0
    for part, entity in sorted(parts, key=lambda each: each[0].handle.index):
        form = part.form
        assert form
        shape, checksum = known.get(form) or known.setdefault(form, _serialized(form))
        at = snapshot.index(shape, done)
        kept.append(snapshot[done:at])
        name: Literal["convex", "mesh"] = "convex" if form.is_hull else "mesh"
        x, y, z = entity.scale
        cuts.append(CutState(entity.node.slot, form.name, name, (x, y, z), at - done, checksum))
        done = at + len(shape)
    return b"".join([*kept, snapshot[done:]]), cuts


def mend(snapshot: bytes, cuts: list[CutState], form_of: Callable[[CutState], Form]) -> tuple[bytes, dict[int, Form]]:
    """Also gives the forms, by their objects' slots. Raises ValueError if a model is not as it was."""
    known: dict[Form, tuple[bytes, int]] = {}
    pieces, forms, done = list[bytes](), dict[int, Form](), 0
    for each in cuts:
        form = form_of(each)
        shape, checksum = known.get(form) or known.setdefault(form, _serialized(form))
        if checksum != each.checksum or each.slot in forms:
            raise ValueError("a model has changed")
        pieces += snapshot[done : done + each.after], shape
        forms[each.slot], done = form, done + each.after
    return b"".join([*pieces, snapshot[done:]]), forms


def _serialized(form: Form) -> tuple[bytes, int]:
    shape = form.shape.to_bytes()[_HEADER:]
    return shape, zlib.crc32(shape)
