"""The volume of each bus."""

from typing import Annotated

from msgspec import Meta

from venus._base.errors import Refusal
from venus._features.audio.components import MASTER

_MOST_EACH = 256

Volumes = dict[str, tuple[Annotated[float, Meta(ge=0, le=1)], str]]
"""Of the buses that are turned down, each with the mod that first did that."""


class Buses:
    def __init__(self) -> None:
        self.volumes: Volumes = {}

    def volume(self, bus: str) -> float:
        return self.volumes[bus][0] if bus in self.volumes else 1.0

    def gain(self, bus: str) -> float:
        return self.volume(bus) * (1 if bus == MASTER else self.volume(MASTER))

    def set(self, bus: str, volume: float, mod: str) -> None:
        if volume == 1:
            self.volumes.pop(bus, None)
        elif bus in self.volumes:
            self.volumes[bus] = volume, self.volumes[bus][1]
        elif sum(each == mod for _, each in self.volumes.values()) < _MOST_EACH:
            self.volumes[bus] = volume, mod
        else:
            raise Refusal(f"at most {_MOST_EACH} buses can be turned down at once")
