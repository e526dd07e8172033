"""The world's lights, as the shader takes them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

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


def gather(lights: Query, view: View) -> Lighting:
    matrices, ranges = lights.matrices, lights.column("range")
    colors = np.clip(lights.column("color")[:, :3], 0, _BRIGHTEST) ** 2.2 * lights.column("intensity")[:, None]
    colors = np.minimum(colors, _BRIGHTEST)
    lengths = np.linalg.norm(matrices[:, :3, 2], axis=1)
    usable = np.isfinite(matrices).all(axis=(1, 2)) & colors.any(axis=1)
    directional = lights.column("kind") == "directional"

    suns = np.flatnonzero(usable & directional & (lengths > 0))[:_MOST_SUNS]
    directions, sun_colors = matrices[suns, :3, 2] / lengths[suns, None], colors[suns]
    if not len(lights):
        directions, sun_colors = _DEFAULT_SUN
    lamps = np.flatnonzero(usable & ~directional & (ranges > 0))
    gaps = np.linalg.norm(matrices[lamps, :3, 3] - view.eye, axis=1) - ranges[lamps]
    lamps = lamps[np.argsort(gaps, kind="stable")[:_MOST_LAMPS]]

    sky, reach = view.background**2.2, view.shadow_distance / (1 + _SHADOW_AHEAD)
    uniforms: dict[str, ArrayLike] = {
        "ambient": 0.09 + 0.17 * sky.max() + 0.16 * sky,
        "suns": len(directions),
        "sun_directions": directions,
        "sun_colors": sun_colors * _SUN_GAIN,
        "lamps": len(lamps),
        "lamp_places": np.column_stack([matrices[lamps, :3, 3], ranges[lamps]]),
        "lamp_colors": colors[lamps] * _LAMP_GAIN,
        "shadow_texel": 2 * reach / SHADOW_SIDE,
    }
    return Lighting(uniforms, _shadow_matrix(directions[0], view, reach) if len(directions) else None)


def _shadow_matrix(to_sun: Array, view: View, reach: float) -> Array:
    x, y, z = to_sun
    right = np.array([z, 0, -x]) / np.hypot(x, z) if abs(y) < 0.999 else np.array([y, -x, 0]) / np.hypot(x, y)
    matrix = np.eye(4)
    matrix[:3, :3] = np.array([right, np.cross(to_sun, right), -to_sun / _SHADOW_DEPTH]) / reach
    # Moving by whole texels keeps the edges of shadows from crawling.
    centre = matrix[:3, :3] @ (view.eye + view.forward * reach * _SHADOW_AHEAD)
    matrix[:3, 3] = -np.round(centre * SHADOW_SIDE / 2) * 2 / SHADOW_SIDE
    return matrix
