"""What is drawn into before the screen."""

from typing import Any

import raylib as rl
from raylib import defines

from venus._play import gpu

_TEXTURE_2D, _COMPARE_MODE, _COMPARE_TO_REFERENCE = 0x0DE1, 0x884C, 0x884E
_FRAMEBUFFER, _RENDERBUFFER, _COLOR_BIT = 0x8D40, 0x8D41, 0x4000
_ATTACHMENTS = {0x8CE0: 0x8058, 0x8D00: 0x81A6}
"""8-bit color, and 24-bit depth."""
_SAMPLES = 4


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
    """A square that a shader reads as a `sampler2DShadow`."""

    def __init__(self, side: int) -> None:
        self._side, self._frame = side, rl.rlLoadFramebuffer()
        self._id = rl.rlLoadTextureDepth(side, side, False)
        rl.rlFramebufferAttach(self._frame, self._id, rl.RL_ATTACHMENT_DEPTH, rl.RL_ATTACHMENT_TEXTURE2D, 0)
        rl.rlEnableFramebuffer(self._frame)
        for function in ("glDrawBuffer", "glReadBuffer"):
            _opengl(function, 0)
        gpu.set_sampling(self._id, repeat=False, mipmaps=False)
        rl.rlEnableTexture(self._id)
        _opengl("glTexParameteri", _TEXTURE_2D, _COMPARE_MODE, _COMPARE_TO_REFERENCE)
        rl.rlDisableTexture()

    def begin(self) -> None:
        _begin(self._frame, self._side, self._side)

    def bind(self, slot: int) -> None:
        gpu.bind_texture(self._id, slot)


class Multisampled:
    """Smooths edges. Not every display gives a window samples of its own, but every driver has these."""

    def __init__(self) -> None:
        self._frame, self._size = rl.rlLoadFramebuffer(), (0, 0)
        self._buffers = rl.ffi.new("unsigned[]", len(_ATTACHMENTS))
        _opengl("glGenRenderbuffers", len(_ATTACHMENTS), self._buffers)

    def begin(self, width: int, height: int) -> None:
        if self._size != (width, height):
            self._size = width, height
            rl.rlEnableFramebuffer(self._frame)
            for buffer, (attachment, kind) in zip(self._buffers, _ATTACHMENTS.items(), strict=True):
                _opengl("glBindRenderbuffer", _RENDERBUFFER, buffer)
                _opengl("glRenderbufferStorageMultisample", _RENDERBUFFER, _SAMPLES, kind, width, height)
                _opengl("glFramebufferRenderbuffer", _FRAMEBUFFER, attachment, _RENDERBUFFER, buffer)
        _begin(self._frame, width, height)

    def resolve(self) -> None:
        """Copies it to the screen, which is then what is drawn into."""
        rl.rlBindFramebuffer(defines.RL_DRAW_FRAMEBUFFER, 0)
        rl.rlBlitFramebuffer(0, 0, *self._size, 0, 0, *self._size, _COLOR_BIT)
        rl.rlDisableFramebuffer()
