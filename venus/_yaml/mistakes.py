"""Turns the parser's complaints into messages that say what to write instead."""

import re

from yaml import MarkedYAMLError

from venus._base.document import UNSPACED_KEY, Document, Scalar, unquoted_color
from venus._base.errors import SceneError
from venus._base.scalars import HEX_COLOR
from venus._base.wording import quote
from venus._yaml.events import STRAY_COLON

_UNSPACED_COLON = (
    "a colon inside { } or [ ] needs a space after it, as in {x: 1}; if it is part of a name, quote the name"
)
SEVERAL_DOCUMENTS = "the file holds several YAML documents; keep one"
_NOT_A_SPACE = "this is a no-break space (U+00A0); type a plain space"
_BARE_COLOR = re.compile(rf"""(?:[^#]|["']#)*?(?:: +|[\[,] *)({HEX_COLOR.pattern})""")
_HARD_SPACE = re.compile(r" *-? *(?:\w+:)?\xa0")
_BARE_RANGE = re.compile(r">=? *v?\d[^#}\]]*|\*(?=\s*(?:[,}\]#]|$))")
# By what the parser says of them.
_SIGNS_AT_THE_START = {
    "found character that cannot start any token": "@`%|>",
    "mapping keys are not allowed in this context": "?",
}
_LINES_BACK = 10


def malformed(document: Document, error: MarkedYAMLError) -> SceneError:
    mark, began = error.problem_mark, error.context_mark
    message, start = error.problem, began or mark
    behind = document.text_at(mark.line, max(mark.column - 1, 0), min(mark.column, 1))
    ahead, opening = document.text_at(mark.line, mark.column), document.text_at(start.line, start.column)
    ended = any(line.startswith("...") for line in document.lines[: mark.line])
    for line in range(max(0, start.line - 1), mark.line + 1):
        if hard := _HARD_SPACE.match(document.text_at(line, 0, 1000)):
            return document.fatal(line, hard.end() - 1, _NOT_A_SPACE)
    # A comment takes the rest of its line, closing bracket and all, so the parser fails further down.
    for line in range(max(0, start.line - _LINES_BACK), mark.line) if "flow" in (error.context or "") else ():
        if color := _BARE_COLOR.match(document.text_at(line, 0, 1000)):
            return document.fatal(line, color.start(1), unquoted_color(color[1]))
    if ahead.startswith("\t"):
        message = "a tab is used as indentation; YAML takes spaces only"
    elif ahead.startswith("```"):
        message = "``` is Markdown, not YAML; remove this line"
    elif bare := _BARE_RANGE.match(opening):
        mark, message = start, f"YAML cannot read this without quotes; write {quote(bare[0].strip(' ,'))}"
    elif message == "did not find expected <document start>" and ended:
        message = SEVERAL_DOCUMENTS
    elif message == "could not find expected ':'" and UNSPACED_KEY.match(opening):
        mark, message = began, "a colon needs a space after it, as in x: 1"
    elif message == "found unexpected ':'":
        message = _UNSPACED_COLON
    elif message == "found invalid Unicode character escape code":
        message = "this escape is half of a character, or none at all; type the character itself"
    elif message == "found unknown escape character":
        message = "a backslash in double quotes starts an escape; write / or use single quotes"
    elif message == "did not find expected alphabetic or numeric character":
        mark, message = start, f"text cannot start with a bare {opening[:1]}; if it is part of a name, quote the name"
    elif message.startswith("mapping values are not allowed"):
        message = "this colon is unexpected; check the indentation, or quote text that holds a colon"
    elif advice := _needs_quotes(message, "flow" in (error.context or ""), behind, ahead):
        message = advice
    elif began is not None and began.line != mark.line:
        message += f" ({error.context} that begins on line {began.line + 1})"
    return document.fatal(mark.line, mark.column, message)


def unspaced(document: Document, key: Scalar) -> SceneError:
    """For a key such as `x:1`, which is valid, but was meant as a pair."""
    colon = key.text.index(":")
    if key.text.startswith("\xa0", colon + 1):
        return document.fatal(key.line, key.column + colon + 1, _NOT_A_SPACE)
    return document.fatal(key.line, key.column + colon, _UNSPACED_COLON)


def _needs_quotes(problem: str, in_flow: bool, behind: str, ahead: str) -> str | None:
    """For a sign that the parser took for syntax, where it was probably meant as text."""
    sign = ahead[:1]
    if in_flow and (sign == "?" or (sign in ("[", "{") and behind.isalnum())):
        return f"text inside {{ }} or [ ] cannot hold a bare {sign}; if it is part of a name, quote the name"
    if in_flow and sign == ":":
        return STRAY_COLON
    if sign and sign in _SIGNS_AT_THE_START.get(problem, ""):
        return f"text cannot start with a bare {sign}; if it is part of a name, quote the name"
    return None
