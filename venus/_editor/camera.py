"""The editor's own camera, which is no object of the scene."""

import math
from collections.abc import Set
from dataclasses import dataclass, field

import numpy as np
from pyglm import glm

from venus._editor.look import Point, Rect
from venus._play.gpu import Array
from venus._play.view import View

_FOV, _STEEPEST = math.radians(50), math.radians(89.5)
_NEAREST, _FARTHEST = 0.05, 1e6
_RADIANS_PER_PIXEL = 0.006
_FLIGHT = {"w": (0, 0, -1), "s": (0, 0, 1), "a": (-1, 0, 0), "d": (1, 0, 0), "q": (0, -1, 0), "e": (0, 1, 0)}


@dataclass
class Camera:
    """It looks at `target` from `distance` away."""

    target: glm.dvec3 = field(default_factory=glm.dvec3)
    distance: float = 12
    yaw: float = 0.45
    pitch: float = -0.45

    @property
    def turn(self) -> glm.dquat:
        return glm.dquat(glm.dvec3(self.pitch, self.yaw, 0))

    @property
    def eye(self) -> glm.dvec3:
        return self.target + self.turn * glm.dvec3(0, 0, self.distance)

    def orbit(self, x: float, y: float) -> None:
        self.yaw -= x * _RADIANS_PER_PIXEL
        self.pitch = min(max(self.pitch - y * _RADIANS_PER_PIXEL, -_STEEPEST), _STEEPEST)

    def look(self, x: float, y: float) -> None:
        eye = self.eye
        self.orbit(x * 0.6, y * 0.6)
        self.target = self.target + eye - self.eye

    def pan(self, x: float, y: float, height: float) -> None:
        self.target = self.target + self.turn * glm.dvec3(-x, y, 0) * (2 * self.distance * math.tan(_FOV / 2) / height)

    def zoom(self, notches: float) -> None:
        self.distance = min(max(self.distance * 0.87**notches, _NEAREST), _FARTHEST)

    def fly(self, held: Set[str], seconds: float) -> None:
        speed = max(self.distance, 3) * (3 if "left_shift" in held else 1)
        for key in held & _FLIGHT.keys():
            self.target = self.target + self.turn * glm.dvec3(_FLIGHT[key]) * speed * seconds

    def frame(self, centre: Array, radius: float) -> None:
        self.target, self.distance = glm.dvec3(*centre), min(1.15 * radius / math.sin(_FOV / 2), _FARTHEST)

    def view(self, aspect: float, background: Array) -> View:
        eye, far = self.eye, max(self.distance * 20, 1000.0)
        matrix = glm.mat4_cast(glm.conjugate(self.turn)) * glm.translate(-eye)
        lens = glm.perspective(_FOV, aspect, min(self.distance / 50, far / 5000), far)
        shadows = min(max(self.distance * 3, 30), far)
        return View(np.array(eye, "f4"), np.array(matrix, "f4"), np.array(lens), far, background, shadows)


def ray(view: View, rect: Rect, point: Point) -> tuple[Array, Array]:
    """From the eye through a point of the window."""
    x, y = 2 * (point[0] - rect[0]) / rect[2] - 1, 1 - 2 * (point[1] - rect[1]) / rect[3]
    direction = view.rays[:3, :3] @ (x, y, 1)
    return view.eye.astype("f8"), direction / np.linalg.norm(direction)


def projected(view: View, rect: Rect, points: Array) -> tuple[Array, Array]:
    """Where those points of the world are in the window, and how far each is ahead of the eye."""
    clip = np.hstack([points, np.ones((len(points), 1))]) @ (view.projection.astype("f8") @ view.view).T
    shares = clip[:, :2] / np.maximum(clip[:, 3:], 1e-6) * (0.5, -0.5) + 0.5
    return shares * rect[2:] + rect[:2], clip[:, 3]
