"""The operating system's window, and its OpenGL context."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import raylib as rl
from PIL import Image

from venus._play import gpu

_FASTEST = 240
"""Frames a second, for a driver that ignores vertical sync."""


class NoWindow(OSError):
    """Its text says why."""


@contextmanager
def opened(title: str, size: tuple[int, int], paced: bool) -> Iterator[None]:
    rl.SetTraceLogLevel(rl.LOG_NONE)
    if not rl.glfwInit():
        raise NoWindow("cannot open a window: there is no display. `venus run` needs none.")
    rl.SetConfigFlags(rl.FLAG_WINDOW_RESIZABLE | rl.FLAG_MSAA_4X_HINT | rl.FLAG_VSYNC_HINT * paced)
    rl.InitWindow(*size, title.encode(errors="replace"))
    # Without a context, any other call to raylib would crash.
    if not rl.IsWindowReady():
        raise NoWindow("cannot open a window: the display does not offer OpenGL 3.3")
    try:
        rl.SetExitKey(rl.KEY_NULL)
        rl.SetTargetFPS(_FASTEST * paced)
        yield
    finally:
        rl.CloseWindow()


def size() -> tuple[int, int]:
    """In the units of the cursor, which are the UI's pixels."""
    return max(rl.GetScreenWidth(), 1), max(rl.GetScreenHeight(), 1)


def pixels() -> tuple[int, int]:
    """Of the framebuffer, which a dense screen makes larger than the window."""
    width, height = rl.ffi.new("int *"), rl.ffi.new("int *")
    rl.glfwGetFramebufferSize(rl.glfwGetCurrentContext(), width, height)
    return max(width[0], 1), max(height[0], 1)


def capture() -> Image.Image:
    """What has been drawn and not yet shown."""
    return Image.frombytes("RGBA", pixels(), gpu.read_screen(*pixels())).convert("RGB")


@contextmanager
def hushed() -> Iterator[None]:
    """For C libraries that write their complaints straight to stderr."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
