"""A glyph as pixels, and the outline round it. HarfBuzz rasterises, but fits nothing to the pixels by itself."""

import math
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb

from venus._features.ui.text.typeface import EM
from venus._play.gpu import Array

LARGEST = 256
"""Pixels. Larger text is stretched from this."""
WIDEST_OUTLINE = 64
_LARGEST_FITTED = 48
_REACH = 3
"""From the pen, in sizes, beyond which a glyph is cut off."""
_FINE_ROWS = 8


class Bitmap(NamedTuple):
    coverage: Array
    """Bytes, from the top. It has a clear border, which keeps the neighbours out of a stretched glyph."""
    left: int
    top: int
    """From the pen, downward."""


def rasterise(font: hb.Font, number: int, size: float, shift: float, outline: float) -> Bitmap | None:
    """`shift` is the part of a pixel by which the pen is to the right. With an `outline`, it gives only that."""
    extents = font.get_glyph_extents(number)
    if not (extents and extents.width and extents.height):
        return None
    x, y, wide, high = (each * size / EM for each in extents)
    reach, border = _REACH * size, math.ceil(outline) + (2 if size <= _LARGEST_FITTED else 1)
    left, right = (min(max(each, -reach), reach) + shift for each in sorted((x, x + wide)))
    bottom, top = (min(max(each, -reach), reach) for each in sorted((y, y + high)))
    box = math.floor(left) - border, math.floor(bottom) - border, math.ceil(right) + border, math.ceil(top) + border
    if outline:
        fine = 4 if size + 2 * outline <= 64 else 2 if size + 2 * outline <= 128 else 1
        inner = _coverage(font, number, size, shift, box, fine)
        coverage = _shrunk(_dilated(inner, max(round(outline * fine), 1)), fine)
        # Hollow, or it would show through letters that are fading. A pixel of overlap leaves no seam.
        coverage[_dilated(1 - _shrunk(inner, fine), 1) < 0.02] = 0
    else:
        coverage = _coverage(font, number, size, shift, box, 1)
    return Bitmap(np.rint(np.clip(coverage[::-1], 0, 1) * 255).astype("u1"), box[0], -box[3])


def _coverage(font: hb.Font, number: int, size: float, shift: float, box: tuple[int, ...], fine: int) -> Array:
    """From the bottom, with `fine` samples to a pixel each way."""
    left, bottom, right, top = box
    rows = _FINE_ROWS if size <= _LARGEST_FITTED else fine
    width, height = (right - left) * fine, (top - bottom) * rows
    draw = hb.RasterDraw()
    draw.transform = size / EM * fine, 0, 0, size / EM * rows, shift * fine, 0
    draw.extents = hb.RasterExtents(left * fine, bottom * rows, width, height, 0)
    draw.draw_glyph(font, number)
    image = draw.render()
    if not (image and image.buffer):
        return np.zeros(((top - bottom) * fine, width), "f4")
    coverage: Array = np.frombuffer(image.buffer, "u1").reshape(height, -1)[:, :width] / np.float32(255)
    if size > _LARGEST_FITTED:
        return coverage
    # Each row takes the mean of a band of the fine ones.
    cuts = np.clip((_unfitted(font, size, np.arange(bottom * fine, top * fine + 1) / fine) - bottom) * rows, 0, height)
    whole = np.minimum(cuts.astype(int), height - 1)
    below = (np.cumsum(coverage, 0) - coverage)[whole] + coverage[whole] * (cuts - whole)[:, None]
    return np.asarray(np.diff(below, axis=0) / np.maximum(np.diff(cuts), 1e-6)[:, None], "f4")


def _unfitted(font: hb.Font, size: float, heights: Array) -> Array:
    """Where heights on the screen lie in the design, if small letters and capitals are to end on whole pixels."""
    fitted, designed = [0.0], [0.0]
    for letter, bias in (("x", 0.15), ("H", 0)):
        if extents := (number := font.get_nominal_glyph(ord(letter))) and font.get_glyph_extents(number):
            height = extents.y_bearing * size / EM
            if height > designed[-1] and round(height + bias) > fitted[-1]:
                fitted.append(round(height + bias))
                designed.append(height)
    return np.asarray(heights + np.interp(heights, fitted, np.subtract(designed, fitted)))


def _dilated(coverage: Array, radius: int) -> Array:
    """By a disc, a row of it at a time."""
    result, widened, reached = coverage.copy(), coverage.copy(), 0
    for rise in range(radius, -1, -1):
        for _ in range(reached, reached := round(math.sqrt(radius**2 - rise**2 + radius / 4))):
            widened[:, 1:-1] = np.maximum(np.maximum(widened[:, :-2], widened[:, 2:]), widened[:, 1:-1])
        rest = len(coverage) - rise
        np.maximum(result[rise:], widened[:rest], out=result[rise:])
        np.maximum(result[:rest], widened[rise:], out=result[:rest])
    return result


def _shrunk(coverage: Array, fine: int) -> Array:
    height, width = coverage.shape
    return np.asarray(coverage.reshape(height // fine, fine, width // fine, fine).mean((1, 3)))
