"""The events of a YAML 1.2 text, from PyYAML's libyaml. Loading and editing both read files through them."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml
from yaml.cyaml import CParser

from venus._yaml.respelling import hide_signs, simplify, spare_scalars

STRAY_COLON = "this colon is unexpected; put a comma before the key, or quote text that holds a colon"


class Events:
    """Marks count characters from 0. A mistake raises a MarkedYAMLError."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._hidden, self._stand_ins = hide_signs(text)
        simplified = simplify(self._hidden)
        self._simplified = simplified is not self._hidden
        self.outline = simplified.encode()
        """For libyaml to count things in: it has the shape of the file, but not quite its words."""

    def __iter__(self) -> Iterator[Any]:
        source, names = spare_scalars(self._hidden, self.outline) if self._simplified else (self.outline, [])
        events: Iterator[Any] = iter(CParser(source).get_event, None)
        if names:
            events = self._with_names(events, iter(names))
        return self._with_signs(events) if self._stand_ins else events

    def _with_names(self, events: Iterator[Any], names: Iterator[slice]) -> Iterator[Any]:
        for event in events:
            if getattr(event, "anchor", None) and (name := next(names, None)):
                event.anchor = self._text[name]
            yield event

    def _with_signs(self, events: Iterator[Any]) -> Iterator[Any]:
        signs = {ord(stand_in): sign for sign, stand_in in self._stand_ins.items()}
        question_mark, colon, backslash = (self._stand_ins[sign] for sign in "?:\\")
        halves = re.compile(f"{backslash}u....{backslash}u....")
        # The first event of each open collection, and how many nodes it has had.
        parent, count = None, 0
        enclosing: list[tuple[Any, int]] = []
        for event in events:
            kind = type(event)
            if kind is yaml.ScalarEvent and not (text := event.value).isascii():
                if event.style == '"':
                    text = halves.sub(lambda found: json.loads(f'"{found[0].translate(signs)}"'), text)
                event.value = text.translate(signs)
                if not event.style and parent and parent.flow_style:
                    following = self._text[event.end_mark.index : event.end_mark.index + 1]
                    if text == question_mark and following != ":":
                        raise _mistake(event.start_mark, "text cannot be a bare ?; if it is a name, quote the name")
                    if text.endswith(colon) and following in (",", "]", "}"):
                        yield from self._lone_key(event, type(parent) is yaml.MappingStartEvent, count)
                        count += 1
                        continue
            if kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                enclosing.append((parent, count))
                parent, count = event, 0
            else:
                if kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                    parent, count = enclosing.pop()
                count += 1
            yield event

    def _lone_key(self, key: Any, in_map: bool, nodes_before: int) -> list[Any]:
        """In `{a:}` and `[a:]` the colon is no part of the text: it ends a key that has no value."""
        start, after = key.start_mark, key.end_mark
        colon = _moved(after, -1)
        if in_map and nodes_before % 2:
            raise _mistake(colon, STRAY_COLON)
        key.value = key.value[:-1].rstrip(" \t\n")
        key.end_mark = _moved(start, len(self._text[start.index : colon.index].rstrip(" \t\r\n")))
        if in_map:
            return [key]
        return [  # The builder knows such a map by its two marks being one.
            yaml.MappingStartEvent(None, None, True, start, start, True),
            key,
            yaml.ScalarEvent(None, None, (True, False), "", after, after, ""),
            yaml.MappingEndEvent(after, after),
        ]


def _moved(mark: Any, by: int) -> Any:
    return yaml.Mark("", mark.index + by, mark.line, mark.column + by, None, 0)


def _mistake(mark: Any, message: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(None, None, message, mark)
