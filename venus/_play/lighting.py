"""The world's lights, as the shader takes them."""

import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pyglm import glm

from venus import Query
from venus._play.gpu import Array
from venus._play.view import View

SHADOW_SIDE = 2048
# As in lit.glsl.
_MOST_SUNS, _MOST_LAMPS = 4, 16
_DEFAULT_SUN = np.array([[-0.42, 0.76, 0.5]]), np.array([[1, 0.95, 0.86]])
_SUN_GAIN, _LAMP_GAIN, _BRIGHTEST = 0.85, 2, 1e6
# In units of the shadow map's reach, from its middle to its edge: how far that middle is ahead of the eye, and how
# far the map goes towards the sun.
_SHADOW_AHEAD, _SHADOW_DEPTH = 0.7, 4
# The share of a spot light's angle that is at full strength.
_SPOT_CORE = 0.7
# For an orthographic view: the sine of the pitch below which it is taken to be from the side, the least reach of its
# shadows, the room that they have round the screen, and how many objects are enough to tell where the scene is.
_LEVEL, _LEAST_REACH, _MARGIN, _SAMPLED = 0.25, 4, 1.25, 500


class Lighting(NamedTuple):
    uniforms: dict[str, ArrayLike]
    shadow_matrix: Array | None


class Sources:
    """What does not depend on the point of view, and so lasts while the lights stay as they are."""

    def __init__(self, lights: Query) -> None:
        self._arrays = matrices, ranges, color, intensity, kinds, angles = _arrays(lights)
        colors = np.minimum(np.clip(color[:, :3], 0, _BRIGHTEST) ** 2.2 * intensity[:, None], _BRIGHTEST)
        lengths = np.linalg.norm(matrices[:, :3, 2], axis=1)
        usable = np.isfinite(matrices).all(axis=(1, 2)) & colors.any(axis=1)
        directional = kinds == "directional"

        suns = np.flatnonzero(usable & directional & (lengths > 0))[:_MOST_SUNS]
        self.suns = (matrices[suns, :3, 2] / lengths[suns, None], colors[suns]) if len(lights) else _DEFAULT_SUN
        lamps = np.flatnonzero(usable & ~directional & (ranges > 0) & ((kinds != "spot") | (lengths > 0)))
        cones = _cones(matrices[lamps, :3, 2] / lengths[lamps, None], angles[lamps])
        cones[kinds[lamps] != "spot"] = 0, 0, 0, 1
        self._lamps = np.column_stack([matrices[lamps, :3, 3], ranges[lamps]]), colors[lamps], cones

    def are_of(self, lights: Query) -> bool:
        return all(map(operator.is_, self._arrays, _arrays(lights)))

    def lamps_near(self, eye: Array) -> tuple[Array, Array, Array]:
        """Their positions with their ranges, their colors and their cones."""
        places, colors, cones = self._lamps
        if len(places) <= _MOST_LAMPS:
            return self._lamps
        nearest = np.argsort(np.linalg.norm(places[:, :3] - eye, axis=1) - places[:, 3], kind="stable")[:_MOST_LAMPS]
        return places[nearest], colors[nearest], cones[nearest]


def _cones(backward: Array, angles: Array) -> Array:
    """As `lamp_cones` in lit.glsl."""
    edge, core = np.cos(np.radians(angles / 2)), np.cos(np.radians(angles / 2 * _SPOT_CORE))
    return np.asarray(np.column_stack([backward, -edge]) / (core - edge)[:, None])


def _arrays(lights: Query) -> tuple[Array, ...]:
    return lights.matrices, *map(lights.column, ("range", "color", "intensity", "kind", "angle"))


def gather(sources: Sources, view: View, scenery: Callable[[], Array]) -> Lighting:
    """`scenery` gives the positions of what is drawn."""
    if view.is_orthographic:
        middle, reach = _middle_of(view, scenery())
    else:
        reach = view.shadow_distance / (1 + _SHADOW_AHEAD)
        middle = view.eye + view.forward * (reach * _SHADOW_AHEAD)
    places, lamp_colors, cones = sources.lamps_near(middle if view.is_orthographic else view.eye)
    (directions, sun_colors), sky = sources.suns, view.background**2.2
    uniforms: dict[str, ArrayLike] = {
        "ambient": 0.09 + 0.17 * sky.max() + 0.16 * sky,
        "suns": len(directions),
        "sun_directions": directions,
        "sun_colors": sun_colors * _SUN_GAIN,
        "lamps": len(places),
        "lamp_places": places,
        "lamp_colors": lamp_colors * _LAMP_GAIN,
        "lamp_cones": cones,
        "shadow_texel": 2 * reach / SHADOW_SIDE,
    }
    return Lighting(uniforms, _shadow_matrix(directions[0], middle, reach) if len(directions) else None)


def _middle_of(view: View, points: Array) -> tuple[Array, float]:
    """Where an orthographic view meets the scene, however far back its camera is, and how far round that it sees."""
    half = 1 / np.abs(view.projection.diagonal()[:2])
    seen = (points[:: len(points) // _SAMPLED + 1] - view.eye) @ view.view[:3, :3].T
    seen = seen[(seen[:, 2] < 0) & (seen[:, 2] > -view.far)]
    shown = seen[(np.abs(seen[:, :2]) <= half).all(axis=1)]
    seen = shown if len(shown) else seen if len(seen) else np.zeros((1, 3))
    if (pitch := abs(view.forward[1])) < _LEVEL:
        depth, reach = -np.median(seen[:, 2]), np.hypot(*half)
    else:  # It sees a stretch of the ground, which is taken to be where most things are.
        depth, reach = np.median(seen @ view.view[:3, 1]) / view.forward[1], np.hypot(half[0], half[1] / pitch)
    return view.eye + view.forward * depth, max(float(reach) * _MARGIN, _LEAST_REACH)


def _shadow_matrix(to_sun: Array, middle: Array, reach: float) -> Array:
    sun = glm.dvec3(*to_sun.tolist())
    right = glm.normalize(glm.dvec3(sun.z, 0, -sun.x) if abs(sun.y) < 0.999 else glm.dvec3(sun.y, -sun.x, 0))
    matrix = np.eye(4)
    matrix[:3, :3] = [tuple(axis / reach) for axis in (right, glm.cross(sun, right), -sun / _SHADOW_DEPTH)]
    # Moving by whole texels keeps the edges of shadows from crawling.
    centre = matrix[:3, :3] @ middle
    matrix[:3, 3] = np.rint(centre * (SHADOW_SIDE / 2)) * (-2 / SHADOW_SIDE)
    return matrix
