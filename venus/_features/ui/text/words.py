"""The advances of ASCII in the built-in font, word by word. Most new text is made of words that have been seen."""

import re
from functools import lru_cache
from itertools import chain, repeat

import uharfbuzz as hb

# The font kerns a space with the letter after it, and looks no further.
_WORD = re.compile("(?=([^ ]* .?|.+))[^ ]* ?")
_LONG_WORD = re.compile("(?:^| )[^ ]{33}")


def suits(text: str) -> bool:
    return text.isascii() and " " in text and not _LONG_WORD.search(text)


def advances(text: str, font: hb.Font) -> list[int]:
    """For each letter, as shaping all of the text gives."""
    return list(chain.from_iterable(map(_of_word, _WORD.findall(text), repeat(font))))


@lru_cache(8192)
def _of_word(word: str, font: hb.Font) -> list[int]:
    """Up to its space."""
    buffer, found = hb.Buffer(), [0] * len(word)
    buffer.add_str(word)
    buffer.direction, buffer.script, buffer.language = "ltr", "Latn", "und"
    hb.shape(font, buffer)
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        found[info.cluster] += position.x_advance
    return found[: word.find(" ") + 1 or None]
