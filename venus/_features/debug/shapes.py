"""What scripts draw with `Debug`. Past a limit for each kind the oldest go, whether or not anyone draws them."""

from collections import deque
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from venus._base.clock import Clock, Now
from venus._vm.quick import quick
from venus._vm.wire import to_text

MOST = {"lines": 10_000, "spheres": 1_000, "texts": 200}
_SLACK = 1e-9


class DebugText(NamedTuple):
    position: glm.dvec3 | glm.dvec2
    """In the world, or in pixels from the screen's top left."""
    text: str
    color: glm.dvec4


@dataclass(frozen=True)
class DebugShapes:
    """In world space, oldest first."""

    lines: NDArray[np.float64]
    """A row of ten for each: one end, the other, and the color with its alpha."""
    spheres: NDArray[np.float64]
    """A row of eight for each: the centre, the radius and the color."""
    texts: list[DebugText]


class Drawing:
    def __init__(self, clock: Clock) -> None:
        self.busy: set[bool] = set()
        """Empty while there is nothing."""
        self._clock, self._frames_ended = clock, 0
        self._kept: dict[str, deque[tuple[int, float, Any]]] = {kind: deque(maxlen=most) for kind, most in MOST.items()}

    def add(self, kind: str, seconds: float, shape: object) -> None:
        self._kept[kind].append((self._frames_ended, self._clock.time + seconds - _SLACK, shape))
        self.busy.add(True)

    def end_frame(self, _: Now) -> None:
        self._frames_ended += 1

    def expire(self, _: Now) -> None:
        """Each lasts to the end of a frame at least, so one that is drawn between two is seen too."""
        ended, time = self._frames_ended, self._clock.time
        for kind, kept in self._kept.items():
            self._kept[kind] = deque([each for each in kept if each[0] == ended or each[1] > time], kept.maxlen)
        if not any(self._kept.values()):
            self.busy.clear()

    def clear(self) -> None:
        for kept in self._kept.values():
            kept.clear()

    def shapes(self) -> DebugShapes:
        lines, spheres, texts = ([each[2] for each in kept] for kept in self._kept.values())
        return DebugShapes(np.array(lines, "f8").reshape(-1, 10), np.array(spheres, "f8").reshape(-1, 8), texts)


class DrawRequests:
    def __init__(self, drawing: Drawing) -> None:
        self._add = drawing.add

    @quick
    def line(
        self, x: float, y: float, z: float, u: float, v: float, w: float, r: float, g: float, b: float, a: float,
        seconds: float,
    ) -> None:  # fmt: skip
        self._add("lines", seconds, (x, y, z, u, v, w, r, g, b, a))

    @quick
    def sphere(
        self, x: float, y: float, z: float, radius: float, r: float, g: float, b: float, a: float, seconds: float
    ) -> None:
        self._add("spheres", seconds, (x, y, z, radius, r, g, b, a))

    def text(self, text: bytes, seconds: float, r: float, g: float, b: float, a: float, *at: float) -> None:
        position = glm.dvec3(*at) if len(at) == 3 else glm.dvec2(*at)
        self._add("texts", seconds, DebugText(position, to_text(text), glm.dvec4(r, g, b, a)))
