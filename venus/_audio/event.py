"""What a host is told about a sound."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from venus._handles import GameObject, UIObject

Kind = Literal["start", "stop", "change"]


@dataclass(frozen=True, slots=True)
class AudioEvent:
    """A sound started, stopped or changed. Whatever the kind, it has the sound's latest values."""

    kind: Kind
    id: int
    """One playing of a clip. A world never uses a number twice."""
    clip: str
    """The name that the scene or the script gave."""
    path: Path
    """The clip's file, as an absolute path."""
    volume: float
    pitch: float
    loop: bool
    object: GameObject | UIObject | None
    """The object of the audio source, which may no longer exist. None for a one-shot."""
