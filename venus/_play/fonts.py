"""Font files, and the atlas of the glyphs that have been drawn."""

from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from venus._features.ui.typefaces import LARGEST, SIZES_KEPT, Typeface
from venus._play.assets import Source
from venus._play.gpu import NO_MIPMAPS, Texture

_ATLAS = 2048


def load_font(fallback: Typeface, source: Source) -> Typeface:
    data = source.read()
    # FreeType has a copy for each size, unpacked if it is a web font.
    source.claim(SIZES_KEPT * (int.from_bytes(data[16:20]) if data.startswith(b"wOF") else len(data)))
    try:
        face = Typeface(data, fallback)
        face.at(LARGEST)
    except OSError as error:
        raise ValueError(f"it is not a valid TrueType or OpenType font ({error})") from None
    return face


class Glyph(NamedTuple):
    """Its box from the pen, in pixels, then its box in the atlas, in shares of that."""

    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    u: float = 0
    v: float = 0
    across: float = 0
    down: float = 0


class AtlasFull(Exception):
    """Draw what uses the atlas, clear it, and ask again."""


class Atlas:
    def __init__(self) -> None:
        self.texture = Texture(Image.new("L", (_ATLAS, _ATLAS)), NO_MIPMAPS)
        self._glyphs: dict[tuple[Typeface, int, str, float], Glyph] = {}
        self._x = self._y = self._bottom = 0

    def clear(self) -> None:
        self._glyphs.clear()
        self._x = self._y = self._bottom = 0

    def forget(self, face: Typeface) -> None:
        self._glyphs = {key: glyph for key, glyph in self._glyphs.items() if key[0] is not face}

    def glyph(self, face: Typeface, size: int, letter: str, shift: float) -> Glyph:
        """`shift` is the part of a pixel by which the pen is to the right."""
        key = face, size, letter, shift
        if key not in self._glyphs:
            try:
                self._glyphs[key] = self._add((face.owner(letter) or face).at(size), letter, shift)
            except (OSError, ValueError):
                self._glyphs[key] = self._place(Image.new("L", (2, 2)), 0, 0)
        return self._glyphs[key]

    def _add(self, font: ImageFont.FreeTypeFont, letter: str, shift: float) -> Glyph:
        left, top, right, bottom = map(int, font.getbbox(letter, anchor="ls"))
        # A clear border keeps the neighbours out of a stretched glyph.
        image = Image.new("L", (min(right - left + 3, _ATLAS), min(bottom - top + 2, _ATLAS)))
        ImageDraw.Draw(image).text((1 - left + shift, 1 - top), letter, 255, font, anchor="ls")
        return self._place(image, left - 1, top - 1)

    def _place(self, image: Image.Image, left: int, top: int) -> Glyph:
        if self._x + image.width > _ATLAS:
            self._x, self._y = 0, self._bottom
        if self._y + image.height > _ATLAS:
            raise AtlasFull
        x, y = self._x, self._y
        self.texture.paste(image, x, y)
        self._x, self._bottom = x + image.width, max(self._bottom, y + image.height)
        return Glyph(left, top, *image.size, x / _ATLAS, y / _ATLAS, image.width / _ATLAS, image.height / _ATLAS)
