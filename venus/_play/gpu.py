"""Shaders, buffers and textures, over raylib's OpenGL layer."""

import re
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import numpy as np
import raylib as rl
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from raylib import defines

from venus._models.surfaces import CLAMPED, Sampling

Array = NDArray[Any]


def _source(name: str) -> str:
    text = (files(__package__) / "shaders" / f"{name}.glsl").read_text("utf-8")
    return re.sub(r'#include "(\w+)\.glsl"', lambda found: _source(found[1]), text)


def _pointer(array: Array, kind: str = "void *") -> Any:
    return rl.ffi.cast(kind, rl.ffi.from_buffer(array))


class Program:
    """A file of `shaders/`, which has both stages."""

    def __init__(self, name: str, variant: str = "PLAIN") -> None:
        text = f"#define {variant}\n{_source(name)}"
        stages = (f"#version 330\n#define {stage}\n{text}".encode() for stage in ("VERTEX", "FRAGMENT"))
        self._id = rl.rlLoadShaderProgram(*stages)
        if self._id in (0, rl.rlGetShaderIdDefault()):
            raise OSError(f"the graphics driver cannot compile {name}.glsl")
        self._locations: dict[str, int] = {}

    def use(self, **uniforms: ArrayLike) -> None:
        """Each is an int, a float, a vector or rows of vectors. A matrix goes through `matrices`."""
        rl.rlEnableShader(self._id)
        for name, value in uniforms.items():
            if isinstance(value, int):
                rl.rlSetUniform(self._location(name), rl.ffi.new("int *", value), rl.RL_SHADER_UNIFORM_INT, 1)
            elif (rows := np.array(value, "f4", order="C", ndmin=2)).size:
                kind = rl.RL_SHADER_UNIFORM_FLOAT + rows.shape[1] - 1
                rl.rlSetUniform(self._location(name), _pointer(rows), kind, len(rows))

    def matrices(self, **uniforms: ArrayLike) -> None:
        rl.rlEnableShader(self._id)
        for name, value in uniforms.items():
            rows = np.array(value, "f4", order="C")
            rl.rlSetUniformMatrices(self._location(name), _pointer(rows, "Matrix *"), 1)

    def _location(self, name: str) -> int:
        if name not in self._locations:
            self._locations[name] = rl.rlGetLocationUniform(self._id, name.encode())
        return self._locations[name]


class Buffer:
    """Rows of floats: a vertex or an instance each. `widths` splits a row into attributes."""

    def __init__(self, widths: Sequence[int], rows: Array | None = None) -> None:
        self._widths, self._id, self._room, self.count = widths, 0, 0, 0
        if rows is not None:
            self.write(rows)

    def write(self, rows: Array) -> None:
        rows = np.ascontiguousarray(rows, "f4")
        self.count = len(rows)
        if rows.nbytes > self._room:
            self.free()
            self._id, self._room = rl.rlLoadVertexBuffer(_pointer(rows), rows.nbytes, True), rows.nbytes
        elif self.count:
            rl.rlUpdateVertexBuffer(self._id, _pointer(rows), rows.nbytes, 0)

    def bind(self, location: int, per_instance: bool) -> int:
        """Gives the next free location."""
        rl.rlEnableVertexBuffer(self._id)
        stride, offset = 4 * sum(self._widths), 0
        for width in self._widths:
            rl.rlSetVertexAttribute(location, width, defines.RL_FLOAT, False, stride, offset)
            rl.rlSetVertexAttributeDivisor(location, per_instance)
            rl.rlEnableVertexAttribute(location)
            location, offset = location + 1, offset + 4 * width
        return location

    def free(self) -> None:
        if self._id:
            rl.rlUnloadVertexBuffer(self._id)
        self._id = self._room = 0


class Painter:
    """Makes the draw calls, and counts them."""

    def __init__(self) -> None:
        self._array = rl.rlLoadVertexArray()
        self._enabled = 0
        rl.rlSetBlendMode(rl.RL_BLEND_ALPHA_PREMULTIPLY)
        self.calls = 0

    def draw(self, vertices: Buffer, *instances: Buffer) -> None:
        """Triangles, once for each row of `instances`. Attributes take their locations in that order."""
        rl.rlEnableVertexArray(self._array)
        location = vertices.bind(0, per_instance=False)
        for buffer in instances:
            location = buffer.bind(location, per_instance=True)
        for unused in range(location, self._enabled):
            rl.rlDisableVertexAttribute(unused)
        self._enabled = location
        rl.rlDrawVertexArrayInstanced(0, vertices.count, instances[0].count if instances else 1)
        self.calls += 1


NO_MIPMAPS = Sampling(minify=defines.RL_TEXTURE_FILTER_LINEAR)


class Texture:
    def __init__(self, image: Image.Image, sampling: Sampling = CLAMPED) -> None:
        """`image` has four channels, or one."""
        self._format = (
            rl.PIXELFORMAT_UNCOMPRESSED_GRAYSCALE if image.mode == "L" else rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8
        )
        self._id = rl.rlLoadTexture(image.tobytes(), *image.size, self._format, 1)
        self.size = image.width * image.height * len(image.getbands())
        """In bytes."""
        if sampling.minify not in (defines.RL_TEXTURE_FILTER_NEAREST, defines.RL_TEXTURE_FILTER_LINEAR):
            rl.rlGenTextureMipmaps(self._id, *image.size, self._format, rl.ffi.new("int *"))
            self.size += self.size // 3
        set_sampling(self._id, sampling)

    def paste(self, image: Image.Image, x: int, y: int) -> None:
        rl.rlUpdateTexture(self._id, x, y, *image.size, self._format, image.tobytes())

    def bind(self, slot: int) -> None:
        bind_texture(self._id, slot)

    def free(self) -> None:
        rl.rlUnloadTexture(self._id)


class Table:
    """Rows of four floats, for a shader to fetch by number. They run through a texture as words through a page."""

    _WIDEST, _FORMAT = 4096, rl.PIXELFORMAT_UNCOMPRESSED_R32G32B32A32

    def __init__(self) -> None:
        self._id = self._width = self._height = 0

    def write(self, rows: Array) -> None:
        if len(rows) > self._width * self._height:
            self.free()
            self._width = min(len(rows), self._WIDEST)
            self._height = -(-len(rows) // self._width)
            self._id = rl.rlLoadTexture(rl.ffi.NULL, self._width, self._height, self._FORMAT, 1)
        lines = np.zeros((-(-len(rows) // self._width), self._width, 4), "f4")
        lines.reshape(-1, 4)[: len(rows)] = rows
        rl.rlUpdateTexture(self._id, 0, 0, self._width, len(lines), self._FORMAT, _pointer(lines))

    def bind(self, slot: int) -> None:
        bind_texture(self._id, slot)

    def free(self) -> None:
        if self._id:
            rl.rlUnloadTexture(self._id)
        self._id = self._width = self._height = 0


def bind_texture(texture: int, slot: int) -> None:
    rl.rlActiveTextureSlot(slot)
    rl.rlEnableTexture(texture)
    rl.rlActiveTextureSlot(0)


def set_sampling(texture: int, sampling: Sampling) -> None:
    filters = defines.RL_TEXTURE_MAG_FILTER, defines.RL_TEXTURE_MIN_FILTER
    for name, value in zip((*filters, defines.RL_TEXTURE_WRAP_S, defines.RL_TEXTURE_WRAP_T), sampling, strict=True):
        rl.rlTextureParameters(texture, name, value)


def state(*, depth_test: bool = False, depth_write: bool = False, blend: bool = False, cull: bool = False) -> None:
    (rl.rlEnableDepthTest if depth_test else rl.rlDisableDepthTest)()
    (rl.rlEnableDepthMask if depth_write else rl.rlDisableDepthMask)()
    (rl.rlEnableColorBlend if blend else rl.rlDisableColorBlend)()
    (rl.rlEnableBackfaceCulling if cull else rl.rlDisableBackfaceCulling)()


def mirror(mirrored: bool) -> None:
    """A mirror turns triangles inside out, so the other side of them is to be culled."""
    rl.rlSetCullFace(rl.RL_CULL_FACE_FRONT if mirrored else rl.RL_CULL_FACE_BACK)


def square() -> Buffer:
    """From (0, 0) to (1, 1)."""
    return Buffer((2,), np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]))


def read_screen(width: int, height: int) -> bytes:
    data = rl.rlReadScreenPixels(width, height)
    try:
        return bytes(rl.ffi.buffer(data, width * height * 4))
    finally:
        rl.MemFree(data)
