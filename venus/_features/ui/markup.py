"""The tags of a rich text. One that is wrong is shown as it was typed."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from venus._base.scalars import HEX_COLOR
from venus._base.wording import quote

# A bracket before anything else, as in "[3]", is no attempt at a tag.
_TAG = re.compile(r"\[(/?)([A-Za-z][^\[\]]*)\]|\[/?color\b")
_BRACKETS = {"[lb]": "[", "[rb]": "]"}
_ADVICE = "the tags are [b], [i] and [color=#rrggbb], and [lb] shows a bracket"


class Span(NamedTuple):
    """It lasts until the next one starts."""

    start: int
    bold: bool = False
    italic: bool = False
    color: str | None = None


class Markup(NamedTuple):
    text: str
    """What is shown."""
    spans: tuple[Span, ...] = (Span(0),)
    mistake: str | None = None
    """The first."""


def parse(source: str) -> Markup:
    tags = list(_TAG.finditer(source))
    if not tags:
        return Markup(source)
    wrong = _mistakes(tags)
    pieces, spans, length, taken = [], [Span(0)], 0, 0
    opened: dict[str, list[str]] = {"b": [], "i": [], "color": []}
    for tag in tags:
        if tag.start() in wrong:
            continue
        pieces.append(source[taken : tag.start()] + _BRACKETS.get(tag[0], ""))
        length, taken = length + len(pieces[-1]), tag.end()
        if tag[0] in _BRACKETS:
            continue
        name, _, value = tag[2].partition("=")
        if tag[1]:
            opened[name].pop()
        else:
            opened[name].append(value)
        if spans[-1].start == length:
            spans.pop()
        spans.append(Span(length, bool(opened["b"]), bool(opened["i"]), next(reversed(opened["color"]), None)))
    mistake = f"bad markup at character {min(wrong) + 1} of the text: {wrong[min(wrong)]}" if wrong else None
    return Markup("".join(pieces) + source[taken:], tuple(spans), mistake)


def lint(values: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Of the fields that a file gives a text."""
    if values.get("rich") and values.get("text") and (mistake := parse(values["text"]).mistake):
        yield "text", mistake


def _mistakes(tags: list[re.Match[str]]) -> dict[int, str]:
    """By where each starts."""
    wrong = {}
    opened: dict[str, list[re.Match[str]]] = {"b": [], "i": [], "color": []}
    for tag in tags:
        name, _, value = (tag[2] or "").partition("=")
        if tag[0] in _BRACKETS:
            continue
        if not name:
            wrong[tag.start()] = f"{quote(tag[0])} lacks its closing bracket"
        elif tag[1] and tag[2] in opened:
            if opened[name]:
                opened[name].pop()
            else:
                wrong[tag.start()] = f"{tag[0]} closes nothing"
        elif tag[0] in ("[b]", "[i]") or (not tag[1] and name == "color" and HEX_COLOR.fullmatch(value)):
            opened[name].append(tag)
        else:
            wrong[tag.start()] = f"{quote(tag[0])} is no tag; {_ADVICE}"
    for name, unclosed in opened.items():
        wrong.update({tag.start(): f"{tag[0]} has no [/{name}]" for tag in unclosed})
    return wrong
