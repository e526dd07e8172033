"""The world's lights, as the shader takes them."""

import operator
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


class Lighting(NamedTuple):
    uniforms: dict[str, ArrayLike]
    shadow_matrix: Array | None


class Sources:
    """What does not depend on the point of view, and so lasts while the lights stay as they are."""

    def __init__(self, lights: Query) -> None:
        self._arrays = matrices, ranges, color, intensity, kinds = _arrays(lights)
        colors = np.minimum(np.clip(color[:, :3], 0, _BRIGHTEST) ** 2.2 * intensity[:, None], _BRIGHTEST)
        lengths = np.linalg.norm(matrices[:, :3, 2], axis=1)
        usable = np.isfinite(matrices).all(axis=(1, 2)) & colors.any(axis=1)
        directional = kinds == "directional"

        suns = np.flatnonzero(usable & directional & (lengths > 0))[:_MOST_SUNS]
        self.suns = (matrices[suns, :3, 2] / lengths[suns, None], colors[suns]) if len(lights) else _DEFAULT_SUN
        lamps = np.flatnonzero(usable & ~directional & (ranges > 0))
        self._lamps = np.column_stack([matrices[lamps, :3, 3], ranges[lamps]]), colors[lamps]

    def are_of(self, lights: Query) -> bool:
        return all(map(operator.is_, self._arrays, _arrays(lights)))

    def lamps_near(self, eye: Array) -> tuple[Array, Array]:
        """Their positions with their ranges, and their colors."""
        places, colors = self._lamps
        if len(places) <= _MOST_LAMPS:
            return places, colors
        nearest = np.argsort(np.linalg.norm(places[:, :3] - eye, axis=1) - places[:, 3], kind="stable")[:_MOST_LAMPS]
        return places[nearest], colors[nearest]


def _arrays(lights: Query) -> tuple[Array, ...]:
    return lights.matrices, *map(lights.column, ("range", "color", "intensity", "kind"))


def gather(sources: Sources, view: View) -> Lighting:
    (directions, sun_colors), (places, lamp_colors) = sources.suns, sources.lamps_near(view.eye)
    sky, reach = view.background**2.2, view.shadow_distance / (1 + _SHADOW_AHEAD)
    uniforms: dict[str, ArrayLike] = {
        "ambient": 0.09 + 0.17 * sky.max() + 0.16 * sky,
        "suns": len(directions),
        "sun_directions": directions,
        "sun_colors": sun_colors * _SUN_GAIN,
        "lamps": len(places),
        "lamp_places": places,
        "lamp_colors": lamp_colors * _LAMP_GAIN,
        "shadow_texel": 2 * reach / SHADOW_SIDE,
    }
    return Lighting(uniforms, _shadow_matrix(directions[0], view, reach) if len(directions) else None)


def _shadow_matrix(to_sun: Array, view: View, reach: float) -> Array:
    sun = glm.dvec3(*to_sun.tolist())
    right = glm.normalize(glm.dvec3(sun.z, 0, -sun.x) if abs(sun.y) < 0.999 else glm.dvec3(sun.y, -sun.x, 0))
    matrix = np.eye(4)
    matrix[:3, :3] = [(axis / reach).to_tuple() for axis in (right, glm.cross(sun, right), -sun / _SHADOW_DEPTH)]
    # Moving by whole texels keeps the edges of shadows from crawling.
    centre = matrix[:3, :3] @ (view.eye + view.forward * (reach * _SHADOW_AHEAD))
    matrix[:3, 3] = np.rint(centre * (SHADOW_SIDE / 2)) * (-2 / SHADOW_SIDE)
    return matrix
