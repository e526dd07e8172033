"""`world.input`: how a host says what the player does."""

import math
from collections.abc import Callable, Iterable
from typing import Protocol

from venus._base.closed import Closed
from venus._base.errors import Refusal
from venus._features.feature import Context
from venus._features.input.clipboard import LONGEST, Clipboard
from venus._features.input.controls import Controls
from venus._features.input.pointers import MOUSE, Change, Point, Pointers
from venus._scene.fields import NAME

_MOUSE_BUTTON = "mouse_left"


class Devices(Protocol):
    clipboard: Clipboard
    controls: Controls
    pointers: Pointers

    @property
    def context(self) -> Context: ...


class Input(Closed):
    """Everything applies at the start of the next frame, in the order that it was given."""

    def __init__(self, devices: Callable[[], Devices]) -> None:
        """Use `world.input`; do not make one yourself."""
        self._devices = devices

    @property
    def cursor_locked(self) -> bool:
        """What a script last asked for with `Input.SetCursorLocked`."""
        return self._devices().controls.cursor_locked

    def pointer(
        self,
        source: str,
        at: Iterable[float] | None = None,
        delta: Iterable[float] | None = None,
        down: bool | None = None,
    ) -> None:
        """Move a pointer, then press or release it. `delta` with no `at` is a locked cursor's, and moves nothing."""
        pressed = None if down is None else bool(down)
        source, at, delta = NAME.check(source, "a source"), _point(at, "at"), _point(delta, "delta")
        self._devices().pointers.queue(source, Change(at, delta, pressed))
        if source == MOUSE and pressed is not None:
            self._devices().controls.key(_MOUSE_BUTTON, pressed)
        self._fed("pointer", source, at, delta, pressed)

    def key(self, name: str, down: bool = True) -> None:
        """Pressing a key that is already down is its auto-repeat."""
        self._devices().controls.key(name, bool(down))
        if name.lower() == _MOUSE_BUTTON:
            self._devices().pointers.queue(MOUSE, Change(down=bool(down)))
        self._fed("key", name, bool(down))

    def text(self, text: str) -> None:
        self._devices().controls.text(text)
        self._fed("text", text.encode(errors="replace").decode())

    def paste(self, text: str) -> None:
        """What the system's clipboard holds. Give it just before the keys that paste; it types nothing by itself."""
        if not isinstance(text, str):
            raise Refusal(f"paste takes a string, got {type(text).__name__}")
        clipboard = self._devices().clipboard
        if clipboard.is_wanted:
            clipboard.text = text[:LONGEST].encode(errors="replace").decode()
            self._fed("paste", clipboard.text)

    def take_copied(self) -> str | None:
        """What the player has copied from a text field since the last call, for the system's clipboard."""
        return self._devices().clipboard.take_copied()

    def axis(self, name: str, value: float) -> None:
        self._devices().controls.axis(name, value)
        self._fed("axis", name, float(value))

    def _fed(self, call: str, *arguments: object) -> None:
        self._devices().context.engine.outside.fed(call, *arguments)


def _point(given: Iterable[float] | None, name: str) -> Point | None:
    if given is None:
        return None
    try:
        x, y = given
        if math.isfinite(x) and math.isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError, OverflowError):
        pass
    raise Refusal(f"{name} must be two finite numbers, got {given!r}")
