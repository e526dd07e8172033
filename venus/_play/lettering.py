"""Puts the glyphs that the core has shaped in a text's rectangle, as quads of the atlas."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple
from weakref import ref

import numpy as np

from venus._features.ui.text import TextFields
from venus._features.ui.text.block import Block
from venus._features.ui.text.paragraph import Glyph
from venus._features.ui.text.style import BASELINE, LINE
from venus._features.ui.text.typeface import EM
from venus._play.atlas import Atlas, AtlasFull
from venus._play.glyphs import LARGEST, WIDEST_OUTLINE
from venus._play.gpu import Array

Rect = tuple[float, float, float, float]

_SHARES = {"left": 0, "top": 0, "center": 0.5, "right": 1, "bottom": 1}
_SHIFTS = 3
"""Places within a pixel at which a small glyph is drawn, so that letters are evenly spaced."""
_LARGEST_SHIFTED = 40
_MOST_KEPT = 200_000
"""Glyphs of texts that are kept laid out."""
_UNTAGGED = (-1.0,) * 4


class _Text(NamedTuple):
    """All that decides which glyphs go where. Lengths are before `zoom`, except `shown`."""

    block: ref[Block]
    size: float
    outline: float
    width: float
    height: float
    zoom: float
    align: str
    valign: str
    wrap: bool
    shown: Rect | None
    """The part that can be seen, for a text that is worth cutting down."""


class Quads(NamedTuple):
    rows: Array
    """A box from the rectangle's corner, a box in the atlas and a tag's color, or -1s, for each."""
    is_outline: bool
    is_tagged: bool


class Lettering:
    def __init__(self, flush: Callable[[], None]) -> None:
        """`flush` draws all that has been handed out, before the atlas is cleared."""
        self.atlas, self._flush = Atlas(), flush
        self._laid_out: dict[_Text, list[Quads]] = {}
        self._kept = 0

    def quads(
        self, fields: TextFields, width: float, height: float, zoom: float, shown: Callable[[], Rect]
    ) -> Iterator[Quads]:
        """Outlines come first. `zoom` gives the framebuffer's pixels, which the quads and `shown` are in."""
        size, length = fields["font_size"], len(fields["text"])
        if not length or not 1 <= size * zoom < math.inf:
            return
        block, placing = fields.block(), (fields["align"], fields["valign"], fields["wrap"])
        cut = shown() if length * size * zoom > 10_000 else None
        text = _Text(ref(block), size, fields["outline"], width, height, zoom, *placing, cut)
        if text in self._laid_out:
            yield from self._laid_out[text]
            return
        pens, made = list(_pens(block, text)), []
        outlines = (text.outline * zoom, 0) if text.outline else (0,)
        for outline in outlines:
            for quads in self._set(pens, size * zoom, outline):
                made.append(quads)
                yield quads
        if self._kept > _MOST_KEPT:
            self._laid_out, self._kept = {}, 0
        if len(made) == len(outlines):
            self._laid_out[text] = made
            self._kept += len(pens) * len(outlines) + 50

    def _set(self, pens: list[tuple[Glyph, float, int, str | None]], size: float, outline: float) -> Iterator[Quads]:
        """In one piece, unless the atlas fills up on the way."""
        stretch = max(size / LARGEST, outline / WIDEST_OUTLINE, 1)
        size = max(round(size * 2 / stretch) / 2 if size < _LARGEST_SHIFTED else round(size / stretch), 1)
        border = max(round(outline / stretch * 4) / 4, 0.25) if outline else 0
        is_tagged = not outline and any(pen[3] for pen in pens)
        rows: list[tuple[float, ...]] = []
        for glyph, x, y, tag in pens:
            steps = round(x * _SHIFTS) if size < _LARGEST_SHIFTED and stretch == 1 else round(x) * _SHIFTS
            wanted = glyph.font, glyph.number, size, steps % _SHIFTS / _SHIFTS, border
            try:
                sprite = self.atlas.sprite(*wanted)
            except AtlasFull:
                yield Quads(np.array(rows, "f4").reshape(-1, 12), bool(outline), is_tagged)
                self._flush()
                self.atlas.clear()
                self._laid_out.clear()
                rows, sprite = [], self.atlas.sprite(*wanted)
            if sprite:
                left, top, wide, high = (each * stretch for each in sprite[:4])
                color = [each / 255 for each in bytes.fromhex(tag[1:].ljust(8, "f"))] if tag else _UNTAGGED
                rows.append((steps // _SHIFTS + left, y + top, wide, high, *sprite[4:], *color))
        yield Quads(np.array(rows, "f4").reshape(-1, 12), bool(outline), is_tagged)


def _pens(block: Block, text: _Text) -> Iterator[tuple[Glyph, float, int, str | None]]:
    """Each glyph that may be seen, its x and y, and its tag's color."""
    lines, zoom, size = block.lines(text.size, text.width if text.wrap else None), text.zoom, text.size * text.zoom
    spare = text.height * zoom - len(lines) * size * LINE
    if text.valign == "auto":
        top = 0 if text.wrap or (spare < 0 and len(lines) > 1) or text.height < text.size else spare / 2
    else:
        top = spare * _SHARES[text.valign]
    left, upper, across, down = text.shown or (0, 0, math.inf, math.inf)
    margin = 2 * size + text.outline * zoom if text.shown else math.inf
    baselines = (top + (number * LINE + BASELINE) * size for number in range(len(lines)))
    seen = [(line, y) for line, y in zip(lines, baselines, strict=True) if upper - margin < y < upper + down + margin]
    for (line, y), glyphs in zip(seen, block.glyphs([line for line, _ in seen]), strict=True):
        start = (text.width - line.width) * zoom * _SHARES[text.align]
        for glyph, tag in glyphs:
            if left - margin < (x := start + glyph.x * size / EM) < left + across + margin:
                yield glyph, x, round(y) - round(glyph.y * size / EM), tag
