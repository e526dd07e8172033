"""Draws the scene with the window's renderer, into the gap that the panels leave."""

import math
import time
from typing import NamedTuple

import numpy as np

from venus import World
from venus._editor import look
from venus._editor.look import Rect
from venus._play import gpu, targets
from venus._play.budget import Budget
from venus._play.canvas import Canvas
from venus._play.outlines import Outlines
from venus._play.renderer import Renderer
from venus._play.view import View

_STALE_SECONDS = 1.0
"""A still picture is drawn again that often, for an asset may have been saved."""
_GRID_LINES = 20
_X_AXIS, _Z_AXIS = (0.9, 0.2, 0.18), (0.1, 0.25, 0.95)


class Shot(NamedTuple):
    rect: Rect
    view: View | None
    """None for the game's own camera, with the UI over it."""
    has_grid: bool = False
    has_outlines: bool = False


class Stage:
    def __init__(self, world: World, budget: Budget) -> None:
        self._world, self._painter = world, gpu.Painter()
        self._renderer, self._canvas = Renderer(world, budget, self._painter), Canvas(world, budget, self._painter)
        self._outlines = Outlines(world, self._painter)
        self._lines, self._square, self._grid = gpu.Program("lines"), gpu.square(), gpu.Buffer((3, 3, 3))
        self._scene, self.picture = targets.Picture(), targets.Picture()
        self._drawn: object = None

    def begin(self, shot: Shot | None, version: int, pixels: tuple[int, int], density: float) -> None:
        """Leaves `picture` to be drawn into, with the scene in its place."""
        if shot:
            x, y, width, height = (round(each * density) for each in shot.rect)
            seen = shot.view and shot.view.view.tobytes()
            key = version, seen, width, height, shot[2:], self._world.screen_size, time.monotonic() // _STALE_SECONDS
            if key != self._drawn:
                self._drawn = key
                self.draw_scene(shot, max(width, 1), max(height, 1))
        self.picture.resize(*pixels)
        self.picture.clear(*pixels, (look.BACKDROP.x, look.BACKDROP.y, look.BACKDROP.z))
        if shot:
            self._scene.paste(self.picture.frame, x, pixels[1] - y - height)

    def draw_scene(self, shot: Shot, width: int, height: int) -> None:
        self._scene.resize(width, height)
        view = self._renderer.draw(width, height, shot.view)
        if shot.has_grid:
            self._grid.write(_grid(view))
            gpu.state(depth_test=True)
            # Lines are three units wide, so this makes them thinner than a pixel.
            self._lines.use(screen=(width * 2.5, height * 2.5))
            self._lines.matrices(view_projection=view.projection @ view.view)
            self._painter.draw(self._square, self._grid)
        if shot.has_outlines:
            self._outlines.draw(view, (width, height))
        self._renderer.resolve(self._scene.frame)
        if not shot.view:
            self._canvas.begin((width, height), width / max(self._world.screen_size[0], 1))
            self._canvas.items(self._world.ui_draw_list())
            self._canvas.end()


def _grid(view: View) -> gpu.Array:
    """On the ground below the eye, in metres, or in tens of them from higher up."""
    height = abs(float(view.eye[1]))
    step = 10 ** math.floor(math.log10(max(height / 2, 1)))
    ahead = view.eye + view.forward * min(height / max(abs(view.forward[1]), 1e-3), step * _GRID_LINES / 2)
    (x, _, z), reach = np.round(ahead / step) * step, step * _GRID_LINES
    y, rows = -0.002 * max(height, 1), []  # A floor at 0 covers it.
    plain = view.background * 0.5 + 0.35 * (view.background.mean() < 0.4)
    for at in np.arange(-_GRID_LINES, _GRID_LINES + 1) * step:
        rows.append((x - reach, y, z + at, x + reach, y, z + at, *(plain if z + at else _X_AXIS)))
        rows.append((x + at, y, z - reach, x + at, y, z + reach, *(plain if x + at else _Z_AXIS)))
    return np.array(rows)
