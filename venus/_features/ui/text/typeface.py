"""A font as HarfBuzz holds it, and the built-in ones."""

from collections.abc import Iterator
from functools import cache

import pymupdf_fonts
import uharfbuzz as hb

EM = 1 << 16
"""Every font is scaled to so many units, so sums of advances are exact and no size needs shaping of its own."""
_FIRA_GO = {(False, False): "figo", (True, False): "figbo", (False, True): "figit", (True, True): "figbi"}
_NOTO_SYMBOLS = ("symbol2", "symbol1")
_BOLD_WEIGHT, _EMBOLDENING, _SLANT = 700, 0.025, 0.2
_OUTLINES = {"glyf", "CFF ", "CFF2"}


class Font(hb.Font):  # type: ignore[misc]
    """Unlike HarfBuzz's own, it takes a weak reference, so a renderer's caches need not keep its file."""


class Typeface:
    """One file. It stands in for the bold and italic that it lacks."""

    def __init__(self, data: bytes) -> None:
        """Raises ValueError if that is no font."""
        if data.startswith(b"wOF"):
            raise ValueError("it is a web font; save it as TrueType or OpenType")
        self._face = hb.Face(data)
        self._fonts: dict[tuple[bool, bool], hb.Font] = {}
        if not (self._face.glyph_count and _OUTLINES.intersection(self._face.table_tags) and len(self._face.unicodes)):
            raise ValueError("it is not a valid TrueType or OpenType font")

    def font(self, bold: bool = False, italic: bool = False) -> hb.Font:
        if (bold, italic) not in self._fonts:
            font = Font(self._face)
            font.scale = EM, EM
            if bold and any(axis.tag == "wght" for axis in self._face.axis_infos):
                font.set_variation("wght", _BOLD_WEIGHT)
            elif bold:
                font.synthetic_bold = _EMBOLDENING, _EMBOLDENING, False
            if italic:
                font.synthetic_slant = _SLANT
            self._fonts[bold, italic] = font
        return self._fonts[bold, italic]


def fallbacks(own: Typeface | None, bold: bool, italic: bool) -> Iterator[hb.Font]:
    """The fonts to try for a letter, in order. None is read before it is reached."""
    if own:
        yield own.font(bold, italic)
    yield _built_in(_FIRA_GO[bold, italic]).font()
    for name in _NOTO_SYMBOLS:
        yield _built_in(name).font(bold, italic)


def monospace() -> Typeface:
    return _built_in("fimo")


@cache
def _built_in(name: str) -> Typeface:
    return Typeface(pymupdf_fonts.myfont(name))
