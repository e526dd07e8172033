"""Which scene is running, and which is to come."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct, field

from venus._scene.node import Node


class Request(NamedTuple):
    """A scene's name, and the line and the mod that asked for it."""

    name: str
    file: str
    line: int
    mod: str


class StageObserver:
    """One that has added itself to the stage's `observers`. It hears of new objects before their scripts attach."""

    def prefab_built(self, name: str, root: Node) -> None: ...

    def scene_ending(self) -> None:
        """Another has been read, and this one's objects are about to go."""

    def scene_built(self, first_id: int, count: int, scripts: list[tuple[Node, Any]]) -> None:
        """Its 3D objects have so many ids in a row, in file order. It may add to the scripts that are to attach."""

    def scene_started(self) -> None:
        """Its last `OnCreate` has run."""


class Stage(Struct):
    name: str | None = None
    path: Path | None = None
    request: Request | None = None
    on_clear: list[Callable[[], None]] = field(default_factory=list)
    """Each is called when a scene's objects have gone, before the next one's come."""
    observers: list[StageObserver] = field(default_factory=list)
    is_led: bool = False
    """Whether another machine chooses the scene, so that no request counts."""
