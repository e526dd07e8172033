"""What a save holds. A field that is added needs a default, and any other change a new format version."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from venus._features.physics.state import PhysicsState
from venus._scene.fields import LARGEST_WHOLE

Count = Annotated[int, Meta(ge=0, le=LARGEST_WHOLE)]
Finite = Annotated[float, Meta(ge=-1e300, le=1e300)]
Seconds = Annotated[float, Meta(ge=0, le=1e18)]
Point = tuple[Finite, Finite]
Token = bytes | float | bool
"""One item of the lists that `lua/saving/` writes."""


class ObjectState(Struct, omit_defaults=True):
    slot: Count
    id: Count
    name: str
    parent: Count = 0
    ui: bool = False
    active: bool = True
    kept: str | None = None
    tags: tuple[str, ...] = ()
    components: dict[str, dict[str, Any]] = {}
    keys: dict[str, Any] = {}


class GraphState(Struct):
    objects: list[ObjectState]
    """Parents first, and siblings in order."""
    transforms: bytes
    """For each object, ten little-endian doubles: position, rotation and scale."""
    next_id: Count
    free: list[Count]
    namesakes: list[list[Count]]
    tagged: list[tuple[str, list[Count]]]
    holders: dict[str, list[Count]]
    """These three give the order in which objects got a name, a tag or a component."""
    moved: list[Count]
    """Those that are due an `OnTransformChanged`."""
    physical: list[Count]
    stays: list[Count]


class ScreenState(Struct):
    size: Point
    unreported: dict[Count, tuple[Finite, Finite, Finite, Finite] | None]
    """The rectangle that a script last heard of, for each UI object that has left it or is new."""


class ClockState(Struct):
    frame: Count
    game: tuple[Seconds, Finite]
    real: tuple[Seconds, Finite]
    """Each is a total and its rounding error."""
    deltas: tuple[Seconds, Seconds]
    ticks: Count
    scale: Annotated[float, Meta(ge=0, le=100)]
    paused: bool


class PointerState(Struct):
    at: Point | None
    down: bool
    unstepped: Point
    hovered: Count
    pressed: Count


class InputState(Struct):
    frame: dict[str, Finite]
    step: dict[str, Finite]
    """The keys and axes that are not at rest, as frames and as fixed steps see them."""
    unstepped: list[bytes | tuple[str, Finite] | dict[str, Finite]]
    cursor_locked: bool
    pointers: dict[str, PointerState]


class LuaState(Struct):
    heap: list[Token]
    stamps: list[Token]
    landmarks: list[Token]


class SaveState(Struct):
    graph: GraphState
    screen: ScreenState
    clock: ClockState
    input: InputState
    physics: PhysicsState
    lua: LuaState
    scene: str | None
    next_scene: tuple[str, str, Count] | None
    sounding: list[Count]
    """The audio sources that are looping."""
    mods: dict[str, str | None]
    """The version of each mod that was loaded."""
    started_mods: list[str]
    """Those whose `init.lua` has been attached, in this game or an earlier save of it."""
