"""The texture that holds the glyphs that have been drawn."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import uharfbuzz as hb
from PIL import Image

from venus._play.glyphs import Bitmap, rasterise
from venus._play.gpu import NO_MIPMAPS, Texture

_SIDE = 2048
_MOST_GLYPHS = 100_000


class Sprite(NamedTuple):
    """Its box from the pen, in pixels, then its box in the atlas, in shares of that."""

    x: float
    y: float
    width: float
    height: float
    u: float
    v: float
    across: float
    down: float


class AtlasFull(Exception):
    """Draw what uses the atlas, clear it, and ask again."""


class Atlas:
    def __init__(self) -> None:
        self.texture = Texture(Image.new("L", (_SIDE, _SIDE)), NO_MIPMAPS)
        self._sprites = WeakKeyDictionary[hb.Font, dict[tuple[float, ...], Sprite | None]]()
        self._x = self._y = self._bottom = self._count = 0

    def clear(self) -> None:
        self._sprites.clear()
        self._x = self._y = self._bottom = self._count = 0

    def sprite(self, font: hb.Font, number: int, size: float, shift: float, outline: float) -> Sprite | None:
        """Takes what `rasterise` does. None for a glyph with no ink."""
        known, key = self._sprites.setdefault(font, {}), (number, size, shift, outline)
        if key not in known:
            if self._count > _MOST_GLYPHS:
                raise AtlasFull
            bitmap = rasterise(font, number, size, shift, outline)
            known[key] = self._place(bitmap) if bitmap else None
            self._count += 1
        return known[key]

    def _place(self, bitmap: Bitmap) -> Sprite:
        height, width = bitmap.coverage.shape
        if self._x + width > _SIDE:
            self._x, self._y = 0, self._bottom
        if self._y + height > _SIDE:
            raise AtlasFull
        x, y = self._x, self._y
        self.texture.paste(Image.fromarray(bitmap.coverage), x, y)
        self._x, self._bottom = x + width, max(self._bottom, y + height)
        return Sprite(bitmap.left, bitmap.top, width, height, x / _SIDE, y / _SIDE, width / _SIDE, height / _SIDE)
