"""The pointer callbacks."""

from venus._base.callbacks import Argument, Callback, Family

_SIGNAL = Family("Pointer, signal", event=True, pointer=True)
_NAMED = Family("Pointer, named source", ui=True, event=True, pointer=True)
_SOURCE = Argument("source", "string", "Names the pointer")
_GESTURES = {
    "Enter": "comes onto the object",
    "Exit": "leaves the object",
    "Over": "is on the object, each frame",
    "Down": "is pressed on the object",
    "Up": "that was pressed on the object is released",
    "Click": "is pressed and released on the object",
    "Drag": "that was pressed on the object moves",
}

CALLBACKS = (
    *(Callback(f"OnMouse{name}", _SIGNAL, f"A pointer {when}") for name, when in _GESTURES.items()),
    *(Callback(f"OnPointer{name}", _NAMED, f"A pointer {when}", (_SOURCE,)) for name, when in _GESTURES.items()),
)
