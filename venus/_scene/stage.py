"""Which scene is running, and which is to come."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Request(NamedTuple):
    """A scene's name, and the line and the mod that asked for it."""

    name: str
    file: str
    line: int
    mod: str


@dataclass
class Stage:
    name: str | None = None
    path: Path | None = None
    request: Request | None = None
    on_clear: list[Callable[[], None]] = field(default_factory=list)
    """Each is called when a scene's objects have gone, before the next one's come."""
