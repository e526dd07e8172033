"""The one table of callbacks. Capture, dispatch and the docs all derive from it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Family(StrEnum):
    LIFECYCLE = "Lifecycle"
    FRAME = "Per frame"
    FIXED = "Fixed step"
    SIGNAL = "Pointer, signal"
    POINTER = "Pointer, named source"
    CHARACTER = "Character"
    TRIGGER = "Trigger"
    COLLISION = "Collision"


@dataclass(frozen=True)
class Callback:
    name: str
    family: Family
    when: str
    arguments: tuple[str, ...] = ()

    @property
    def ui(self) -> bool:
        """Whether a behavior on a UI object gets it."""
        return self.family in (Family.LIFECYCLE, Family.FRAME, Family.POINTER)

    @property
    def phase(self) -> bool:
        """Whether the frame calls it on every running behavior."""
        return self.family in (Family.FRAME, Family.FIXED)

    @property
    def pointer(self) -> bool:
        return self.family in (Family.SIGNAL, Family.POINTER)

    @property
    def event(self) -> bool:
        """Whether it reports something that happened to one object, so that a host may fire it."""
        return not self.phase and self.family is not Family.LIFECYCLE


class Argument(NamedTuple):
    lua_type: str
    doc: str


ARGUMENTS = {
    "source": Argument("string", "Names the pointer"),
    **{
        f"n{axis}": Argument("number", f"The {axis.upper()} of the normal of the surface that was met")
        for axis in "xyz"
    },
    "other": Argument("GameObject", "The object that was touched"),
    "collision": Argument("Collision", "Has `gameObject`, and whatever else physics or the host put in it"),
}
"""What callbacks get after `self`, by name."""

_GESTURES = {
    "Enter": "comes onto the object",
    "Exit": "leaves the object",
    "Over": "is on the object, each frame",
    "Down": "is pressed on the object",
    "Up": "that was pressed on the object is released",
    "Click": "is pressed and released on the object",
    "Drag": "that was pressed on the object moves",
}
_NORMAL = ("nx", "ny", "nz")

CALLBACKS = (
    Callback("OnCreate", Family.LIFECYCLE, "Once, just before the first `OnEnable`"),
    Callback("OnEnable", Family.LIFECYCLE, "The behavior starts running"),
    Callback("OnDisable", Family.LIFECYCLE, "The behavior stops running"),
    Callback("OnDestroy", Family.LIFECYCLE, "At teardown, if `OnCreate` fired"),
    Callback("Update", Family.FRAME, "Each frame"),
    Callback("LateUpdate", Family.FRAME, "Each frame, after every `Update`"),
    Callback(
        "OnTransformChanged", Family.FRAME, "Once in a frame in which it or an ancestor moved; on UI, its rectangle"
    ),
    Callback("OnPreCull", Family.FRAME, "Each frame, last of all"),
    Callback("FixedUpdate", Family.FIXED, "Each fixed step"),
    *(Callback(f"OnMouse{name}", Family.SIGNAL, f"A pointer {when}") for name, when in _GESTURES.items()),
    *(
        Callback(f"OnPointer{name}", Family.POINTER, f"A pointer {when}", ("source",))
        for name, when in _GESTURES.items()
    ),
    Callback("OnLanded", Family.CHARACTER, "The character reaches the ground", _NORMAL),
    Callback("OnLeftGround", Family.CHARACTER, "The character leaves the ground"),
    Callback("OnWallHit", Family.CHARACTER, "The character meets a wall", _NORMAL),
    Callback("OnCeilingHit", Family.CHARACTER, "The character meets a ceiling", _NORMAL),
    Callback("OnTriggerEnter", Family.TRIGGER, "An object enters the trigger", ("other",)),
    Callback("OnTriggerStay", Family.TRIGGER, "An object stays in the trigger", ("other",)),
    Callback("OnTriggerExit", Family.TRIGGER, "An object leaves the trigger", ("other",)),
    Callback("OnCollisionEnter", Family.COLLISION, "A contact begins", ("collision",)),
    Callback("OnCollisionStay", Family.COLLISION, "A contact goes on", ("collision",)),
    Callback("OnCollisionExit", Family.COLLISION, "A contact ends", ("other",)),
)

CALLBACKS_3D = tuple(callback.name for callback in CALLBACKS)
CALLBACKS_UI = tuple(callback.name for callback in CALLBACKS if callback.ui)
EVENTS = {callback.name: callback for callback in CALLBACKS if callback.event}
