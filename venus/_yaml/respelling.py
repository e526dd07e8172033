"""Respells the few things that YAML 1.2 allows and libyaml, a parser of YAML 1.1, refuses or misreads.

One character takes the place of one, so every position in the result is also that in the file.
"""

import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from heapq import merge
from itertools import chain
from typing import Any

import yaml
from yaml.cyaml import CParser

_BLANKS = " \t\r\n"
# These start with a fixed character and look back from it, which `re` does many times faster than the reverse.
# One that starts a word, or follows a colon.
_QUESTION_MARK = re.compile(r"\?(?:(?<=:.)|(?<![^ \t\r\n\[{,].)(?=[^ \t\r\n]))")
# One that starts a word, or ends a key before , ] or }.
_COLON = re.compile(r":(?=[^ \t\r\n\[{])(?:(?=[,\]}])|(?<![^ \t\r\n\[{,].)|(?<=[ \t\r\n\"'\]}]:.))")
# After such a key, a colon needs no space.
_CLOSED_KEY = re.compile(r"""(?:["'\]}]|\*[\w-]+)\Z""")
# JSON writes a character past U+FFFF as two escapes. Backslashes before them must be escaped themselves.
_HALVES = re.compile(r"\\(?<!\\.)(?:\\\\)*+u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
# Ordinary characters since YAML 1.2.
_OLD_LINE_ENDS = "\x85\u2028\u2029"
_LONG_ESCAPE = re.compile(r"\\U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})")

# On a line that is blank or a comment, or after the dash of an item.
_SPARE_TABS = re.compile(r"(?<![^\r\n]) *+((?:[-?:](?=[ \t]) *+)++)?(?P<tabs>\t[ \t]*+)(?(1)|(?![^#\r\n]))")
_NAME_PART = r"""(?:[^ \t\r\n,\[\]{}"'\\:]|:(?=\w))"""
_ODD_ANCHOR, _ODD_ALIAS = (
    re.compile(rf"\{sign}(?<![^ \t\r\n\[{{,:].)[-\w]*+{_NAME_PART}++", re.ASCII) for sign in "&*"
)
_BLOCKS = (yaml.BlockMappingStartToken, yaml.BlockSequenceStartToken)
_OPENING = (*_BLOCKS, yaml.FlowMappingStartToken, yaml.FlowSequenceStartToken)
_CLOSING = (yaml.FlowMappingEndToken, yaml.FlowSequenceEndToken, yaml.BlockEndToken)
# Past what any file may have. The scanner's time grows with the square of the depth.
_DEEPEST = 300
# Some seconds' work, all of it before any other limit is checked.
_MOST_EDITS = 2_000_000

_Edit = tuple[int, str]
"""Where to write over the text, and with what."""


def hide_signs(text: str) -> tuple[str, dict[str, str]]:
    """Gives each sign that libyaml would wrongly act on a stand-in, which it takes for a letter.

    That is harmless in a comment or in quotes, so it needs no parsing. Also returns the stand-in of each sign.
    """
    places = _signs(text)
    if (first := next(places, None)) is None:
        return text, {}
    signs = "?:\\" + _OLD_LINE_ENDS
    taken = set(text) | {chr(int(found[1], 16)) for found in _LONG_ESCAPE.finditer(text)}
    unused = (each for each in map(chr, range(sys.maxunicode, 0xFFFF, -1)) if each not in taken)
    stand_ins = dict(zip(signs, unused, strict=False))
    if len(stand_ins) < len(signs):
        raise _excessive("the file has too many different characters")
    return _edited(text, ((at, stand_ins[text[at]]) for at in chain([first], places))), stand_ins


def simplify(text: str) -> str:
    """Makes spaces of tabs that indent nothing, and plain words of anchors' names, even inside scalars."""
    return _edited(text, _simplifications(text)) if any(_simplifications(text)) else text


def spare_scalars(text: str, simplified: bytes) -> tuple[str, list[slice]]:
    """As `simplify`, but sparing scalars, and tabs that indent a list or a map. Scanning `simplified` finds those.

    Also returns where the names of anchors and aliases lie, from the first to the last that may have changed.
    """
    tokens, names = _tokens(simplified), []

    def outside_scalars() -> Iterator[_Edit]:
        token = next(tokens, None)
        for at, new in _simplifications(text):
            indents = False
            # Past what ends before the edit, and past the name that it rewrites.
            while token and token.end_mark.index <= at + len(new) * (type(token) is not yaml.ScalarToken):
                if type(token) in (yaml.AnchorToken, yaml.AliasToken):
                    names.append(slice(token.start_mark.index + 1, token.end_mark.index))
                indents |= type(token) in _BLOCKS and token.start_mark.index > at
                token = next(tokens, None)
            in_scalar = token and type(token) is yaml.ScalarToken and token.start_mark.index <= at
            if not (in_scalar or indents):
                yield at, new

    return _edited(text, outside_scalars()), names


def _signs(text: str) -> Iterator[int]:
    for found in _QUESTION_MARK.finditer(text):
        yield found.start()
    for found in _COLON.finditer(text):
        end = found.start()
        while end and text[end - 1] in _BLANKS:
            end -= 1
        if not _CLOSED_KEY.search(text, max(end - 40, 0), end):
            yield found.start()
    for found in _HALVES.finditer(text):
        yield from (found.end() - 12, found.end() - 6)
    for sign in _OLD_LINE_ENDS:
        yield from (found.start() for found in re.finditer(sign, text))


def _simplifications(text: str) -> Iterator[_Edit]:
    tabs = _SPARE_TABS.finditer(text) if "\t" in text else ()
    names = (_ODD_ANCHOR, _ODD_ALIAS) if _ODD_ANCHOR.search(text) else ()
    return merge(
        ((found.start("tabs"), " " * len(found["tabs"])) for found in tabs),
        *(((found.start() + 1, "_" * (len(found[0]) - 1)) for found in odd.finditer(text)) for odd in names),
    )


def _tokens(data: bytes) -> Iterator[Any]:
    """Up to the first mistake, which the parser then meets too."""
    depth = 0
    with suppress(yaml.YAMLError, UnicodeDecodeError):
        for token in iter(CParser(data).get_token, None):
            depth += (type(token) in _OPENING) - (type(token) in _CLOSING)
            if depth > _DEEPEST:
                return
            yield token


def _edited(text: str, edits: Iterable[_Edit]) -> str:
    buffer = io.StringIO(text, newline="")
    for count, (at, new) in enumerate(edits):
        if count == _MOST_EDITS:
            raise _excessive(f"the file is over the limit of {_MOST_EDITS:,} spare tabs and unusual signs")
        buffer.seek(at)
        buffer.write(new)
    return buffer.getvalue()


def _excessive(message: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(None, None, message, yaml.Mark("", 0, 0, 0, None, 0))
