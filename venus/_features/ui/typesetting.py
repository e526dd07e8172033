"""Where the letters of a text go."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate, zip_longest
from typing import NamedTuple

from venus._features.ui.typefaces import Typeface

LINE = 1.25
"""From one baseline to the next, as a share of the size."""
BASELINE = LINE / 2 + 0.35
"""From the top of a line, so that capitals sit in its middle."""


class Line(NamedTuple):
    letters: str
    edges: list[float]
    """Where each letter starts and the last one ends, in units of the size."""


def lines(face: Typeface, text: str, width: float | None) -> list[Line]:
    """`width`, in units of the size, is where they wrap."""
    found = []
    for paragraph in re.split(r"\r\n|[\r\n]", unicodedata.normalize("NFC", text)):
        letters = "".join(each for each in paragraph.expandtabs(4) if _is_visible(each))
        found += [_measure(face, each) for each in ([letters] if width is None else _wrap(face, letters, width))]
    return found


def _is_visible(letter: str) -> bool:
    """Not a control, a format mark or a variation selector."""
    return unicodedata.category(letter) not in ("Cc", "Cf", "Cs") and not "\ufe00" <= letter <= "\ufe0f"


def _measure(face: Typeface, letters: str) -> Line:
    advances = (face.advance(*pair) for pair in zip_longest(letters, letters[1:], fillvalue=""))
    return Line(letters, list(accumulate(advances, initial=0.0)))


def _wrap(face: Typeface, letters: str, width: float) -> Iterator[str]:
    """After a space or a hyphen, and within a word only if that is wider than a line."""
    edges = _measure(face, letters).edges
    start = last_break = 0
    for index, letter in enumerate(letters):
        while letter != " " and index > start and edges[index + 1] - edges[start] > width:
            end = last_break if last_break > start else index
            yield letters[start:end].rstrip(" ")
            start = end
        if letter in " -":
            last_break = index + 1
    yield letters[start:].rstrip(" ")
