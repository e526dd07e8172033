"""What a feature adds to the UI's draw list, beside the objects' own panels, images and texts."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from venus._scene.node import Node

Rect = tuple[float, float, float, float]


class Part(NamedTuple):
    kind: Literal["panel", "text"]
    rect: Rect
    fields: Mapping[str, Any]
    """Those that are left out have their defaults."""
    clip: Rect | None = None


class Decoration(NamedTuple):
    """In an object's own box, before any scale."""

    behind: list[Part]
    front: list[Part]
    """These two lie on either side of its own items."""
    above: list[Part]
    """Over its children."""


class Overlay(NamedTuple):
    """On the screen, over all else."""

    node: Node
    parts: list[Part]


class Copy(NamedTuple):
    """An object and its children drawn again over all else, shifted and a little faded."""

    node: Node
    shift: tuple[float, float]


class Decorator(Protocol):
    def prepare(self) -> None:
        """The list is about to be read."""

    def decorate(self, node: Node) -> Decoration | None:
        """Asked again when the object is placed anew or repainted."""

    def captor(self) -> Node | None:
        """The object that every pointer points at, because an overlay of it is open."""

    def overlays(self) -> Sequence[Overlay | Copy]:
        """Asked at each reading."""
