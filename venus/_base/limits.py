"""What a script or a file may use."""

from dataclasses import dataclass, field, fields
from typing import Any

from venus._base.errors import Refusal

LONGEST_SIDE = 8192
"""Of a window, in pixels."""
LONGEST_FRAME = 1e9
"""Seconds."""
FARTHEST = 1e7
"""Metres from the origin, for what is simulated. Single-precision floats are a metre apart there."""


def _limit(default: float, least: float, most: float, doc: str) -> Any:
    return field(default=default, metadata={"least": least, "most": most, "doc": doc})


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits of one world. Each can also be set under `limits:` in `venus.yaml`."""

    time: float = _limit(1.0, 0.001, 1e9, "Seconds for one callback or chunk, with all it calls")
    phase_time: float = _limit(10.0, 0.001, 1e9, "Seconds for all of one script's instances in one phase")
    memory: float = _limit(512.0, 4, 1e6, "Megabytes of live Lua heap, without garbage or the engine's code")
    depth: int = _limit(64, 2, 200, "Callbacks, modules, `gsub` replacements and coroutine resumes inside one another")
    faults: int = _limit(3, 1, 10**9, "Faults within 60 frames that park an instance")
    objects: int = _limit(1_000_000, 1, 10**8, "Objects in the world, 3D and UI together")
    hierarchy_depth: int = _limit(100, 1, 200, "Levels of objects inside one another")
    host_memory: float = _limit(256.0, 0.001, 1e6, "Megabytes that the host holds for names, tags and components")
    pairs: int = _limit(4000, 1000, 10**9, "Pairs of colliders that overlap, past those of a stack or a pile")
    particles: int = _limit(250_000, 0, 10**7, "Particles alive at once")
    scene_size: float = _limit(64.0, 1e-6, 1e6, "Megabytes in a scene file")
    scene_depth: int = _limit(256, 1, 256, "Levels of lists and maps in a scene file")
    scene_values: int = _limit(10_000_000, 1, 10**10, "Values in a scene file, once aliases are expanded")
    script_size: float = _limit(8.0, 1e-6, 1e3, "Megabytes in a script file or a data module")
    zip_entries: int = _limit(20_000, 1, 10**7, "Files and folders in a zipped mod")
    zip_size: float = _limit(512.0, 1e-6, 1e6, "Megabytes that a zipped mod unpacks to")

    def __post_init__(self) -> None:
        for limit in fields(self):
            value, least, most = getattr(self, limit.name), limit.metadata["least"], limit.metadata["most"]
            kinds, noun = ((int,), "a whole number") if limit.type is int else ((int, float), "a number")
            if isinstance(value, bool) or not isinstance(value, kinds) or not least <= value <= most:
                raise Refusal(f"the {limit.name} limit must be {noun} from {least:g} to {most:g}, got {value!r}")
