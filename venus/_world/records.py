"""What a world tells its host about scripts and sounds."""

from dataclasses import dataclass
from pathlib import Path

from pyglm import glm

from venus._features.audio.backlog import Kind
from venus._features.audio.components import RANGE
from venus._world.handles import GameObject, UIObject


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
class RaycastHit:
    """Where a ray met a collider, in the world's space."""

    object: GameObject
    point: glm.dvec3
    normal: glm.dvec3
    distance: float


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


@dataclass(frozen=True)
class Usage:
    """What a mod, or the game, has on its account. Sizes are in bytes."""

    objects: int
    """The live ones that its scripts, scenes, prefabs and patches have made."""
    memory: int
    """The Lua heap that it holds."""
    host_memory: int
    seconds: float
    """Since `profiling` was last turned on, wherever its code ran."""
    output: int
    saves: int
    loads: int
    """Of saves and of scenes."""
    pairs: int
    """Of overlapping colliders."""
    assets: int
    """Decoded, as the renderer has charged them."""
    particles: int
    """The living ones."""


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
    """With that of its bus and of the master, but not faded by distance."""
    pitch: float
    loop: bool
    object: GameObject | UIObject | None
    """The object of the audio source, which may no longer exist. None for a one-shot."""
    position: glm.dvec3 | None = None
    """Where it is heard from, or None if it is not placed."""
    range: float = RANGE
    """Metres from the camera at which a placed sound has faded out."""
