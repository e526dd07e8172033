"""The point of view: the scene's camera, or one that frames the scene."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from pyglm import glm

from venus import CameraView
from venus._play.gpu import Array

_FOV = math.radians(50)
_BACKWARD = glm.normalize(glm.vec3(0.45, 0.5, 1))
_BACKGROUND = (0.36, 0.58, 0.9)
_ROOM = 1.5
"""The radius that is framed about something small, unless that would leave it under half the size of the view."""
_SHADOW_DISTANCE, _USUAL_ZOOM = 70, 1 / math.tan(math.radians(30))
"""A longer lens than that looks at things farther off, so its shadows reach farther."""
_FAR_BEHIND = 1e8


@dataclass(frozen=True)
class View:
    eye: Array
    view: Array
    projection: Array
    far: float
    background: Array
    shadow_distance: float
    is_orthographic: bool = False

    @property
    def forward(self) -> Array:
        return np.asarray(-self.view[2, :3])

    @property
    def vantage(self) -> Array:
        """What is farther from this point is drawn first."""
        return self.eye - self.forward.astype("f8") * _FAR_BEHIND if self.is_orthographic else self.eye

    @property
    def atmosphere(self) -> dict[str, ArrayLike]:
        """The uniforms of `atmosphere.glsl`."""
        parallel = self.forward * self.is_orthographic
        return {"eye": self.eye, "background": self.background, "far": float(self.far), "parallel": parallel}

    @property
    def rays(self) -> Array:
        """From a point of the screen, with 1 for z and w, to the direction in which it lies."""
        rays = np.eye(4)
        rays[:3, :3] = self.view[:3, :3].T * (1 / self.projection[0, 0], 1 / self.projection[1, 1], -1)
        return rays


def through(camera: CameraView) -> View:
    eye, view, projection = map(np.array, (camera.position, camera.view, camera.projection))
    background = np.clip(np.array(camera.background)[:3], 0, 1)
    zoom = max(math.sqrt(projection[1, 1] / _USUAL_ZOOM), 1)
    shadow_distance = min(camera.far, _SHADOW_DISTANCE * zoom)
    return View(eye, view, projection, camera.far, background, shadow_distance, camera.orthographic > 0)


def framing(centre: Array, radius: float, aspect: float) -> View:
    """All of a sphere, from the front, above and to the right."""
    narrowest = math.atan(math.tan(_FOV / 2) * min(aspect, 1))
    distance = radius / math.sin(narrowest)
    eye = glm.vec3(*centre) + _BACKWARD * distance
    view = glm.translate(glm.lookAt(glm.vec3(), -_BACKWARD, glm.vec3(0, 1, 0)), -eye)
    far = max(distance * 20, 1000.0)
    projection = glm.perspective(_FOV, aspect, distance / 100, far)
    return View(np.array(eye), np.array(view), np.array(projection), far, np.array(_BACKGROUND), distance + 2 * radius)


def around(points: Array, radii: Array) -> tuple[Array, float]:
    """A sphere that holds those spheres, leaving out any that are beyond all reason."""
    sane = np.abs(points).max(axis=1, initial=0) + radii < 1e9
    points, radii = points[sane], radii[sane]
    if not len(points):
        return np.zeros(3), 5
    centre = ((points - radii[:, None]).min(axis=0) + (points + radii[:, None]).max(axis=0)) / 2
    radius = float((np.linalg.norm(points - centre, axis=1) + radii).max())
    return centre, max(radius, min(2 * radius, _ROOM)) if radii.any() else max(radius, _ROOM)
