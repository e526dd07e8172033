"""A text with no line ending in it, shaped once for every size and width. Its size counts as `EM`."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple

import uharfbuzz as hb

from venus._features.ui.markup import Span
from venus._features.ui.text import boundaries, words
from venus._features.ui.text.runs import Run, split, visual_order
from venus._features.ui.text.typeface import Typeface

_UNPRINTABLE = re.compile("[\0-\x08\n-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_WORD_JOINER, _NON_JOINER, _SOFT_HYPHEN, _SPACES = "\u2060", "\u200c", "\xad", " \t\u3000"
_TAB_STOP = 4
_CONTEXT = 5
"""The letters on each side of a run that HarfBuzz looks at, to join Arabic across it."""
_MOST_GLYPHS_EACH = 16
_CLUSTER, _ADVANCE, _START, _END, _LETTER = map(attrgetter, ("cluster", "x_advance", "start", "end", "letter"))

Piece = tuple[int, int, float]
"""A line's start, end and width."""


class Overgrown(Exception):
    """The font makes far more glyphs than there are letters."""


class Glyph(NamedTuple):
    font: hb.Font
    number: int
    x: float
    y: float
    """Upward from the baseline."""
    letter: int
    """The index of the first that it stands for."""


class Paragraph:
    def __init__(self, text: str, spans: Sequence[Span], own: Typeface | None) -> None:
        self.text, self.spans = text, spans
        self._letters = text if text.isprintable() else _UNPRINTABLE.sub(_WORD_JOINER, text).replace("\t", " ")
        self._runs = split(self._letters, spans, own) if text else []
        if own is None and len(self._runs) == 1 and words.suits(self._letters):
            advances = words.advances(self._letters, self._runs[0].font)
        else:
            advances = self._advances()
        if "\t" in text:
            self._widen_tabs(advances)
        if advances and min(advances) < 0:
            advances = [max(each, 0) for each in advances]
        self._edges = array("d", accumulate(advances, initial=0))
        """The width of all before each index. A ligature's is its first letter's."""
        self.width = self._edges[-1]

    def wrap(self, width: float) -> list[Piece]:
        """Where ICU allows, and within a word only if that is wider than a line. Spaces at a break are dropped."""
        edges, length = self._edges, len(self.text)
        if self.width <= width:
            end = len(self.text.rstrip(_SPACES))
            return [(0, end, edges[end])]
        (resumes, ends, reaches), lines, start, at = self._breaks, [], 0, 0
        while start < length:
            limit = edges[start] + width
            if (fitting := bisect_right(reaches, limit, at)) > at:
                end = max(ends[fitting - 1], start)
                lines.append((start, end, max(reaches[fitting - 1] - edges[start], 0)))
                start, at = resumes[fitting - 1], fitting
                continue
            cuts = self._cuts
            end = cuts[max(bisect_left(cuts, bisect_right(edges, limit, start)) - 1, bisect_right(cuts, start))]
            is_last = end >= ends[at]
            end = max(min(end, ends[at]), start)
            lines.append((start, end, edges[end] - edges[start]))
            start, at = (resumes[at], at + 1) if is_last else (end, at)
        return lines

    def is_hyphenated(self, end: int) -> bool:
        """Whether a line that ends there gains a hyphen."""
        return 0 < end < len(self.text) and self.text[end - 1] == _SOFT_HYPHEN

    def carets(self) -> list[tuple[int, float]]:
        """Each grapheme's start and the last one's end, from the left. Those of a ligature share its width."""
        edges, marks = self._edges, boundaries.graphemes(self.text)
        along = dict(zip(marks, map(edges.__getitem__, marks), strict=True))
        for start, end in pairwise(self._cuts):
            inside = marks[bisect_right(marks, start) : bisect_left(marks, end)]
            if inside and self._letters[start:end].isprintable():
                step = (edges[end] - edges[start]) / (len(inside) + 1)
                along.update({mark: edges[start] + step * count for count, mark in enumerate(inside, 1)})
        found, left = dict.fromkeys(marks, 0.0), 0.0
        for start, end, _, level in visual_order(self._runs):
            width = edges[end] - edges[start]
            for mark in marks[bisect_left(marks, start) : bisect_left(marks, end + (end == len(self.text)))]:
                found[mark] = left + (edges[end] - along[mark] if level % 2 else along[mark] - edges[start])
            left += width
        return list(found.items())

    def glyphs(self, lines: Sequence[Piece]) -> Iterator[list[Glyph]]:
        """For each line, from its left end. They are shaped again, so that a text that is only measured keeps none."""
        edges, runs = self._edges, self._runs
        shaped: dict[int, list[Glyph]] = {}
        for start, end, _ in lines:
            glyphs: list[Glyph] = []
            left = 0.0
            for run in visual_order(runs[bisect_right(runs, start, key=_END) : bisect_left(runs, end, key=_START)]):
                if run.start not in shaped:
                    shaped[run.start] = self._glyphs_of(run)
                own, low, high = shaped[run.start], max(start, run.start), min(end, run.end)
                shift = left + (edges[high] if run.level % 2 else -edges[low])
                taken = own[bisect_left(own, low, key=_LETTER) : bisect_left(own, high, key=_LETTER)]
                glyphs += [Glyph(font, number, x + shift, y, letter) for font, number, x, y, letter in taken]
                left += edges[high] - edges[low]
            if self.is_hyphenated(end):
                glyphs.append(Glyph(*self._hyphen(end), left, 0, end - 1))
            yield glyphs

    def _advances(self) -> list[int]:
        advances = [0] * len(self.text)
        for run in self._runs:
            buffer, first = self._shape(run)
            for cluster, advance in zip(
                map(_CLUSTER, buffer.glyph_infos), map(_ADVANCE, buffer.glyph_positions or ()), strict=True
            ):
                advances[first + cluster] += advance
        return advances

    def _glyphs_of(self, run: Run) -> list[Glyph]:
        """In the order of their letters, from the paragraph's start. Right to left, x falls from 0."""
        (buffer, first), edges = self._shape(run), self._edges
        glyphs, last, pen = [], -1, 0.0
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            if (index := first + info.cluster) != last:
                last, pen = index, -edges[index + 1] if run.level % 2 else edges[index]
            glyphs.append(Glyph(run.font, info.codepoint, pen + position.x_offset, position.y_offset, index))
            pen += position.x_advance
        return glyphs[::-1] if run.level % 2 else glyphs

    def _shape(self, run: Run) -> tuple[hb.Buffer, int]:
        """Also the index that its clusters count from."""
        first, length = max(run.start - _CONTEXT, 0), run.end - run.start
        buffer = hb.Buffer()
        # No ligature may form across a soft hyphen, since a line can end there.
        letters = self._letters[first : run.end + _CONTEXT].replace(_SOFT_HYPHEN, _NON_JOINER)
        buffer.add_str(letters, run.start - first, length)
        buffer.direction = "rtl" if run.level % 2 else "ltr"
        buffer.language = "und"  # Or it would be the machine's.
        buffer.guess_segment_properties()
        hb.shape(run.font, buffer)
        if len(buffer) > _MOST_GLYPHS_EACH * length:
            raise Overgrown
        return buffer, first

    def _widen_tabs(self, advances: list[int]) -> None:
        column = 0
        for index, letter in enumerate(self.text):
            columns = _TAB_STOP - column % _TAB_STOP if letter == "\t" else 1
            advances[index] *= columns
            column += columns

    def _hyphen(self, end: int) -> tuple[hb.Font, int]:
        font = self._runs[bisect_left(self._runs, end, key=_END)].font
        return font, font.get_nominal_glyph(ord("-")) or 0

    @cached_property
    def _breaks(self) -> tuple[Sequence[int], Sequence[int], Sequence[float]]:
        """For each place where a line may end: where the next resumes, where it ends, and how far it then reaches."""
        letters, edges = self._letters, self._edges
        marks = boundaries.line_breaks(letters)
        ends = [start + len(letters[start:end].rstrip(_SPACES)) for start, end in pairwise(marks)]
        reaches = array("d", map(edges.__getitem__, ends))
        for at, end in enumerate(ends) if _SOFT_HYPHEN in letters else ():
            if self.is_hyphenated(end):
                font, hyphen = self._hyphen(end)
                reaches[at] += font.get_glyph_h_advance(hyphen)
        return array("i", marks[1:]), array("i", ends), reaches

    @cached_property
    def _cuts(self) -> Sequence[int]:
        """The boundaries of graphemes that lie in no ligature."""
        edges, marks = self._edges, boundaries.graphemes(self.text)
        inner = [start for start, end in pairwise(marks[1:]) if edges[end] > edges[start]]
        return array("i", [0, *inner, *marks[1:][-1:]])
