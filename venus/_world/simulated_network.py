"""A network in memory, for tests: it opens no socket, has a clock of its own, and repeats exactly for a seed."""

import math
import operator
from numbers import Real
from typing import TYPE_CHECKING, Protocol

from venus._base.closed import Closed
from venus._features.network.transport.medium import Medium

if TYPE_CHECKING:
    from venus._world.engine import Engine
    from venus._world.net import Net

_FRAME = 1 / 60


class _World(Protocol):
    _engine: "Engine"

    @property
    def net(self) -> "Net": ...

    def step(self, dt: float) -> None: ...


class _Condition:
    """A number that is checked, and kept by the medium."""

    def __init__(self, most: float, unit: str = "") -> None:
        self._most, self._unit = most, unit

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, network: "SimulatedNetwork | None", owner: type) -> float:
        return getattr(network._medium, self._name) if network else self  # type: ignore[return-value]

    def __set__(self, network: "SimulatedNetwork", value: float) -> None:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise TypeError(f"{self._name} must be a number, got {value!r}")
        if not 0 <= float(value) <= self._most:
            raise ValueError(f"{self._name} must be from 0 to {self._most:g}{self._unit}, got {value!r}")
        setattr(network._medium, self._name, float(value))


class SimulatedNetwork(Closed):
    """Give it to `World.serve` and `World.join`. A packet's fate is drawn when it is sent.

    `latency` is one way, and `jitter` is the most that it varies by. `loss` and `duplicate` are chances.
    """

    latency, jitter = _Condition(10, " seconds"), _Condition(10, " seconds")
    loss, duplicate = _Condition(1), _Condition(1)

    def __init__(
        self, latency: float = 0.05, jitter: float = 0, loss: float = 0, duplicate: float = 0, seed: int = 0
    ) -> None:
        self._medium = Medium(operator.index(seed))
        self.latency, self.jitter, self.loss, self.duplicate = latency, jitter, loss, duplicate
        self._worlds: list[_World] = []

    def step(self, frames: int = 1, dt: float = _FRAME) -> None:
        """In each frame, its clock moves on and its open worlds step, in the order that they came."""
        if not (math.isfinite(dt) and dt >= 0 and frames >= 0):
            raise ValueError(f"dt and frames must be 0 or more, got {dt!r} and {frames!r}")
        for _ in range(frames):
            self._medium.now += dt
            self._worlds = [world for world in self._worlds if not world._engine.home.closed]
            for world in self._worlds:
                if not world._engine.home.closed:
                    world.step(dt)

    def inject(self, client: _World, message: bytes) -> None:
        """Have bytes arrive at the server as a message from a client that is connected."""
        peer = getattr(client.net._session, "peer", None) if client in self._worlds else None
        if not peer:
            raise ValueError("inject takes a client that is connected on this network")
        peer.connection.send(bytes(memoryview(message)))

    def _add(self, world: _World) -> None:
        if world not in self._worlds:
            self._worlds = [*self._worlds, world]
