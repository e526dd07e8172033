"""What is drawn into before the screen."""

from typing import Any

import raylib as rl
from PIL import Image
from raylib import defines

from venus._play import gpu

_TEXTURE_2D, _COMPARE_MODE, _COMPARE_TO_REFERENCE = 0x0DE1, 0x884C, 0x884E
_FRAMEBUFFER, _RENDERBUFFER, _COLOR_BIT = 0x8D40, 0x8D41, 0x4000
_COLOR, _DEPTH = {0x8CE0: 0x8058}, {0x8D00: 0x81A6}
"""Attachments with their formats: 8-bit color, and 24-bit depth."""
_SAMPLES, _MOST_SAMPLED = 4, 4096 * 4096
"""More pixels than that would take gigabytes with samples."""
SCREEN = 0


def _opengl(name: str, *arguments: Any) -> None:
    """For the few functions that raylib does not pass on."""
    kinds = ", ".join("unsigned" if isinstance(each, int) else "void *" for each in arguments)
    rl.ffi.cast(f"void (*)({kinds})", rl.glfwGetProcAddress(name.encode()))(*arguments)


def _begin(frame: int, width: int, height: int) -> None:
    rl.rlEnableFramebuffer(frame)
    rl.rlViewport(0, 0, width, height)
    gpu.state(depth_test=True, depth_write=True, cull=True)
    rl.rlClearScreenBuffers()


class DepthMap:
    """A shader reads it as a `sampler2DShadow`."""

    def __init__(self, width: int, height: int) -> None:
        self.size, self._frame = (width, height), rl.rlLoadFramebuffer()
        self._id = rl.rlLoadTextureDepth(width, height, False)
        rl.rlFramebufferAttach(self._frame, self._id, rl.RL_ATTACHMENT_DEPTH, rl.RL_ATTACHMENT_TEXTURE2D, 0)
        rl.rlEnableFramebuffer(self._frame)
        for function in ("glDrawBuffer", "glReadBuffer"):
            _opengl(function, 0)
        gpu.set_sampling(self._id, gpu.NO_MIPMAPS)
        rl.rlEnableTexture(self._id)
        _opengl("glTexParameteri", _TEXTURE_2D, _COMPARE_MODE, _COMPARE_TO_REFERENCE)
        rl.rlDisableTexture()

    def begin(self) -> None:
        _begin(self._frame, *self.size)

    def bind(self, slot: int) -> None:
        gpu.bind_texture(self._id, slot)

    def free(self) -> None:
        rl.rlUnloadFramebuffer(self._frame)  # Its depth texture goes with it.


class _Offscreen:
    def __init__(self, attachments: dict[int, int]) -> None:
        self.frame, self._size, self._attachments = rl.rlLoadFramebuffer(), (0, 0), attachments
        self._buffers = rl.ffi.new("unsigned[]", len(attachments))
        _opengl("glGenRenderbuffers", len(attachments), self._buffers)

    def resize(self, width: int, height: int, samples: int = 0) -> None:
        if self._size != (width, height):
            self._size = width, height
            rl.rlEnableFramebuffer(self.frame)
            for buffer, (attachment, kind) in zip(self._buffers, self._attachments.items(), strict=True):
                _opengl("glBindRenderbuffer", _RENDERBUFFER, buffer)
                _opengl("glRenderbufferStorageMultisample", _RENDERBUFFER, samples, kind, width, height)
                _opengl("glFramebufferRenderbuffer", _FRAMEBUFFER, attachment, _RENDERBUFFER, buffer)

    def _copy(self, frame: int, size: tuple[int, int], x: int = 0, y: int = 0) -> None:
        rl.rlBindFramebuffer(defines.RL_READ_FRAMEBUFFER, self.frame)
        rl.rlBindFramebuffer(defines.RL_DRAW_FRAMEBUFFER, frame)
        smoothing = defines.RL_TEXTURE_FILTER_NEAREST if size == self._size else defines.RL_TEXTURE_FILTER_LINEAR
        _opengl("glBlitFramebuffer", 0, 0, *self._size, x, y, x + size[0], y + size[1], _COLOR_BIT, smoothing)
        rl.rlEnableFramebuffer(frame)


class Multisampled(_Offscreen):
    """Smooths edges. Not every display gives a window samples of its own, but every driver has these."""

    def __init__(self) -> None:
        super().__init__(_COLOR | _DEPTH)

    def begin(self, width: int, height: int) -> None:
        self.resize(width, height, _SAMPLES if width * height <= _MOST_SAMPLED else 0)
        _begin(self.frame, width, height)

    def resolve(self, frame: int) -> None:
        """Copies it to that framebuffer, which is then what is drawn into."""
        self._copy(frame, self._size)


class Picture(_Offscreen):
    """A whole frame, of a size that the window need not have."""

    def __init__(self) -> None:
        super().__init__(_COLOR)

    def show(self, pixels: tuple[int, int]) -> None:
        """Scales it to a screen of that size."""
        self._copy(SCREEN, pixels)

    def clear(self, width: int, height: int, color: tuple[float, float, float]) -> None:
        """It is then what is drawn into."""
        red, green, blue = (round(each * 255) for each in color)
        rl.rlClearColor(red, green, blue, 255)  # type: ignore[arg-type]
        _begin(self.frame, width, height)

    def paste(self, frame: int, x: int, y: int) -> None:
        """Into that framebuffer, which is then what is drawn into. `y` counts from its bottom."""
        self._copy(frame, self._size, max(x, 0), max(y, 0))

    def read(self) -> Image.Image:
        rl.rlEnableFramebuffer(self.frame)
        return Image.frombytes("RGBA", self._size, gpu.read_screen(*self._size)).convert("RGB")
