"""What widgets need of other features. `_world/wiring.py` supplies it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from venus._features.feature import Preferences
from venus._scene.node import Node

Point = tuple[float, float]
Rect = tuple[float, float, float, float]


class Layout(Protocol):
    @property
    def screen(self) -> Point: ...
    @property
    def version(self) -> Any: ...
    def rect(self, node: Node) -> Rect: ...
    def room(self, node: Node) -> Point: ...
    def extent(self, node: Node) -> Point: ...
    def centre(self, node: Node) -> Point: ...
    def to_local(self, node: Node, point: Point) -> Point: ...
    def modal(self) -> Node | None: ...
    def set_scroll(self, node: Node, offset: Point | None) -> None: ...
    def content_changed(self, node: Node) -> None: ...
    def repaint(self, node: Node) -> None: ...


class Typesetter(Protocol):
    def measure(self, text: str, style: Any, width: float | None) -> Point: ...
    def carets(self, text: str, style: Any) -> Sequence[tuple[int, float]]: ...
    def graphemes(self, text: str) -> Sequence[int]: ...
    def words(self, text: str) -> Sequence[int]: ...


class Clipboard(Protocol):
    text: str
    is_wanted: bool

    def copy(self, text: str) -> None: ...


class Devices(Protocol):
    @property
    def clipboard(self) -> Clipboard: ...

    def changes(self) -> Sequence[str | tuple[str, float]]:
        """This frame's typed text, and its keys and axes with their values, in order."""

    def held(self) -> Collection[str]: ...
    def focus(self) -> Node | None: ...
    def set_focus(self, node: Node | None) -> None: ...


@dataclass(frozen=True)
class Surroundings:
    layout: Layout
    typesetter: Typesetter
    style: Callable[[str | None, float], Any]
    """Gives the typesetter's style for a font and a size."""
    devices: Devices
    prefs: Preferences
    translate: Callable[[str], str | None]
    bubble: Callable[..., None]
    """Takes an object, an event's name and its arguments."""
    play: Callable[[str, float], None]
