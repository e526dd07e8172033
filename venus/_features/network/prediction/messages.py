"""Prediction's messages, apart from the input itself."""

from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from venus._features.network.protocol import Malformed

_Id = Annotated[int, Meta(ge=0)]
_Step = Annotated[int, Meta(ge=-(2**33), le=2**33)]
# The bounds also keep out NaN and infinity.
_Any = Annotated[float, Meta(ge=-1.7976931348623157e308, le=1.7976931348623157e308)]
_Unit = Annotated[float, Meta(ge=-1.001, le=1.001)]
_Near = Annotated[float, Meta(ge=-1e9, le=1e9)]
_Sources = Annotated[tuple[str, ...], Meta(max_length=64)]
MOST_SURFACES = 8
_WHOLE = frozenset((-1.0, 0.0, 1.0))


class Rebound(Struct, array_like=True):
    action: str
    positive: _Sources
    negative: _Sources


class Heard(Struct, array_like=True):
    step: _Step


class Riding(Struct, array_like=True):
    """A pose as seen from a platform, which is not where the server has it when its rider's client shows it."""

    platform: int
    """As `States.name_of` gives it."""
    position: tuple[_Near, _Near, _Near]


class Outcome(Struct, array_like=True):
    """What one of the client's steps has left a predicted object as, on the server."""

    serial: _Id
    step: _Step
    id: _Id
    position: tuple[_Any, _Any, _Any]
    rotation: tuple[_Unit, _Unit, _Unit, _Unit]
    grounded: bool
    fields: list[bytes | int | None]
    """Each is its bytes, or the checksum of those of a `FieldValue`, or None if it cannot be sent."""
    scale: tuple[_Any, _Any, _Any] = (1, 1, 1)
    surfaces: Annotated[tuple[tuple[_Unit, _Unit, _Unit], ...], Meta(max_length=MOST_SURFACES)] = ()
    riding: Riding | None = None
    is_ordered: bool = False
    """It comes by the stream, and is to take effect before the events and answers that follow it."""


class FieldValue(Struct, array_like=True):
    id: _Id
    index: _Id
    value: bytes


_Message = TypeVar("_Message", bound=Struct)
encode = msgspec.msgpack.encode


def lean(numbers: Iterable[float]) -> Any:
    """A small whole number takes one byte, where a float takes nine."""
    return [int(each) if each in _WHOLE else each for each in numbers]


def decode(body: bytes, kind: type[_Message]) -> _Message:
    try:
        return msgspec.msgpack.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Malformed(f"{kind.__name__}: {error}") from None
