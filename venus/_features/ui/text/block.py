"""A whole text in one font: its paragraphs, and their lines at any size and width."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from venus._features.ui.markup import Markup, Span
from venus._features.ui.text.paragraph import Glyph, Paragraph
from venus._features.ui.text.style import LINE
from venus._features.ui.text.typeface import EM, Typeface

_PARAGRAPH = re.compile("([^\r\n\x85\u2028\u2029]*)(\r\n|.|$)", re.DOTALL)
_SLACK = 1 / 64
"""Pixels by which a line may be too long, since a width may have been scaled or held in a float32."""
_START = attrgetter("start")


class Line(NamedTuple):
    paragraph: Paragraph
    start: int
    end: int
    width: float
    """In pixels."""


class Block:
    def __init__(self, markup: Markup, own: Typeface | None, bold: bool) -> None:
        text, spans = markup.text, [each._replace(bold=True) for each in markup.spans] if bold else markup.spans
        self.paragraphs: list[Paragraph] = []
        for found in _PARAGRAPH.finditer(text):
            self.paragraphs.append(Paragraph(found[1], _within(spans, *found.span(1)), own))
            if not found[2]:
                break

    def measure(self, size: float, width: float | None) -> tuple[float, float]:
        """The width is rounded up to a whole pixel, but not past `width`."""
        if width is None:
            return math.ceil(max([each.width for each in self.paragraphs]) * size / EM), self._height(size)
        room = (max(width, 0) + _SLACK) * EM / size
        lengths = [line[2] for each in self.paragraphs for line in each.wrap(room)]
        longest = max(lengths)
        whole = math.ceil(longest * size / EM)
        return min(whole, max(width, 0)) if longest <= room else whole, len(lengths) * size * LINE

    def lines(self, size: float, width: float | None) -> list[Line]:
        if width is None:
            return [Line(each, 0, len(each.text), each.width * size / EM) for each in self.paragraphs]
        room = (max(width, 0) + _SLACK) * EM / size
        return [
            Line(each, start, end, long * size / EM) for each in self.paragraphs for start, end, long in each.wrap(room)
        ]

    @staticmethod
    def words_of(line: Line) -> str:
        paragraph, start, end, _ = line
        return paragraph.text[start : end - 1] + "-" if paragraph.is_hyphenated(end) else paragraph.text[start:end]

    @staticmethod
    def glyphs(lines: Sequence[Line]) -> Iterator[list[tuple[Glyph, str | None]]]:
        """For each line, its glyphs and the colors that tags give them."""
        for paragraph, own in groupby(lines, key=attrgetter("paragraph")):
            spans = paragraph.spans
            for glyphs in paragraph.glyphs([line[1:] for line in own]):
                yield [(each, spans[bisect_right(spans, each.letter, key=_START) - 1].color) for each in glyphs]

    def _height(self, size: float) -> float:
        return len(self.paragraphs) * size * LINE


def _within(spans: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    if len(spans) == 1:
        return spans
    first = bisect_right(spans, start, key=_START) - 1
    own = spans[first : max(bisect_left(spans, end, key=_START), first + 1)]
    return [each._replace(start=max(each.start - start, 0)) for each in own]
