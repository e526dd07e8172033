"""Puts back the comments that a splice has dropped with the lines of something that is still there.

That happens when an entry moves into `[ ]`, where it is written on one line, and when a list of entries is emptied.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from venus._world.editing.spans import MERGE, Text
from venus._world.editing.values import Member, Row, Span, Table, Value

_FROM_A_HASH = re.compile(r"#[^\r\n]*")


class _Heir(NamedTuple):
    """A stretch of the old text, and the one that its comments belong in now."""

    start: int
    end: int
    new_start: int
    new_end: int


def keep_comments(old: Text, root: Table, spliced: bytes) -> bytes:
    """`spliced` is `old`, changed to mean `root`."""
    if not Counter(_FROM_A_HASH.findall(old.text)) - Counter(_FROM_A_HASH.findall(old.decode(spliced))):
        return spliced
    new = Text(spliced)
    before, after = old.comments(), new.comments()
    missing = Counter(before.values()) - Counter(after.values())
    if not missing:
        return spliced
    owners = _owners(old, list(before), _heirs(old, root, new))
    places = list(after)
    held: dict[_Heir, Counter[str]] = {}
    lost: dict[int, list[int]] = defaultdict(list)
    for at, comment in before.items():
        if not (missing[comment] and (heir := owners[at])):
            continue
        if heir not in held:
            within = places[bisect_left(places, heir.new_start) : bisect_left(places, heir.new_end)]
            held[heir] = Counter(map(after.__getitem__, within))
        held[heir][comment] -= 1
        if held[heir][comment] < 0:
            missing[comment] -= 1
            lost[new.opening_line(heir.new_start)].append(at)

    parts: list[str] = []
    copied = 0
    for start, group in sorted(lost.items()):
        end = new.line_end(start)
        line = new.text[start:end]
        # One that followed a value does so again, if it is alone and the line has room.
        if len(group) == 1 and old.text[old.line_start(group[0]) : group[0]].strip() and new.takes_a_comment(start):
            line += " " + before[group[0]]
        else:
            indent = line[: len(line) - len(line.lstrip(" "))]
            line = "".join(indent + before[at] + new.newline for at in group) + line
        parts += new.text[copied:start], line
        copied = end
    return new.encode("".join(parts) + new.text[copied:])


def _heirs(old: Text, root: Table, new: Text) -> dict[tuple[int, int], _Heir]:
    """For the whole file, and for each pair and item that is still in it, by where that was."""
    whole = _Heir(0, len(old.text), new.root.start, len(new.text))
    heirs = {whole[:2]: whole}
    members = {member.span: member for member in _members(old.root)}
    pending: list[tuple[Value, Span]] = [(root, new.root)]
    while pending:
        want, span = pending.pop()
        for was, value, now in _counterparts(want, span, members):
            pending.append((value, now.span))
            if was:
                heirs.setdefault((was.start, was.end), _Heir(was.start, was.end, now.start, now.end))
    return heirs


def _counterparts(
    want: Value, span: Span, members: dict[Span, Member]
) -> Iterator[tuple[Member | None, Value, Member]]:
    """Each member of `span`, after the old one that it comes from and its value."""
    earlier = want.span.members if want.span else []
    if isinstance(want, Table):
        by_key = {each.key.text: each for each in earlier if each.key}
        for now in span.members:
            if now.key and now.key.text in want.pairs:
                yield by_key.get(now.key.text), want.pairs[now.key.text][1], now
    elif isinstance(want, Row) and span.members:
        for index, (item, now) in enumerate(zip(want.items, span.members, strict=True)):
            if item.span:
                yield members.get(item.span), item, now
            else:  # A number that has changed is still that axis.
                is_axis = len(earlier) == len(want.items) and not now.span.members
                yield earlier[index] if is_axis else None, item, now


def _owners(old: Text, places: list[int], heirs: dict[tuple[int, int], _Heir]) -> dict[int, _Heir | None]:
    """By the place of each comment, the innermost member around it, or None if that has been removed."""
    owners: dict[int, _Heir | None] = dict.fromkeys(places, heirs[0, len(old.text)])
    for member in _members(old.root):
        heir = heirs.get((member.start, member.end))
        if heir or not _is_a_frame(member):
            within = places[bisect_left(places, member.start) : bisect_left(places, member.end)]
            owners.update(dict.fromkeys(within, heir))
    return owners


def _is_a_frame(member: Member) -> bool:
    """Whether it only holds or brings in others, and so goes unasked when they do."""
    value = member.span.value
    is_a_list_of_maps = isinstance(value, Row) and any(isinstance(item, Table) for item in value.items)
    return member.key is not None and (is_a_list_of_maps or member.key.text == MERGE)


def _members(root: Span) -> Iterator[Member]:
    """Each before those inside it."""
    pending = list(root.members)
    while pending:
        member = pending.pop()
        yield member
        pending += member.span.members
