"""Typefaces, and the widths of their letters. FreeType does the work, through Pillow, which `venus[play]` installs."""

import io
from functools import lru_cache

import pymupdf_fonts
from PIL import Image, ImageFont

LARGEST = 256
"""Pixels. Larger text is stretched from this."""
SIZES_KEPT = 8
_UNASSIGNED = "\U0010ffff"
# FiraGO, then Noto Sans Symbols 2 and Noto Sans Symbols.
_BUILT_IN = ("figo", "symbol2", "symbol1")


class Typeface:
    def __init__(self, data: bytes, fallback: "Typeface | None" = None) -> None:
        self._data, self._fallback = data, fallback
        self.at = lru_cache(SIZES_KEPT)(self._at)
        self.owner = lru_cache(4096)(self._owner)
        self.advance = lru_cache(16_384)(self._advance)
        self._missing = self._look(_UNASSIGNED)

    def close(self) -> None:
        """Its caches refer to it, so it would else wait for Python's collector with all that it holds."""
        self.at.cache_clear()
        self._data = b""

    def _at(self, size: int) -> ImageFont.FreeTypeFont:
        return ImageFont.truetype(io.BytesIO(self._data), size, layout_engine=ImageFont.Layout.BASIC)

    def _look(self, letter: str) -> tuple[float, bytes]:
        return self.at(16).getlength(letter), bytes(self.at(16).getmask(letter))

    def _owner(self, letter: str) -> "Typeface | None":
        """This or the first fallback that has the letter."""
        try:
            if letter == " " or self._look(letter) != self._missing:
                return self
        except (OSError, ValueError, Image.DecompressionBombError):
            pass  # One corrupt glyph does not spoil the font.
        return self._fallback and self._fallback.owner(letter)

    def _advance(self, letter: str, following: str) -> float:
        """As a share of the size, with kerning. Small sizes are hinted to whole pixels, so a large one is measured."""
        owner = self.owner(letter) or self
        following *= self.owner(following) is owner if following else 0
        try:
            font = owner.at(LARGEST)
            return (font.getlength(letter + following) - font.getlength(following)) / LARGEST
        except OSError:
            return 0


def built_in() -> Typeface:
    *first, last = map(pymupdf_fonts.myfont, _BUILT_IN)
    face = Typeface(last)
    for data in reversed(first):
        face = Typeface(data, face)
    return face
