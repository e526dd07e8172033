"""The operating system's window, and its OpenGL context."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import raylib as rl
from PIL import Image

_COCOA_CHDIR_RESOURCES = 0x00051001


@contextmanager
def opened(title: str, size: tuple[int, int], synced: bool) -> Iterator[tuple[int, int]]:
    """Gives the size of the window, which is less than `size` if the display is."""
    rl.SetTraceLogLevel(rl.LOG_NONE)
    rl.glfwInitHint(_COCOA_CHDIR_RESOURCES, 0)  # Or on macOS the current folder becomes the bundle's.
    with hushed():
        found = rl.glfwInit()
    if not found:
        advice = "--headless needs none." if getattr(sys, "frozen", False) else "`venus run` needs none."
        raise OSError(f"cannot open a window: there is no display. {advice}")
    rl.SetConfigFlags(rl.FLAG_WINDOW_RESIZABLE | rl.FLAG_VSYNC_HINT * synced)
    size = fitted(size)
    rl.InitWindow(*size, title.encode(errors="replace"))
    # Without a context, any other call to raylib would crash.
    if not rl.IsWindowReady():
        raise OSError("cannot open a window: the display does not offer OpenGL 3.3")
    try:
        yield size
    finally:
        rl.CloseWindow()


def fitted(size: tuple[int, int]) -> tuple[int, int]:
    """Of the same shape, and no larger than the display."""
    if not (monitor := rl.glfwGetPrimaryMonitor()):
        return size
    width, height = rl.ffi.new("int *"), rl.ffi.new("int *")
    rl.glfwGetMonitorWorkarea(monitor, rl.ffi.NULL, rl.ffi.NULL, width, height)
    scale = min(width[0] / size[0], height[0] / size[1], 1) or 1
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def set_icon(icon: Image.Image) -> None:
    """From a square in RGBA. macOS and Wayland take none from a window."""
    pixels = [(side, rl.ffi.from_buffer(icon.resize((side, side)).tobytes())) for side in (16, 32, 48, 128)]
    images = rl.ffi.new("GLFWimage[]", [(side, side, rl.ffi.cast("unsigned char *", data)) for side, data in pixels])
    rl.glfwSetWindowIcon(rl.glfwGetCurrentContext(), len(pixels), images)


def size() -> tuple[int, int]:
    """In the units of the cursor, which are the UI's pixels."""
    return _measure(rl.glfwGetWindowSize)


def pixels() -> tuple[int, int]:
    """Of the framebuffer, which a dense screen makes larger than the window."""
    return _measure(rl.glfwGetFramebufferSize)


def last_heard() -> tuple[int, ...]:
    """Changes with the size or the pixels, and unlike them costs no round trip to the display."""
    return rl.GetScreenWidth(), rl.GetScreenHeight(), rl.GetRenderWidth(), rl.GetRenderHeight()


def _measure(ask: Callable[..., None]) -> tuple[int, int]:
    width, height = rl.ffi.new("int *"), rl.ffi.new("int *")
    ask(rl.glfwGetCurrentContext(), width, height)
    return max(width[0], 1), max(height[0], 1)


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
