"""Builds a document's tree from the C parser's events.

The library's own loaders are ten times slower, lose the positions, and bound neither depth nor aliases.
"""

import re
from typing import Any, NamedTuple

from _ruamel_yaml import CParser
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)
from ruamel.yaml.reader import ReaderError

from venus._base import scalars
from venus._base.document import UNSPACED_KEY, Document, List, Map, Node, Scalar, unquoted_color
from venus._base.errors import SceneError
from venus._base.limits import Limits
from venus._base.scalars import HEX_COLOR
from venus._base.wording import did_you_mean, quote
from venus._yaml.survey import line_of_excess_object, surely_exceeds

# A long text counts as several values, since aliases can multiply it too.
CHARACTERS_PER_VALUE = 32
_CORE = "tag:yaml.org,2002:"
_SCALAR_TAGS = {"int": int, "float": (int, float), "bool": bool, "null": type(None)}
_SEVERAL_DOCUMENTS = "the file holds several YAML documents; keep one"
_BARE_COLOR = re.compile(rf"""(?:[^#]|["']#)*?(?:: +|[\[,] *)({HEX_COLOR.pattern})""")
_HARD_SPACE = re.compile(r" *-? *(?:\w+:)?\xa0")
_BARE_RANGE = re.compile(r">=? *v?\d[^#}\]]*|\*(?=\s*(?:[,}\]#\0]|$))")
# By what the parser says of them.
_SIGNS_AT_THE_START = {
    "found character that cannot start any token": "@`%|>",
    "mapping keys are not allowed in this context": "?",
}
_PADDING = " ,\0"
_LINES_BACK = 10


class _Anchored(NamedTuple):
    node: Node
    values: int
    levels: int


def parse(document: Document, limits: Limits) -> Node:
    """The root of the file; an empty file gives a null scalar."""
    builder = _Builder(document, limits)
    try:
        return builder.build()
    except ReaderError as error:
        raise _unreadable(document, error) from None
    except UnicodeDecodeError:  # The parser checks all but the % escapes of a tag.
        raise document.fatal(
            *builder.position, "a tag has a % escape that is not UTF-8; a file needs no tags"
        ) from None
    except MarkedYAMLError as error:
        raise _malformed(document, error) from None


class _Builder:
    def __init__(self, document: Document, limits: Limits) -> None:
        self._document = document
        self._limits = limits
        # None while the anchored node is still open.
        self._anchors: dict[str, _Anchored | None] = {}

    @property
    def position(self) -> tuple[int, int]:
        """Of the last event."""
        return self._mark.line, self._mark.column

    def build(self) -> Node:
        next_event = CParser(self._document.data).get_event
        most_values, most_levels = self._limits.scene_values, self._limits.scene_depth
        too_many = f"the file is over the limit of {most_values:,} values, aliases expanded"
        if (line := line_of_excess_object(self._document.data, self._limits)) is not None:
            raise self._document.fatal(
                line, 0, f"the scene has more objects than the limit of {self._limits.objects:,}"
            )
        if surely_exceeds(self._document.data, most_values):
            raise self._document.fatal(0, 0, too_many)
        roots: list[Node] = []
        items = roots
        # For each open collection: its first event, its parent's items, and the two counts as it began.
        enclosing: list[tuple[Any, list[Node], int, int]] = []
        values = deepest = 0  # Both count an alias as what it stands for.

        while (event := next_event()) is not None:
            kind = type(event)
            mark = self._mark = event.start_mark
            node: Node
            if kind is ScalarEvent:
                node = Scalar(event.value, not event.style, mark.line, mark.column)
                if event.ctag is not None:
                    self._apply_tag(node, event.tag)
                weight = 1 + len(node.text) // CHARACTERS_PER_VALUE
                if event.anchor is not None:
                    self._anchors[event.anchor] = _Anchored(node, weight, 0)
                items.append(node)
                values += weight
            elif kind is MappingStartEvent or kind is SequenceStartEvent:
                if event.anchor is not None:
                    self._anchors[event.anchor] = None
                enclosing.append((event, items, values, deepest))
                items, values, deepest = [], values + 1, len(enclosing)
            elif kind is MappingEndEvent or kind is SequenceEndEvent:
                start, outer, values_before, deepest_before = enclosing.pop()
                node = self._collection(start, items)
                if start.anchor is not None:
                    self._anchors[start.anchor] = _Anchored(node, values - values_before, deepest - len(enclosing))
                items, deepest = outer, max(deepest, deepest_before)
                items.append(node)
            elif kind is AliasEvent:
                anchored = self._follow(event.anchor, mark)
                items.append(anchored.node)
                values, deepest = values + anchored.values, max(deepest, len(enclosing) + anchored.levels)
            elif kind is DocumentStartEvent and roots:
                raise self._fatal(mark, _SEVERAL_DOCUMENTS)

            if values > most_values:
                raise self._fatal(mark, too_many)
            if deepest > most_levels:
                raise self._fatal(mark, f"lists and maps nest past the limit of {most_levels} levels")
        return roots[0] if roots else Scalar("", True, 0, 0)

    def _fatal(self, mark: Any, message: str) -> SceneError:
        return self._document.fatal(mark.line, mark.column, message)

    def _follow(self, name: str, mark: Any) -> _Anchored:
        if name not in self._anchors:
            raise self._fatal(
                mark, f"no anchor {quote(name)} comes before this alias{did_you_mean(name, self._anchors)}"
            )
        anchored = self._anchors[name]
        if anchored is None:
            raise self._fatal(mark, f"the alias {quote(name)} is inside its own anchor, so it has no end")
        return anchored

    def _apply_tag(self, node: Scalar, tag: str) -> None:
        name = tag.removeprefix(_CORE)
        node.plain = name in _SCALAR_TAGS
        if node.plain and not isinstance(scalars.resolve(node.text), _SCALAR_TAGS[name]):  # type: ignore[arg-type]
            self._document.problem(node, f"{quote(node.text)} does not fit its tag !!{name}")
        elif not node.plain and name not in ("!", "str", "timestamp"):
            self._unknown_tag(node, tag)

    def _unknown_tag(self, node: Node, tag: str) -> None:
        self._document.problem(node, f"unknown tag {quote(tag.replace(_CORE, '!!'))}; a file holds plain data only")

    def _collection(self, start: Any, items: list[Node]) -> Node:
        line, column = start.start_mark.line, start.start_mark.column
        is_map = type(start) is MappingStartEvent
        node = Map(self._pairs(items), line, column) if is_map else List(items, line, column)
        if start.ctag is not None and start.tag not in ("!", _CORE + ("map" if is_map else "seq")):
            self._unknown_tag(node, start.tag)
        return node

    def _pairs(self, items: list[Node]) -> list[tuple[Scalar, Node]]:
        pairs: dict[str, tuple[Scalar, Node]] = {}
        following = iter(items)
        for key in following:
            value = next(following)
            if not isinstance(key, Scalar):
                self._document.problem(key, "a key cannot be a list or a map")
            elif key.text in pairs:
                first = pairs[key.text][0].line + 1
                self._document.problem(key, f"duplicate key {quote(key.text)}; it is already on line {first}")
            elif key.text.isdigit() and self._splits_a_number(key, value):
                self._document.problem(key, "a comma splits this number in two; write a decimal point, as in 1.5")
            else:
                pairs[key.text] = (key, value)
        if "<<" in pairs and pairs["<<"][0].plain:
            self._merge(pairs)
        return list(pairs.values())

    def _splits_a_number(self, key: Scalar, value: Node) -> bool:
        """In `{speed: 1,5}` the parser sees a key 5 with no value."""
        if not (isinstance(value, Scalar) and value.null and key.column >= 2):
            return False
        before = self._document.text_at(key.line, key.column - 2, 2)
        return before[:1].isdigit() and before[1:] == ","

    def _merge(self, pairs: dict[str, tuple[Scalar, Node]]) -> None:
        merge_key, merged = pairs.pop("<<")
        for source in merged.items if isinstance(merged, List) else [merged]:
            if not isinstance(source, Map):
                self._document.problem(merge_key, "<< takes a map or a list of maps")
                return
            for pair in source.pairs:
                pairs.setdefault(pair[0].text, pair)


def _unreadable(document: Document, error: ReaderError) -> SceneError:
    before = document.data[: error.position]
    try:
        lengths = list(map(len, Document("", before).lines))
    except YAMLError:  # It ends with the first bytes of a broken UTF-8 character.
        lengths = list(map(len, before.splitlines()))
    if "control" in error.reason and error.character:
        cause = f"the file has a control character (U+{error.character:04X}); remove it, or save the file as UTF-8"
    else:
        cause = "the file is not UTF-8, or UTF-16 with a byte order mark; save it as UTF-8"
    return document.fatal(len(lengths) - 1, lengths[-1] - 1, cause)


def _malformed(document: Document, error: MarkedYAMLError) -> SceneError:
    mark, began = error.problem_mark, error.context_mark
    message, start = error.problem, began or mark
    try:
        behind = document.text_at(mark.line, max(mark.column - 1, 0), min(mark.column, 1))
        ahead, opening = document.text_at(mark.line, mark.column), document.text_at(start.line, start.column)
        ended = any(line.startswith("...") for line in document.lines[: mark.line])
        for line in range(max(0, start.line - 1), mark.line + 1):
            if hard := _HARD_SPACE.match(document.text_at(line, 0, 1000)):
                return document.fatal(line, hard.end() - 1, "this is a no-break space (U+00A0); type a plain space")
        # A comment takes the rest of its line, closing bracket and all, so the parser fails further down.
        for line in range(max(0, start.line - _LINES_BACK), mark.line) if "flow" in (error.context or "") else ():
            if color := _BARE_COLOR.match(document.text_at(line, 0, 1000)):
                return document.fatal(line, color.start(1), unquoted_color(color[1]))
    except YAMLError:  # Bad bytes lie further on; this mistake comes first.
        behind, ahead, opening, ended = "", "", "", False
    if ahead.startswith("\t"):
        message = "a tab is used as indentation; YAML takes spaces only"
    elif ahead.startswith("```"):
        message = "``` is Markdown, not YAML; remove this line"
    elif bare := _BARE_RANGE.match(opening):
        mark, message = start, f"YAML cannot read this without quotes; write {quote(bare[0].strip(_PADDING))}"
    elif message == "did not find expected <document start>" and ended:
        message = _SEVERAL_DOCUMENTS
    elif message == "could not find expected ':'" and UNSPACED_KEY.match(opening):
        mark, message = began, "a colon needs a space after it, as in x: 1"
    elif message == "found unexpected ':'":
        message = (
            "a colon inside { } or [ ] needs a space after it, as in {x: 1}; if it is part of a name, quote the name"
        )
    elif message == "found unknown escape character":
        message = "a backslash in double quotes starts an escape; write / or use single quotes"
    elif message.startswith("mapping values are not allowed"):
        message = "this colon is unexpected; check the indentation, or quote text that holds a colon"
    elif advice := _needs_quotes(message, "flow" in (error.context or ""), behind, ahead):
        message = advice
    elif began is not None and began.line != mark.line:
        message += f" ({error.context} that begins on line {began.line + 1})"
    return document.fatal(mark.line, mark.column, message)


def _needs_quotes(problem: str, in_flow: bool, behind: str, ahead: str) -> str | None:
    """For a sign that the parser took for syntax, where it was probably meant as text."""
    sign = ahead[:1]
    if in_flow and (sign == "?" or (sign in ("[", "{") and behind.isalnum())):
        return f"text inside {{ }} or [ ] cannot hold a bare {sign}; if it is part of a name, quote the name"
    if in_flow and sign == ":":
        return "this colon is unexpected; put a comma before the key, or quote text that holds a colon"
    if sign and sign in _SIGNS_AT_THE_START.get(problem, ""):
        return f"text cannot start with a bare {sign}; if it is part of a name, quote the name"
    return None
