"""What scripts ask of the host's window."""

from dataclasses import dataclass, replace

from venus._base.errors import Refusal
from venus._base.limits import LONGEST_SIDE


@dataclass(frozen=True)
class WindowRequest:
    """What scripts last asked for with `Screen`. It is the host's to grant."""

    fullscreen: bool = False
    size: tuple[int, int] | None = None
    """Of the window while it is not fullscreen. None until a script asks."""
    resizes: int = 0
    """Counts the calls of `SetWindowSize`, which may ask for the same size again after the player has changed it."""


class WindowRequests:
    def __init__(self) -> None:
        self.latest = WindowRequest()

    def set_fullscreen(self, on: bool) -> None:
        self.latest = replace(self.latest, fullscreen=on)

    def is_fullscreen(self) -> bool:
        return self.latest.fullscreen

    def set_window_size(self, width: float, height: float) -> None:
        if not all(1 <= side <= LONGEST_SIDE for side in (width, height)):
            raise Refusal(f"argument 1 must be from 1 to {LONGEST_SIDE} pixels each way, got {width:g} by {height:g}")
        self.latest = replace(self.latest, size=(round(width), round(height)), resizes=self.latest.resizes + 1)
