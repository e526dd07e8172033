"""Panels, pictures and text on the screen. All that lies between two different pictures is one draw call."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from pyglm import glm

from venus import UIItem, World
from venus._features.ui.text import Style, TextFields, Typesetter
from venus._play import gpu, images
from venus._play.assets import Assets
from venus._play.budget import Budget
from venus._play.lettering import Lettering, Rect

_PANEL, _PICTURE, _GLYPH = range(3)
_QUAD = (4,) * 6
"""The attributes of `canvas.glsl`."""
_NONE = (0,) * 4
_MOST_TURNED_CLIPS = 16
"""As in `canvas.glsl`."""


class Canvas:
    def __init__(self, world: World, budget: Budget, painter: gpu.Painter) -> None:
        self._painter, self._program = painter, gpu.Program("canvas")
        self._square, self._instances = gpu.square(), gpu.Buffer(_QUAD)
        self._typesetter, self._lettering = Typesetter(), Lettering(self._flush)
        self._monospace = Typesetter(monospaced=True)
        self._images = Assets(world, budget, "image", images.load_image, lambda picture: picture.texture.free())
        self._picture = self._checkers = images.checkers()
        self._quads: list[gpu.Array] = []
        self._screen: Rect = (0, 0, 1, 1)
        self._density = 1.0
        self._turned_clips: Sequence[tuple[Rect, float]] = ()

    def begin(self, pixels: tuple[int, int], density: float) -> None:
        self._screen, self._density, self._picture = (0, 0, *pixels), density, self._checkers

    def end(self) -> None:
        self._flush()
        self._images.end_frame()

    def items(self, items: Iterable[UIItem]) -> None:
        for item in items:
            if item.turned_clips != self._turned_clips:
                self._clip_to(item.turned_clips)
            fields = item.fields
            angle = math.radians(item.rotation % 360)
            if isinstance(fields, TextFields):
                self._text(item.rect, fields, item.clip, item.opacity, item.scale, angle)
                continue
            color = _faded(fields["color"], item.opacity)
            if item.kind == "image" and fields["image"]:
                self._image(item, color, angle)
            else:
                radius = fields["corner_radius"] * item.scale * self._density if item.kind == "panel" else 0
                self._quad(item.rect, _NONE, color, item.clip, (radius, 0, 0, 0), angle, _PANEL)
        if self._turned_clips:
            self._clip_to(())

    def panel(self, rect: Rect, color: Sequence[float], radius: float = 0) -> None:
        self._quad(rect, _NONE, color, None, (radius * self._density, 0, 0, 0), 0, _PANEL)

    def text(
        self,
        rect: Rect,
        color: Sequence[float],
        text: str,
        size: float,
        align: str = "left",
        wrap: bool = False,
        clip: Rect | None = None,
    ) -> None:
        """The window's own, in the built-in font."""
        fields = self._typesetter.fields(text=text, color=glm.dvec4(*color), font_size=size, align=align, wrap=wrap)
        self._text(rect, fields, clip, 1, 1, 0)

    def code(self, rect: Rect, color: Sequence[float], text: str, size: float) -> None:
        """One line in the monospaced font, cut off at the rectangle."""
        self._text(rect, self._monospace.fields(text=text, color=glm.dvec4(*color), font_size=size), rect, 1, 1, 0)

    def code_width(self, text: str, size: float) -> float:
        return self._monospace.measure(text, Style(size=size))[0]

    def height_of(self, text: str, size: float, width: float) -> float:
        """When it wraps, in the built-in font."""
        return self._typesetter.measure(text, Style(size=size), width)[1]

    def _text(
        self, rect: Rect, fields: TextFields, clip: Rect | None, opacity: float, scale: float, angle: float
    ) -> None:
        (x, y, width, height), cut = self._dense(rect), self._cut(clip)
        if not math.isfinite(x + y + width + height):
            return
        turn = x + width / 2, y + height / 2, angle
        x, y = round(x), round(y)
        shown = partial(_shown, cut, x, y, *turn)
        for rows, is_outline, is_tagged in self._lettering.quads(
            fields, rect[2] / scale, rect[3] / scale, scale * self._density, shown
        ):
            color = _faded(fields["color"], opacity)
            if is_outline:
                color = _faded(fields["outline_color"], color[3])
            quads = np.empty((len(rows), sum(_QUAD)), "f4")
            quads[:, :8], quads[:, 8:] = rows[:, :8], (*color, *cut, *_NONE, *turn, _GLYPH)
            quads[:, :2] += x, y
            if is_tagged:
                np.copyto(quads[:, 8:12], rows[:, 8:] * (1, 1, 1, color[3]), where=rows[:, 8:] >= 0)
            self._quads.append(quads)

    def _image(self, item: UIItem, color: Sequence[float], angle: float) -> None:
        picture = self._images.get(item.fields["image"])
        texture = picture.texture if picture else self._checkers
        if texture is not self._picture:
            self._flush()
            self._picture = texture
        if picture:
            shares, borders = picture.slices(item.fields["slice"], *(each / item.scale for each in item.rect[2:]))
            borders = [each * item.scale * self._density for each in borders]
            self._quad(item.rect, shares, color, item.clip, borders, angle, _PICTURE)
        else:
            self._quad(item.rect, _NONE, (1, 1, 1, color[3]), item.clip, _NONE, angle, _PICTURE)

    def _quad(
        self,
        rect: Rect,
        source: Sequence[float],
        color: Sequence[float],
        clip: Rect | None,
        shape: Sequence[float],
        angle: float,
        kind: int,
    ) -> None:
        x, y, width, height = dense = self._dense(rect)
        if width > 0 and height > 0:
            row = (*dense, *source, *color, *self._cut(clip), *shape, x + width / 2, y + height / 2, angle, kind)
            self._quads.append(np.array([row], "f4"))

    def _dense(self, rect: Rect) -> Rect:
        x, y, width, height = rect
        return x * self._density, y * self._density, width * self._density, height * self._density

    def _cut(self, clip: Rect | None) -> Rect:
        return self._dense(clip) if clip else self._screen

    def _clip_to(self, turned_clips: Sequence[tuple[Rect, float]]) -> None:
        """Those are rare, so they are uniforms, and each change of them costs a draw call."""
        self._flush()
        self._turned_clips, kept = turned_clips, turned_clips[:_MOST_TURNED_CLIPS]
        angles = np.radians([angle % 360 for _, angle in kept])
        self._program.use(
            turned_count=len(kept),
            turned_rects=[self._dense(rect) for rect, _ in kept],
            turned_axes=np.column_stack([np.cos(angles), np.sin(angles)]),
        )

    def _flush(self) -> None:
        if self._quads:
            self._instances.write(np.concatenate(self._quads))
            self._quads.clear()
            gpu.state(blend=True)
            self._program.use(screen=self._screen[2:], picture=0, glyphs=2)
            self._lettering.atlas.texture.bind(2)
            self._picture.bind(0)
            self._painter.draw(self._square, self._instances)


def _faded(color: Sequence[float], opacity: float) -> Rect:
    red, green, blue, alpha = color
    return red, green, blue, min(alpha, 1) * opacity


def _shown(cut: Rect, x: float, y: float, pivot_x: float, pivot_y: float, angle: float) -> Rect:
    """A box round what lies within `cut`, from the corner of a rectangle before that is turned."""
    left, top, width, height = cut
    if not angle:
        return left - x, top - y, width, height
    centre = glm.rotate(glm.dvec2(left + width / 2 - pivot_x, top + height / 2 - pivot_y), -angle)
    side = math.hypot(width, height)
    return pivot_x + centre.x - side / 2 - x, pivot_y + centre.y - side / 2 - y, side, side
