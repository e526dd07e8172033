"""A job's result as data. Lua trusts the bytes of the wire, so none from a file ever reach it."""

from collections.abc import Container
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from pyglm import glm

from venus._base.errors import Refusal
from venus._scene.fields import LARGEST_WHOLE
from venus._vm.wire import Reference, Tag, Wire

_Whole = Annotated[int, Meta(ge=0, le=LARGEST_WHOLE)]
_VECTORS: dict[int, Any] = {2: glm.dvec2, 3: glm.dvec3, 4: glm.dvec4}


class Table(Struct, tag="table"):
    pairs: "list[tuple[bool | float | str | Handle, Value]]"


class Items(Struct, tag="list"):
    items: "list[Value]"


class Vector(Struct, tag="vector"):
    """With four parts it is a color."""

    parts: Annotated[list[float], Meta(min_length=2, max_length=4)]


class Quaternion(Struct, tag="quaternion"):
    wxyz: tuple[float, float, float, float]


class Handle(Struct, tag="handle", frozen=True):
    kind: Literal["GameObject", "UIObject", "Behavior"]
    place: _Whole
    serial: _Whole


Value = bool | float | str | Table | Items | Vector | Quaternion | Handle | None


class _Handles:
    def __init__(self, slots: Container[int]) -> None:
        self._slots = slots

    def wrap(self, reference: Reference) -> object:
        return Handle(reference.tag.name, reference.place, reference.serial)  # type: ignore[arg-type]

    def unwrap(self, value: object) -> Reference | None:
        if not isinstance(value, Handle):
            return None
        known = value.kind == "Behavior" or value.place in self._slots
        return Reference(Tag[value.kind], value.place if known else 0, value.serial)


class _ExactWire(Wire):
    def _take(self, data: bytes, at: int) -> tuple[Any, int]:
        value, end = super()._take(data, at)
        # A whole number comes as an int, which has no negative zero.
        return (memoryview(data)[end - 8 : end].cast("d")[0] if type(value) is int else value), end


def from_outcome(outcome: bytes) -> tuple[Value, str | None]:
    """The result and the error."""
    result, *error = _ExactWire(_Handles(())).decode(outcome)
    return _stored(result), error[0] if error else None


def to_outcome(result: Value, error: str | None, slots: Container[int]) -> bytes:
    """A handle to none of `slots` comes out stale."""
    wire = Wire(_Handles(slots))
    try:
        return wire.encode([_live(result), error])
    except (Refusal, RecursionError):
        return wire.encode([None, "the recording has a result that no job can give"])


def _stored(value: Any) -> Any:
    if isinstance(value, dict):
        return Table(list(zip(value, map(_stored, value.values()), strict=True)))
    if isinstance(value, list):
        return Items(list(map(_stored, value)))
    if isinstance(value, glm.dquat):
        return Quaternion((value.w, value.x, value.y, value.z))
    return Vector(list(value)) if type(value) in _VECTORS.values() else value


def _live(value: Value) -> object:
    match value:
        case Table(pairs):
            return {key: _live(item) for key, item in pairs}
        case Items(items):
            return list(map(_live, items))
        case Vector(parts):
            return _VECTORS[len(parts)](*parts)
        case Quaternion(wxyz):
            return glm.dquat(*wxyz)
    return value
