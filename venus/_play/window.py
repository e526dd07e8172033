"""A world in a window. Whoever opens it steps the world."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import raylib as rl

from venus import World
from venus._play import display, gpu
from venus._play.canvas import Canvas
from venus._play.renderer import Renderer


class Window:
    def __init__(self, world: World) -> None:
        self._world, self.painter = world, gpu.Painter()
        self._renderer, self._canvas = Renderer(world, self.painter), Canvas(world, self.painter)
        world.screen_size = display.size()

    def listen(self) -> bool:
        self._world.screen_size = display.size()
        return not rl.WindowShouldClose()

    def draw(self) -> None:
        pixels = display.pixels()
        with np.errstate(all="ignore"):
            self._renderer.draw(*pixels)
            self._canvas.begin(pixels, pixels[0] / display.size()[0])
            self._canvas.items(self._world.ui_draw_list())
            self._canvas.end()

    def show(self) -> None:
        rl.EndDrawing()

    def screenshot(self, kind: str) -> bytes:
        self.draw()
        file = io.BytesIO()
        display.capture().save(file, kind)
        return file.getvalue()


@contextmanager
def opened(world: World, title: str, size: tuple[int, int], paced: bool) -> Iterator[Window]:
    with display.opened(title, size, paced):
        yield Window(world)
