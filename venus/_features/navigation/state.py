"""What a saved game holds of navigation. The map is not in it, since that follows from the colliders."""

from typing import Annotated

from msgspec import Meta, Struct

from venus._features.navigation.components import NAV_AGENT
from venus._features.navigation.measures import HIGHEST_STEP, LARGEST, SMALLEST, STEEPEST

_WIDTH = sum(width for _, width in NAV_AGENT.working)
_Count = Annotated[int, Meta(ge=0, lt=2**52)]
_Number = Annotated[float, Meta(ge=-1e15, le=1e15)]
_Size = Annotated[float, Meta(ge=SMALLEST, le=LARGEST)]
_Point = tuple[_Number, _Number, _Number]


class RouteState(Struct, array_like=True):
    destination: _Point
    target: _Count | None
    """A slot, or 0 for an object that has been destroyed."""
    profile: tuple[
        _Size, _Size, Annotated[float, Meta(ge=0, le=HIGHEST_STEP)], Annotated[float, Meta(ge=0, le=STEEPEST)]
    ]
    corners: list[_Point]
    corner: _Count
    digest: _Count
    told: str
    rest: _Count
    shut: Annotated[list[tuple[_Number, _Number, _Number, _Number]], Meta(max_length=16)] = []
    is_held_up: bool = False


class AgentState(Struct, array_like=True):
    slot: _Count
    working: Annotated[list[_Number], Meta(min_length=_WIDTH, max_length=_WIDTH)]
    route: RouteState | None


class NavigationState(Struct):
    agents: list[AgentState]
    waiting: list[_Count]
    debts: dict[str, _Count]
