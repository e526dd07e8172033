"""Splits a paragraph into runs of one font, script and direction, which is what HarfBuzz shapes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import uharfbuzz as hb

from venus._features.ui.markup import Span
from venus._features.ui.text.boundaries import graphemes
from venus._features.ui.text.typeface import Typeface, fallbacks

_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "9", "AN": "9", "CS": ".", "ES": ".", "ET": "%", "NSM": "m"}
_STRONG = re.compile("[LR]")
_RIGHT_TO_LEFT = re.compile("R(?:[^L]*[R9])?[m%]*")
_LEFT_TO_RIGHT = re.compile("L(?:[^R]*[L9])?[m%]*")
_NUMBER = re.compile(r"%?9+(?:\.9+)*%?")
_LAST_LATIN = "\u024f"
"""Up to it there is one script and one direction, and no mark that combines."""
_LONGEST_RUN = 2048
"""Some of HarfBuzz's work grows with the square of a run."""


class Run(NamedTuple):
    start: int
    end: int
    font: hb.Font
    level: int
    """Odd for right to left. Higher levels lie within lower ones."""


def split(text: str, spans: Sequence[Span], own: Typeface | None) -> list[Run]:
    """`spans` start at 0, and count from the start of `text`."""
    if len(spans) == 1 and len(text) <= _LONGEST_RUN and (text.isascii() or max(text) <= _LAST_LATIN):
        font = next(fallbacks(own, spans[0].bold, spans[0].italic))
        if (own is None and text.isascii()) or all(map(font.get_nominal_glyph, map(ord, set(text)))):
            return [Run(0, len(text), font, 0)]
    runs = []
    for (font, level, _), pieces in groupby(_pieces(text, spans, own), key=lambda piece: piece[2:]):
        found = list(pieces)
        start, end = found[0][0], found[-1][1]
        while end - start > _LONGEST_RUN:
            cut = text.rfind(" ", start + _LONGEST_RUN // 2, start + _LONGEST_RUN) + 1 or start + _LONGEST_RUN
            runs.append(Run(start, cut, font, level))
            start = cut
        runs.append(Run(start, end, font, level))
    return runs


def visual_order(runs: Sequence[Run], level: int = 0) -> list[Run]:
    """From left to right."""
    parts: list[list[Run]] = []
    for is_inner, group in groupby(runs, key=lambda run: run.level > level):
        own = list(group)
        parts += [visual_order(own, level + 1)] if is_inner else [[run] for run in own]
    return [run for part in (reversed(parts) if level % 2 else parts) for run in part]


def _pieces(text: str, spans: Sequence[Span], own: Typeface | None) -> Iterator[tuple[int, int, hb.Font, int, str]]:
    """For each grapheme, its bounds, font, level and script. Spaces and signs take the script that they follow."""
    levels, script, at = _levels(text), "", 0
    chosen: dict[tuple[str, bool, bool], tuple[hb.Font, str]] = {}
    for start, end in pairwise(graphemes(text)):
        while at + 1 < len(spans) and spans[at + 1].start <= start:
            at += 1
        key = text[start:end], spans[at].bold, spans[at].italic
        if key not in chosen:
            chosen[key] = _font_for(*key, own), _script_of(text[start])
        font, found = chosen[key]
        script = found or script
        yield start, end, font, levels[start], script


def _font_for(grapheme: str, bold: bool, italic: bool, own: Typeface | None) -> hb.Font:
    """The first that has all of it, or else its first letter."""
    letters = [ord(each) for each in unicodedata.normalize("NFC", grapheme[:32]) if not _is_invisible(each)]
    for wanted in (letters, letters[:1]):
        for font in fallbacks(own, bold, italic):
            if all(map(font.get_nominal_glyph, wanted)):
                return font
    return next(fallbacks(own, bold, italic))


def _is_invisible(letter: str) -> bool:
    return unicodedata.category(letter) == "Cf" or "\ufe00" <= letter <= "\ufe0f"


@lru_cache(4096)
def _script_of(letter: str) -> str:
    """Empty for one that many scripts share."""
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(letter)])
    buffer.guess_segment_properties()
    return buffer.script or ""


def _levels(text: str) -> bytearray:
    """The first letter decides the direction. Numbers, and words that go the other way, keep their own."""
    kinds = "".join([_KINDS.get(each, " ") for each in map(unicodedata.bidirectional, text)])
    levels, first = bytearray(len(text)), _STRONG.search(kinds)

    def mark(pattern: re.Pattern[str], start: int, end: int) -> None:
        for found in pattern.finditer(kinds, start, end):
            levels[found.start() : found.end()] = b"\2" * len(found[0])

    is_reversed = first and first[0] == "R"
    for start, end in [(0, len(text))] if is_reversed else map(re.Match.span, _RIGHT_TO_LEFT.finditer(kinds)):
        levels[start:end] = b"\1" * (end - start)
        mark(_LEFT_TO_RIGHT, start, end)
        mark(_NUMBER, start, end)
    return levels
