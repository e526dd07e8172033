"""What a save holds. A field that is added needs a default, and any other change a new format version."""

from functools import cache
from typing import Annotated, Any

from msgspec import Meta, Struct, defstruct

from venus._base.saved_numbers import Count, Finite
from venus._features import feature_classes

Seconds = Annotated[float, Meta(ge=0, le=1e18)]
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
    components: dict[str, dict[str, Any] | list[dict[str, Any]]] = {}
    """A list for a repeatable type."""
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
    owners: dict[str, list[Count]] = {}
    """By mod, those that are on its account."""
    hidden: list[Count] = []
    """By their `shown_in`."""


class ClockState(Struct):
    frame: Count
    game: tuple[Seconds, Finite]
    real: tuple[Seconds, Finite]
    """Each is a total and its rounding error."""
    deltas: tuple[Seconds, Seconds]
    ticks: Count
    scale: Annotated[float, Meta(ge=0, le=100)]
    paused: bool


class LuaState(Struct):
    heap: list[Token]
    stamps: list[Token]
    appendix: Count = 0
    """Format 1 has none."""


class SaveState(Struct):
    """`whole_state` adds the features' keys."""

    graph: GraphState
    clock: ClockState
    lua: LuaState
    scene: str | None
    next_scene: tuple[str, str, Count] | None
    mods: dict[str, str | None]
    """The version of each mod that was loaded."""
    started_mods: list[str]
    """Those whose `init.lua` has been attached, in this game or an earlier save of it."""


def save_keys() -> dict[str, str]:
    """Where each feature's state goes, by the feature's name."""
    return {name: each.save_key or name for name, each in feature_classes().items()}


@cache
def whole_graph() -> Any:
    """With the slots that have each mark."""
    marks = [mark for each in feature_classes().values() for mark in each.marks]
    return defstruct("GraphState", [(mark, list[Count], []) for mark in marks], bases=(GraphState,))


@cache
def whole_state() -> Any:
    """A feature that has no state is left out, so a save from before there was such a feature opens too."""
    keys, classes = save_keys(), feature_classes()
    if taken := set(keys.values()) & set(SaveState.__struct_fields__):
        raise RuntimeError(f"the save key {min(taken)} is declared twice")
    fields = [(keys[name], kind | None, None) for name, each in classes.items() if (kind := each.state_type())]
    return defstruct("SaveState", [("graph", whole_graph()), *fields], bases=(SaveState,), omit_defaults=True)
