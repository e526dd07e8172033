"""The volume of each bus."""

from venus._base.errors import Refusal
from venus._features.audio.components import MASTER

_MOST_EACH = 256


class Buses:
    def __init__(self) -> None:
        self.volumes: dict[str, tuple[float, str]] = {}
        """Of the buses that are turned down, each with the mod that first did that."""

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
