"""Turns a file's text into text that means another value, changing only the spans that differ.

A YAML library's own dump would respace braces, refold long lines and unify indents all over the file.
"""

import re
import sys
from bisect import bisect_left

from venus._world.editing import spelling
from venus._world.editing.spans import MERGE, Text, merged_pairs
from venus._world.editing.values import Member, Row, Span, Table, Value, Word, equal, is_null

_Piece = tuple[int | None, str]
"""The index of an old member, or None for a new one, and its text. That is empty if it is gone."""
# An object's plain keys read best above these.
_LAST_KEYS = ("components", "children")
_MOST_FRAMES = 4000
_INDENT = re.compile(r"(?<=[\r\n])( *)(?=[^\r\n])")


def splice(source: Text, root: Table) -> bytes:
    if equal(source.root.value, root):
        return source.encode(source.text)
    # The deepest file that loads takes more frames than Python allows.
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _MOST_FRAMES)
    try:
        return source.encode(_Splicer(source).file(root) + source.newline * source.unended)
    finally:
        sys.setrecursionlimit(limit)


class _Splicer:
    """It writes in file order, so it knows what each anchor has come to mean. An alias stays only while that fits."""

    def __init__(self, source: Text) -> None:
        self._source, self._text, self._newline = source, source.text, source.newline
        self._anchors: dict[str, Value] = {}

    def file(self, root: Table) -> str:
        span, text = self._source.root, self._text
        if not is_null(span.value):
            return text[: span.start] + self._value(span, root) + text[span.end :]
        if not root.pairs:
            return text
        head = text[: span.start]
        head += self._newline * (head[-1:] not in ("", "\n", "\r"))
        return head + self._block(root, 0) + self._newline + text[span.end :]

    def _value(self, span: Span, want: Value) -> str:
        if want is span.value and not span.linked:
            return self._text[span.start : span.end]
        if span.alias:
            return self._alias(span.alias, want)
        if span.members and _is_like(span.value, want):
            text = self._block_members(span, want) if span.block else self._flow_members(span, want)
        elif equal(span.value, want):
            text = self._text[span.start : span.end]
            if span.style in ("|", ">") and span.end == len(self._text):  # It is about to get a line end.
                text = re.sub(r"([|>])[-+]?(\d?)[-+]?", r"\1-\2", text, count=1)
        else:
            text = self._replacement(span, want)
        if span.anchor:
            self._anchors[span.anchor] = want
        return text

    def _replacement(self, span: Span, want: Value) -> str:
        if isinstance(want, Word) and span.style == "|" and not want.plain:
            block = spelling.literal(want, self._text[span.start : span.end], self._newline)
            if block:
                return block
        text = spelling.scalar(want, span.style) if isinstance(want, Word) else self._flow(want)
        gap = " " * (span.start == span.end and self._text[span.start - 1] != " ")
        return f"&{span.anchor} {text}" if span.anchor else gap + text

    def _alias(self, name: str, want: Value) -> str:
        held = self._anchors.get(name)
        if held and equal(held, want):
            return f"*{name}"
        if isinstance(held, Table) and isinstance(want, Table) and held.pairs.keys() <= want.pairs.keys():
            own = [pair for key, pair in want.pairs.items() if not _gives(held.pairs, key, pair[1])]
            if len(own) < len(want.pairs):
                pairs = [f"{MERGE}: *{name}", *(self._pair(key, value, None) for key, value in own)]
                return spelling.braces(pairs, self._source.padding)
        return self._flow(want)

    def _block_members(self, span: Span, want: Value) -> str:
        members = span.members
        column = self._source.column(members[0].start)
        parts = []
        for index, text in self._pieces(span, want, column):
            gap = self._gap(span, index) if index else self._newline + " " * column
            if index == 0 and len(members) > 1:  # If it is no longer the first, it is set off as the second was.
                space = self._gap(span, 1)
                gap = self._newline * (space.removesuffix(space.lstrip()).count(self._newline) - 1) + gap
            parts.append(gap + text if text else gap.rstrip())
        return self._text[span.start : members[0].start] + "".join(parts).lstrip()

    def _flow_members(self, span: Span, want: Value) -> str:
        members = span.members
        usual = self._gap(span, 1) if len(members) > 1 and "#" not in self._gap(span, 1) else ", "
        body, started = "", False
        for index, text in self._pieces(span, want, None):
            gap = self._gap(span, index) if index else usual
            if text and started:
                body += gap
            elif "#" in gap:
                before, _, comment = gap.partition("#")
                body += f"{before.replace(',', '') or ' '}#{comment}"
            body += text
            started |= bool(text)
        head, tail = self._text[span.start : members[0].start], self._text[members[-1].end : span.end]
        # In `[a: 1]` a map has no braces, and can have just the one pair.
        bracketed = tail.endswith(("]", "}"))
        return head + body + tail if bracketed or equal(span.value, want) else "{" + body + "}" + tail

    def _gap(self, span: Span, index: int) -> str:
        return self._text[span.members[index - 1].end : span.members[index].start]

    def _pieces(self, span: Span, want: Value, column: int | None) -> list[_Piece]:
        """`column` is None in flow style."""
        if isinstance(want, Table):
            return self._pairs(span, want, column)
        assert isinstance(want, Row)
        members, places = span.members, {member.span: index for index, member in enumerate(span.members)}
        pieces: list[_Piece] = []
        following = 0
        owned = {item.span for item in want.items}
        inline = not members[-1].span.block
        indexes = [places.get(item.span, -1) if item.span else -1 for item in want.items]
        staying = _longest_rise(indexes)
        # In a block list, an item that has moved takes along the comments above it.
        moved = set() if column is None else set(indexes) - staying - {-1}
        taken = set(moved)
        for item, index in zip(want.items, indexes, strict=True):
            if index in moved:
                moved.remove(index)
                pieces.append((index, self._member(members[index], item)))
                continue
            index = index if index in staying else -1
            # A new scalar takes the place, and the comment, of one that has gone.
            if isinstance(item, Word) and index < 0 and following < len(members):
                index = -1 if members[following].span in owned else following
            if index >= following:
                pieces += [(gone, "") for gone in range(following, index) if gone not in taken]
                pieces.append((index, self._member(members[index], item)))
                following = index + 1
            else:
                pieces.append((None, self._flow(item) if column is None else self._item(item, column, inline)))
        return pieces + [(gone, "") for gone in range(following, len(members)) if gone not in taken]

    def _pairs(self, span: Span, want: Table, column: int | None) -> list[_Piece]:
        pieces: list[_Piece] = []
        due, merged = dict(want.pairs), {}
        middle = len(span.members)
        for index, member in enumerate(span.members):
            key, value, text = member.key, member.span.value, ""
            assert key
            if key.text == MERGE and key.plain:
                source = self._anchors.get(member.span.alias) if member.span.alias else value
                if source and merged_pairs(source).keys() <= want.pairs.keys():
                    merged, text = merged_pairs(source), self._member(member, source)
            elif key.text in due:
                text = self._old_pair(member, due.pop(key.text)[1], column)
            if index and key.text.lower() in _LAST_KEYS:
                middle = min(middle, index)
            if key.span and key.span.anchor and text:
                self._anchors[key.span.anchor] = key
            pieces.append((index, text))
        for name, (key, value) in due.items():
            if not _gives(merged, name, value):
                pieces.insert(len(pieces) if name == "children" else middle, (None, self._pair(key, value, column)))
                middle += 1
        return pieces

    def _member(self, member: Member, want: Value) -> str:
        span = member.span
        return self._text[member.start : span.start] + self._value(span, want) + self._text[span.end : member.end]

    def _old_pair(self, member: Member, want: Value, column: int | None) -> str:
        span, text = member.span, self._text
        assert member.key and member.key.span
        colon = self._source.next_token(member.key.span.end)
        if text[colon : colon + 1] != ":" and not equal(span.value, want):
            return self._pair(member.key, want, column)
        grows = not span.members and not span.alias and _is_block(want) and not equal(span.value, want)
        shrinks = span.block and not _is_like(span.value, want)
        if column is None or not (grows or shrinks):
            return self._member(member, want)
        # Between one line and several. The comments stay.
        if grows:
            return text[member.start : colon + 1] + text[span.end : member.end] + self._nested(want, column)
        notes = text[colon + 1 : span.members[0].start].rstrip()
        notes = notes[len(notes.partition("#")[0].rstrip()) :]
        return f"{text[member.start : colon + 1]} {self._flow(want)}{notes}"

    def _pair(self, key: Word, value: Value, column: int | None) -> str:
        text = self._nested(value, column) if column is not None and _is_block(value) else " " + self._flow(value)
        return f"{spelling.scalar(key)}:{text}"

    def _nested(self, value: Value, column: int) -> str:
        column += self._source.steps.get(type(value), 2)
        return self._newline + " " * column + self._block(value, column)

    def _block(self, value: Value, column: int) -> str:
        if isinstance(value, Table):
            lines = [self._pair(key, item, column) for key, item in value.pairs.values()]
        else:
            assert isinstance(value, Row)
            lines = [self._item(item, column, False) for item in value.items]
        return (self._newline + " " * column).join(lines)

    def _item(self, value: Value, column: int, inline: bool) -> str:
        """`inline` says that its neighbours are on one line each."""
        if value.span and (member := value.span.item):  # It has moved, and takes its text along.
            shift = column - self._source.column(member.start)
            return _INDENT.sub(lambda found: " " * max(len(found[1]) + shift, 0), self._member(member, value))
        inline &= not (isinstance(value, Table) and value.get("children"))
        return "- " + (self._block(value, column + 2) if _is_block(value) and not inline else self._flow(value))

    def _flow(self, value: Value) -> str:
        return spelling.flow(value, self._source.padding)


def _longest_rise(indexes: list[int]) -> set[int]:
    """The most of them that are in order, leaving out -1: the items that need not move."""
    ends: list[int] = []
    before: dict[int, int] = {}
    for index in dict.fromkeys(indexes):
        if index >= 0:
            at = bisect_left(ends, index)
            ends[at : at + 1], before[index] = [index], ends[at - 1] if at else -1
    found, last = set(), ends[-1] if ends else -1
    while last >= 0:
        found.add(last)
        last = before[last]
    return found


def _is_filled(value: Value) -> bool:
    return bool(value.pairs if isinstance(value, Table) else isinstance(value, Row) and value.items)


def _is_block(value: Value) -> bool:
    return not isinstance(value, Word) and value.block and _is_filled(value)


def _is_like(old: Value, new: Value) -> bool:
    """Whether the one collection can become the other member by member."""
    return type(old) is type(new) and _is_filled(new)


def _gives(pairs: dict[str, tuple[Word, Value]], key: str, value: Value) -> bool:
    return key in pairs and equal(pairs[key][1], value)
