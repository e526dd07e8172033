"""How a callback is declared, and the callbacks that belong to no feature."""

from typing import NamedTuple


class Family(NamedTuple):
    title: str
    ui: bool = False
    """Whether a behavior on a UI object gets them."""
    phase: bool = False
    """Whether the frame calls them on every running behavior."""
    event: bool = False
    """Whether they report something that happened to one object, so that a host may fire them."""
    pointer: bool = False
    """Whether an object that has one of them stops pointers."""


class Argument(NamedTuple):
    """What a callback gets after `self`."""

    name: str
    lua_type: str
    doc: str
    object_key: str | None = None
    """If it is a table: the key that always holds an object."""


class Callback(NamedTuple):
    name: str
    family: Family
    when: str
    arguments: tuple[Argument, ...] = ()


_LIFECYCLE = Family("Lifecycle", ui=True)
_FRAME = Family("Per frame", ui=True, phase=True)

CORE_CALLBACKS = (
    Callback("OnCreate", _LIFECYCLE, "Once, just before the first `OnEnable`"),
    Callback("OnEnable", _LIFECYCLE, "The behavior starts running"),
    Callback("OnDisable", _LIFECYCLE, "The behavior stops running"),
    Callback("OnDestroy", _LIFECYCLE, "At teardown, if `OnCreate` fired"),
    Callback("Update", _FRAME, "Each frame"),
    Callback("LateUpdate", _FRAME, "Each frame, after every `Update`"),
    Callback("OnTransformChanged", _FRAME, "Once in a frame in which it or an ancestor moved; on UI, its rectangle"),
    Callback("OnPreCull", _FRAME, "Each frame, last of all"),
    Callback("FixedUpdate", Family("Fixed step", phase=True), "Each fixed step"),
)
