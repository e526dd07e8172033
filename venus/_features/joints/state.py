"""What a saved game holds of joints, beyond their fields and Rapier's snapshot."""

from typing import Annotated

from msgspec import Meta, Struct

_Index = Annotated[int, Meta(ge=0, lt=2**32)]
_Large = Annotated[float, Meta(ge=-1e15, le=1e15)]
_Unit = Annotated[float, Meta(ge=-2, le=2)]
_Turn = tuple[_Unit, _Unit, _Unit, _Unit]
"""Its w, x, y and z."""


class MakingState(Struct, array_like=True, gc=False):
    turn: _Turn
    far_place: tuple[_Large, _Large, _Large]
    far_turn: _Turn
    distance: Annotated[float, Meta(ge=0, le=1e15)]


class JointState(Struct, array_like=True, gc=False):
    slot: _Index
    index: _Index
    """Among its object's joints."""
    is_due: bool
    is_following: bool
    had_body: bool
    is_orphan: bool
    making: MakingState | None
    angle: _Large
    handles: Annotated[list[tuple[_Index, _Index]], Meta(max_length=2)]
    """Rapier's, and then its lever's."""
