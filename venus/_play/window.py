"""A world in a window. Whoever opens it steps the world, between `listen` and `draw`."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import raylib as rl
from PIL.Image import Image

from venus import World
from venus._play import connection_notice, display, gpu, speakers, targets
from venus._play.budget import Budget
from venus._play.canvas import Canvas
from venus._play.console import Console, Log, captured
from venus._play.controls import Controls
from venus._play.debug_shapes import DebugShapes
from venus._play.error_board import ErrorBoard
from venus._play.outlines import Outlines
from venus._play.placement import Placement
from venus._play.renderer import Renderer
from venus._play.timings import Timings

_Size = tuple[int, int]


class Window:
    def __init__(
        self,
        world: World,
        budget: Budget,
        sound: speakers.Speakers,
        console: Console | None,
        asked: _Size,
        given: _Size,
        fixed: bool,
    ) -> None:
        """The game has the size `asked` while the window has the size `given`, or always if that is `fixed`.

        Without a console it is a player's window, which has no F1, F2 or errors over the game either.
        """
        self._world, self._speakers = world, sound
        self._asked, self._given, self._fixed = asked, given, fixed
        self._picture, self._keeps_pictures, self._has_picture = targets.Picture(), False, False
        self.painter = gpu.Painter()
        self._renderer, self._canvas = Renderer(world, budget, self.painter), Canvas(world, budget, self.painter)
        self._outlines, self._outlined = Outlines(world, self.painter), False
        self._errors, self._timings = ErrorBoard(world), Timings(world)
        self._console, self._shapes = console, DebugShapes(world, self.painter)
        self._controls = Controls(world, self.press, console)
        self._placement = Placement()
        self._measure()
        world.screen_size = self._size

    def listen(self) -> bool:
        """Passes on what the player has done. False once they have closed the window."""
        self._errors.collect()
        self._speakers.update()
        request = self._world.window_request
        is_moved = self._placement.follow(request)
        self._controls.feed()
        if self._fixed and request.size not in (None, self._asked):
            self._asked, is_moved = request.size or self._asked, True
        elif is_moved and not self._fixed and (request.size or request.fullscreen):
            self._given = self._asked  # The size at the start is no longer scaled to fit.
        if is_moved or self._heard != display.last_heard():
            self._measure()
        # Some systems give a minimised window no size, which is no reason to lay the UI out again.
        if not rl.IsWindowMinimized() and self._world.screen_size != self._size:
            self._world.screen_size = self._size
        return not rl.glfwWindowShouldClose(rl.glfwGetCurrentContext())

    def press(self, key: str) -> None:
        """The window's own keys. The game gets them too, unless the console is open."""
        if not self._console:
            return
        if key == "f1":
            self._timings.toggle()
        elif key == "f2":
            self._outlined = not self._outlined

    def intercept(self, kind: str, subject: str, options: Mapping[str, Any]) -> bool:
        """For a line of an input file. Says whether the console has taken it."""
        if not self._console:
            return False
        if kind == "key" and options.get("down", True):
            self.press(subject)
            return self._console.key(subject)
        return kind == "text" and self._console.type(subject)

    def keep_pictures(self) -> None:
        """From now on each frame is drawn off the screen first, for `idle`."""
        self._keeps_pictures = True

    def idle(self) -> bool:
        """In place of `listen` and `draw`: shows the last frame, ignores the player, and leaves the world alone."""
        self._controls.ignore()
        if self._has_picture:
            self._picture.show(display.pixels())
            self.show()
        return not rl.glfwWindowShouldClose(rl.glfwGetCurrentContext())

    def keep_sounding(self) -> None:
        """For a frame that has no `listen`."""
        self._speakers.update()

    def draw(self) -> None:
        if self._pixels == self._shown_pixels and not self._keeps_pictures:
            self._draw_into(targets.SCREEN)
        else:
            self._draw_picture()
            self._picture.show(self._shown_pixels)

    def _draw_picture(self) -> None:
        self._picture.resize(*self._pixels)
        self._draw_into(self._picture.frame)
        self._has_picture = True

    def _draw_into(self, frame: int) -> None:
        size, pixels, canvas = self._size, self._pixels, self._canvas
        self._errors.collect()
        self.painter.calls = 0
        # A script can scale things to nothing or to infinity. The driver leaves those out.
        with np.errstate(all="ignore"):
            view = self._renderer.draw(*pixels)
            if self._outlined:
                self._outlines.draw(view, size)
            self._shapes.draw_lines(view, size)
            self._renderer.resolve(frame)
            canvas.begin(pixels, pixels[0] / size[0])
            canvas.items(self._world.ui_draw_list(interpolate=True))
            self._shapes.draw_texts(canvas, view, size)
            connection_notice.draw(self._world, canvas, size[0])
            if self._timings.shown:
                self._timings.draw(canvas, size[0], self.painter.calls)
            if self._console:
                self._errors.draw(canvas, *size)
                if self._console.shown:
                    self._console.draw(canvas, *size)
            canvas.end()

    def show(self) -> None:
        rl.SwapScreenBuffer()

    def _measure(self) -> None:
        self._heard, shown, self._shown_pixels = display.last_heard(), display.size(), display.pixels()
        scaled = self._fixed or shown == self._given != self._asked
        self._size, self._pixels = (self._asked, self._asked) if scaled else (shown, self._shown_pixels)
        self._controls.scale = self._size[0] / shown[0], self._size[1] / shown[1]

    def screenshot(self, kind: str) -> bytes:
        """The world as it is now, in one of Pillow's formats."""
        self._draw_picture()
        file = io.BytesIO()
        self._picture.read().save(file, kind)
        return file.getvalue()


@contextmanager
def opened(
    world: World,
    title: str,
    size: _Size,
    live: bool,
    recording: bool = False,
    icon: Image | None = None,
    dev: bool = True,
) -> Iterator[Window]:
    """Raises OSError if there can be none. If `live`, `show` waits for the screen and the size follows the window."""
    budget, log = Budget(world), Log()
    with captured(log), display.opened(title, size, synced=live) as given, speakers.opened(world, budget) as sound:
        if icon:
            display.set_icon(icon)
        yield Window(world, budget, sound, Console(world, log, recording) if dev else None, size, given, fixed=not live)
