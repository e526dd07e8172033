"""Where ICU lets a text be split. Each list holds indices in the `str`, from 0 to its length."""

import re

from icu4py.breakers import BaseBreaker, CharacterBreaker, LineBreaker, WordBreaker
from icu4py.locale import Locale

_SURROGATE = re.compile("[\ud800-\udfff]")
# Never the player's, so that every machine has the same rectangles.
_LOCALE = Locale("en")


def graphemes(text: str) -> list[int]:
    if text.isascii() and "\r" not in text:
        return list(range(len(text) + 1))
    return _boundaries(CharacterBreaker, text)


def words(text: str) -> list[int]:
    return _boundaries(WordBreaker, text)


def line_breaks(text: str) -> list[int]:
    return _boundaries(LineBreaker, text)


def _boundaries(breaker: type[BaseBreaker], text: str) -> list[int]:
    is_ascii = text.isascii()
    found = [0, *[end for _, end in breaker(text if is_ascii else _SURROGATE.sub("\ufffd", text), _LOCALE).segments()]]
    if is_ascii or found[-1] == len(text):
        return found
    # ICU counts in UTF-16.
    owners = [index for index, each in enumerate(text) for _ in range(1 + (each > "\uffff"))] + [len(text)]
    return [owners[each] for each in found]
