"""What a world tells its host about scripts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from venus._handles import GameObject, UIObject


@dataclass(frozen=True)
class Caller:
    """Whose call an exposed function is serving."""

    mod: str
    """"game" for the project."""
    script: str
    """Its name, as `Behavior.script` gives it."""
    object: GameObject | UIObject | None
    """None at file scope."""


@dataclass(frozen=True)
class ProfileRow:
    """What one callback of one script has cost."""

    mod: str
    script: str
    """The file, as errors name it."""
    callback: str
    seconds: float
    """Without the callbacks that it set off."""
    calls: int
    uncompiled: str | None = None
    """If LuaJIT has given up on compiling it: the file, the line and why."""
