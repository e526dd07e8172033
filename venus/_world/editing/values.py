"""YAML values that remember where they were written. An edit makes new ones, which share what it leaves alone."""

from __future__ import annotations

import math
import re
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from venus._base import scalars

_BARE = re.compile(r"[^\W\d][\w./-]*( [\w./-]+)*")


@dataclass(frozen=True, eq=False, slots=True)
class Word:
    text: str
    plain: bool
    span: Span | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Row:
    items: tuple[Value, ...] = ()
    span: Span | None = None
    block: bool = False
    """Whether it is best written over several lines."""


@dataclass(frozen=True, eq=False, slots=True)
class Table:
    pairs: dict[str, tuple[Word, Value]] = field(default_factory=dict)
    """With merge keys applied."""
    span: Span | None = None
    block: bool = False

    def get(self, word: str) -> Value | None:
        """In any letter case, as a scene's keys are read. A null counts as left out."""
        found = self.pairs.get(self._spelling(word))
        return None if found is None or is_null(found[1]) else found[1]

    def rows(self, word: str) -> tuple[Value, ...]:
        found = self.get(word)
        return found.items if isinstance(found, Row) else ()

    def put(self, word: str, value: Value | None) -> Table:
        """None takes the key out."""
        pairs, key = dict(self.pairs), self._spelling(word)
        if value is None:
            pairs.pop(key, None)
        else:
            pairs[key] = (pairs[key][0] if key in pairs else Word(key, True)), value
        return replace(self, pairs=pairs)

    def put_rows(self, word: str, items: list[Value], block: bool = True, keep_empty: bool = False) -> Table:
        old = self.get(word)
        if tuple(items) == self.rows(word):
            return self
        row = Row(tuple(items), old.span if old else None, block)
        return self.put(word, row if items or keep_empty else None)

    def _spelling(self, word: str) -> str:
        return next((key for key in self.pairs if key.lower() == word), word)


Value = Word | Row | Table


class Member(NamedTuple):
    """A pair or an item. In block style it runs from its key or dash to the end of its last line."""

    start: int
    end: int
    key: Word | None
    span: Span


@dataclass(eq=False, slots=True)
class Span:
    start: int
    end: int
    value: Value = field(init=False)
    anchor: str | None = None
    alias: str | None = None
    style: str = ""
    """A scalar's quote or block indicator."""
    block: bool = False
    members: list[Member] = field(default_factory=list)
    linked: bool = False
    """Whether it or a part of it may need new text for the same value, as an anchor or an alias may."""
    item: Member | None = None
    """If it is in a block list."""


def copied(value: Table, apart: bool) -> Table:
    """For a second entry. It takes the text of the first, but for anchors, to which later aliases would then lead.

    One that is `apart` stands beside the first, and so must not pass for it.
    """
    loose = _unlinked(value)
    assert isinstance(loose, Table)
    return replace(loose, span=copy(loose.span)) if apart else loose


def _unlinked(value: Value) -> Value:
    if value.span and not value.span.linked:
        return value
    if isinstance(value, Word):
        return replace(value, span=None)
    if isinstance(value, Row):
        return Row(tuple(map(_unlinked, value.items)), None, value.block)
    return Table({name: (key, _unlinked(item)) for name, (key, item) in value.pairs.items()}, None, value.block)


def is_null(value: Value) -> bool:
    return isinstance(value, Word) and meaning(value) is None


def meaning(word: Word) -> Any:
    return scalars.resolve(word.text) if word.plain else word.text


def equal(a: Value, b: Value) -> bool:
    if a is b:
        return True
    if isinstance(a, Word):
        return isinstance(b, Word) and (a.text, a.plain) == (b.text, b.plain)
    if isinstance(a, Row):
        return isinstance(b, Row) and len(a.items) == len(b.items) and all(map(equal, a.items, b.items))
    if not isinstance(b, Table) or a.pairs.keys() != b.pairs.keys():
        return False
    return all(equal(value, b.pairs[key][1]) for key, (_, value) in a.pairs.items())


def same(a: Any, b: Any) -> bool:
    """For plain data. Unlike `==`, true is not 1, NaN is itself, and a key that JSON made text is still that key."""
    if isinstance(a, dict) and isinstance(b, dict):
        other = {str(key): value for key, value in b.items()}
        return len(a) == len(b) and all(str(key) in other and same(a[key], other[str(key)]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return isinstance(a, bool) == isinstance(b, bool) and bool(a == b or (a != a and b != b))


def spell(data: bool | float | None) -> str:
    """The shortest text that reads back as exactly this."""
    if data is None or isinstance(data, bool):
        return "null" if data is None else str(data).lower()
    if isinstance(data, float) and not math.isfinite(data):
        return str(data).replace("inf", ".inf").replace("nan", ".nan")
    if isinstance(data, int) or (data.is_integer() and abs(data) < 1e15):
        return str(int(data))
    # YAML 1.1 readers want a point before an exponent.
    return repr(data) if "." in repr(data) else repr(data).replace("e", ".0e")


def word_for(data: Any, old: Value | None = None) -> Word:
    if isinstance(old, Word) and same(meaning(old), data):
        return old
    if not isinstance(data, str):
        return Word(spell(data), True)
    bare = _BARE.fullmatch(data) and scalars.resolve(data) == data and data.lower() not in scalars.SWITCHES
    return Word(data, bool(bare) and (not isinstance(old, Word) or old.plain))


def revised(old: Value | None, data: Any) -> Value:
    """`data` as a value that keeps as much of `old` as still holds."""
    if isinstance(data, list):
        spare = list(old.items) if isinstance(old, Row) else []
        items = []
        for index, item in enumerate(data):
            # Drop those that are gone, so that the others keep their lines.
            while len(spare) > len(data) - index and not equal(revised(spare[0], item), spare[0]):
                del spare[0]
            items.append(revised(spare.pop(0) if spare else None, item))
        return Row(tuple(items), old.span if old else None)
    if isinstance(data, dict):
        before = old.pairs if isinstance(old, Table) else {}
        pairs = {}
        for name, item in data.items():
            key = word_for(name)
            key, value = before.get(key.text, (key, None))
            pairs[key.text] = key, revised(value, item)
        return Table(pairs, old.span if old else None)
    return word_for(data, old)
