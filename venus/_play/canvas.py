"""Panels, pictures and text on the screen. All that lies between two different pictures is one draw call."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from venus import UIItem, World
from venus._features.ui import typefaces, typesetting
from venus._play import fonts, gpu, images
from venus._play.assets import Assets
from venus._play.budget import Budget

Rect = tuple[float, float, float, float]

_PANEL, _PICTURE, _GLYPH = range(3)
_QUAD = (4, 4, 4, 4, 2)
_SHARES = {"left": 0, "center": 0.5, "right": 1}
_SHIFTS = 3
"""Places within a pixel at which a glyph is drawn, so that letters are evenly spaced."""
_MOST_KEPT = 200_000
"""Glyphs of texts that are kept laid out."""


@dataclass(frozen=True)
class _Text:
    """All that decides which glyphs go where, in the framebuffer's pixels from the rectangle's corner."""

    face: typefaces.Typeface
    text: str
    size: float
    width: float
    height: float
    align: str
    wrap: bool
    shown: Rect | None
    """The part that can be seen, for a text that is worth cutting down."""


class Canvas:
    def __init__(self, world: World, budget: Budget, painter: gpu.Painter) -> None:
        self._painter, self._program = painter, gpu.Program("canvas")
        self._square, self._instances = gpu.square(), gpu.Buffer(_QUAD)
        self._face, self._atlas = typefaces.built_in(), fonts.Atlas()
        self._fonts = Assets(world, budget, "font", partial(fonts.load_font, self._face), self._free_font)
        self._images = Assets(world, budget, "image", images.load_image, gpu.Texture.free)
        self._picture = self._checkers = images.checkers()
        self._lines = lru_cache(64)(typesetting.lines)
        self._quads: list[gpu.Array] = []
        self._laid_out: dict[_Text, gpu.Array] = {}
        self._kept = 0
        self._screen: Rect = (0, 0, 1, 1)
        self._density = 1.0

    def begin(self, pixels: tuple[int, int], density: float) -> None:
        self._screen, self._density, self._picture = (0, 0, *pixels), density, self._checkers

    def end(self) -> None:
        self._flush()
        self._fonts.end_frame()
        self._images.end_frame()

    def items(self, items: Iterable[UIItem]) -> None:
        for item in items:
            fields = item.fields
            red, green, blue, alpha = fields["color"]
            color = red, green, blue, min(alpha, 1) * item.opacity
            if item.kind == "panel":
                self.panel(item.rect, color, fields["corner_radius"] * item.scale, item.clip)
            elif item.kind == "text":
                style = fields["font_size"] * item.scale, fields["align"], fields["wrap"], fields["font"]
                self.text(item.rect, color, fields["text"], *style, item.clip)
            elif fields["image"]:
                self._image(item.rect, color, fields["image"], item.clip)
            else:
                self.panel(item.rect, color, 0, item.clip)

    def panel(self, rect: Rect, color: Sequence[float], radius: float = 0, clip: Rect | None = None) -> None:
        self._quad(rect, color, radius, _PANEL, clip)

    def text(
        self,
        rect: Rect,
        color: Sequence[float],
        text: str,
        size: float,
        align: str = "left",
        wrap: bool = False,
        font: str | None = None,
        clip: Rect | None = None,
    ) -> None:
        (x, y, width, height), cut = self._dense(rect), self._cut(clip)
        x, y, size = round(x), round(y), size * self._density
        if not text or size < 1:
            return
        face = (font and self._fonts.get(font)) or self._face
        shown = (cut[0] - x, cut[1] - y, cut[2], cut[3]) if len(text) * size > 10_000 else None
        for glyphs in self._glyphs(_Text(face, text, size, width, height, align, wrap, shown)):
            quads = np.empty((len(glyphs), sum(_QUAD)), "f4")
            quads[:, :8], quads[:, 8:] = glyphs, (*color, *cut, 0, _GLYPH)
            quads[:, :2] += x, y
            self._quads.append(quads)

    def height_of(self, text: str, size: float, width: float) -> float:
        """When it wraps, in the built-in font."""
        return len(self._lines(self._face, text, width / size)) * size * typesetting.LINE

    def _free_font(self, face: typefaces.Typeface) -> None:
        self._atlas.forget(face)
        face.close()

    def _image(self, rect: Rect, color: Sequence[float], name: str, clip: Rect | None) -> None:
        picture = self._images.get(name)
        if (picture or self._checkers) is not self._picture:
            self._flush()
            self._picture = picture or self._checkers
        self._quad(rect, color if picture else (1, 1, 1, color[3]), 0, _PICTURE, clip)

    def _quad(self, rect: Rect, color: Sequence[float], radius: float, kind: int, clip: Rect | None) -> None:
        if rect[2] > 0 and rect[3] > 0:
            row = (*self._dense(rect), 0, 0, 1, 1, *color, *self._cut(clip), radius * self._density, kind)
            self._quads.append(np.array([row], "f4"))

    def _dense(self, rect: Rect) -> Rect:
        x, y, width, height = rect
        return x * self._density, y * self._density, width * self._density, height * self._density

    def _cut(self, clip: Rect | None) -> Rect:
        return self._dense(clip) if clip else self._screen

    def _glyphs(self, text: _Text) -> Iterator[gpu.Array]:
        """In one piece, unless the atlas fills up on the way."""
        if text in self._laid_out:
            yield self._laid_out[text]
            return
        size = min(round(text.size), typefaces.LARGEST)
        rows: list[tuple[float, ...]] = []
        stretch, whole = max(text.size / typefaces.LARGEST, 1), True
        for letter, x, y in self._pens(text):
            steps = round(x * _SHIFTS) if size < 40 else round(x) * _SHIFTS
            wanted = text.face, size, letter, steps % _SHIFTS / _SHIFTS
            try:
                glyph = self._atlas.glyph(*wanted)
            except fonts.AtlasFull:
                yield np.array(rows).reshape(-1, 8)
                self._flush()
                self._atlas.clear()
                self._laid_out.clear()
                rows, whole, glyph = [], False, self._atlas.glyph(*wanted)
            left, top, width, height = (each * stretch for each in glyph[:4])
            rows.append((steps // _SHIFTS + left, y + top, width, height, *glyph[4:]))
        glyphs = np.array(rows, "f4").reshape(-1, 8)
        if self._kept > _MOST_KEPT:
            self._laid_out, self._kept = {}, 0
        if whole:
            self._laid_out[text] = glyphs
            self._kept += len(text.text) + 50
        yield glyphs

    def _pens(self, text: _Text) -> Iterator[tuple[str, float, int]]:
        size = text.size
        lines = self._lines(text.face, text.text, text.width / size if text.wrap else None)
        spare = text.height - len(lines) * size * typesetting.LINE
        top = 0 if text.wrap or (spare < 0 and len(lines) > 1) or text.height < size else spare / 2
        left, upper, across, down = text.shown or (0, 0, math.inf, math.inf)
        margin = 2 * size if text.shown else math.inf
        for number, line in enumerate(lines):
            y = round(top + (number * typesetting.LINE + typesetting.BASELINE) * size)
            if upper - margin < y < upper + down + margin:
                start = (text.width - line.edges[-1] * size) * _SHARES[text.align]
                for letter, edge in zip(line.letters, line.edges, strict=False):
                    if letter != " " and left - margin < (x := start + edge * size) < left + across + margin:
                        yield letter, x, y

    def _flush(self) -> None:
        if self._quads:
            self._instances.write(np.concatenate(self._quads))
            self._quads.clear()
            gpu.state(blend=True)
            self._program.use(screen=self._screen[2:], picture=0, glyphs=2)
            self._atlas.texture.bind(2)
            self._picture.bind(0)
            self._painter.draw(self._square, self._instances)
