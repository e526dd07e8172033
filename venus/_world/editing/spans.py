"""Where each value lies in the text of a valid file, from the marks of the parser's events."""

import re
from bisect import bisect_right
from dataclasses import replace
from typing import Any

from yaml import AliasEvent, CollectionEndEvent, MappingStartEvent, ScalarEvent, StreamEndEvent

from venus._base.document import BYTE_ORDER_MARK, LINE_END, decode
from venus._world.editing.values import Member, Row, Span, Table, Value, Word
from venus._yaml.events import Events

MERGE = "<<"
_BLANK = re.compile(r"(?:[ \t\r\n]|#[^\r\n]*)*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_HASH_OR_LINE_END = re.compile(r"[#\r\n]")


class Text:
    """A file's text, its root and its habits."""

    def __init__(self, data: bytes) -> None:
        marked, self._encoding = decode(data)
        text = self.text = marked.lstrip(BYTE_ORDER_MARK)
        self._mark = marked[: len(marked) - len(text)]
        self.newline = found[0] if (found := LINE_END.search(text)) else "\n"
        self.padding = " " * (text.count("{ ") * 2 > text.count("{"))
        self.steps: dict[type, int] = {}
        """How far a list and a map are indented under their key."""
        self.unended = False
        """Whether it has a block of text, and no final line end. One in a new place would change such a block."""
        self._texts: list[tuple[int, int]] = []
        """The scalars that hold a `#` or a line end. No comment starts inside one."""
        self._anchors: dict[str, Value] = {}
        self._next = iter(Events(text)).__next__
        self._next()
        if type(self._next()) is StreamEndEvent:
            self.root = Span(len(text), len(text))
            self.root.value = Word("", True, self.root)
        else:
            self.root = self._read(self._next())
        del self._next, self._anchors

    def encode(self, text: str) -> bytes:
        return (self._mark + text).encode(self._encoding)

    def decode(self, data: bytes) -> str:
        return data.decode(self._encoding)[len(self._mark) :]

    def comments(self) -> dict[int, str]:
        """By where each starts, in order."""
        found, at = {}, 0
        while (at := self.text.find("#", at)) >= 0:
            if scalar := self._text_around(at):
                at = scalar[1]
            else:
                found[at] = self.text[at : self.line_end(at)]
                at += len(found[at])
        return found

    def opening_line(self, at: int) -> int:
        """The start of the nearest line, from there up, that does not go on with a scalar."""
        while scalar := self._text_around(self.line_start(at) - 1):
            at = scalar[0]
        return self.line_start(at)

    def takes_a_comment(self, line: int) -> bool:
        """Whether one can be added to the line that starts there."""
        end = self.line_end(line)
        hashes = (at for at in range(line, end) if self.text[at] == "#")
        return all(map(self._text_around, hashes)) and not self._text_around(end)

    def line_start(self, at: int) -> int:
        return at - self.column(at)

    def line_end(self, at: int) -> int:
        return _end_of(_REST_OF_LINE, self.text, at)

    def next_token(self, at: int) -> int:
        return _end_of(_BLANK, self.text, at)

    def column(self, at: int) -> int:
        return at - self.text.rfind(self.newline[-1], 0, at) - 1

    def _text_around(self, at: int) -> tuple[int, int] | None:
        index = bisect_right(self._texts, at, key=lambda scalar: scalar[0]) - 1
        return self._texts[index] if index >= 0 and at < self._texts[index][1] else None

    def _read(self, event: Any) -> Span:
        span = Span(event.start_mark.index, event.end_mark.index, linked=event.anchor is not None)
        if type(event) is AliasEvent:
            span.alias, span.value = event.anchor, replace(self._anchors[event.anchor], span=span)
            return span
        if type(event) is ScalarEvent:
            span.style, start = event.style or "", span.start
            if span.style in ("|", ">"):
                span.end = self.line_end(span.start + len(self.text[span.start : span.end].rstrip(" \t\r\n")))
                self.unended = not self.text.endswith(("\n", "\r"))
                span.linked |= self.unended and span.end == len(self.text)
                start = self.line_end(start)  # Its first line may have a comment.
            if _HASH_OR_LINE_END.search(self.text, start, span.end):
                self._texts.append((start, span.end))
            plain = not event.style if event.tag is None else event.tag.endswith(("int", "float", "bool", "null"))
            span.value = Word(event.value, plain, span)
        else:
            self._collection(span, event)
        if event.anchor is not None:
            span.anchor, self._anchors[event.anchor] = event.anchor, span.value
        return span

    def _collection(self, span: Span, opening: Any) -> None:
        is_map, span.block = type(opening) is MappingStartEvent, not opening.flow_style
        # The mark of a list that is not indented lies after its first dash.
        at = span.end - (span.block and not is_map and self.text[span.end] != "-")
        while not isinstance(event := self._next(), CollectionEndEvent):
            first = self._read(event)
            child = self._read(self._next()) if is_map else first
            key = first.value if is_map and isinstance(first.value, Word) else None
            if span.block:
                member = Member(self.next_token(at), self.line_end(child.end), key, child)
                if not is_map:
                    child.item = member
                elif child.block and type(child.value) not in self.steps:
                    self.steps[type(child.value)] = self.column(child.members[0].start) - self.column(member.start)
            else:
                member = Member(first.start, child.end, key, child)
            span.members.append(member)
            span.linked |= first.linked or child.linked
            at = member.end
        span.end = at if span.block else event.end_mark.index
        if is_map:
            pairs = {each.key.text: (each.key, each.span.value) for each in span.members if each.key}
            if MERGE in pairs and pairs[MERGE][0].plain:
                pairs = merged_pairs(pairs.pop(MERGE)[1]) | pairs
            span.value = Table(pairs, span, span.block)
        else:
            span.value = Row(tuple(each.span.value for each in span.members), span, span.block)


def merged_pairs(sources: Value) -> dict[str, tuple[Word, Value]]:
    """What a merge key brings in."""
    tables = reversed(sources.items) if isinstance(sources, Row) else (sources,)
    return {key: pair for table in tables if isinstance(table, Table) for key, pair in table.pairs.items()}


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at
