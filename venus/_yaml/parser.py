"""Builds a document's tree from the parser's events.

The library's own loaders are ten times slower, lose the positions, and bound neither depth nor aliases.
"""

from typing import Any, NamedTuple

from yaml import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    MarkedYAMLError,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)

from venus._base import scalars
from venus._base.document import Document, List, Map, Node, Scalar
from venus._base.errors import SceneError
from venus._base.limits import Limits
from venus._base.wording import did_you_mean, quote
from venus._yaml.events import Events
from venus._yaml.mistakes import SEVERAL_DOCUMENTS, malformed, unspaced
from venus._yaml.survey import line_of_excess_object, surely_exceeds

# A long text counts as several values, since aliases can multiply it too.
CHARACTERS_PER_VALUE = 32
_CORE = "tag:yaml.org,2002:"
_SCALAR_TAGS = {"int": int, "float": (int, float), "bool": bool, "null": type(None)}


class _Anchored(NamedTuple):
    node: Node
    values: int
    levels: int


def parse(document: Document, limits: Limits) -> Node:
    """The root of the file; an empty file gives a null scalar."""
    builder = _Builder(document, limits)
    try:
        return builder.build()
    except UnicodeDecodeError:  # The parser checks all but the % escapes of a tag.
        raise document.fatal(
            *builder.position, "a tag has a % escape that is not UTF-8; a file needs no tags"
        ) from None
    except MarkedYAMLError as error:
        if error.problem == "exceeded maximum nesting depth":  # The parser reads ahead, and has a limit of its own.
            raise document.fatal(error.problem_mark.line, error.problem_mark.column, _too_deep(limits)) from None
        raise malformed(document, error) from None


def _too_deep(limits: Limits) -> str:
    return f"lists and maps nest past the limit of {limits.scene_depth} levels"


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
        events = Events(self._document.text)
        most_values, most_levels = self._limits.scene_values, self._limits.scene_depth
        too_many = f"the file is over the limit of {most_values:,} values, aliases expanded"
        if (line := line_of_excess_object(events.outline, self._limits)) is not None:
            raise self._document.fatal(
                line, 0, f"the scene has more objects than the limit of {self._limits.objects:,}"
            )
        if surely_exceeds(events.outline, most_values):
            raise self._document.fatal(0, 0, too_many)
        roots: list[Node] = []
        items = roots
        # For each open collection: its first event, its parent's items, and the two counts as it began.
        enclosing: list[tuple[Any, list[Node], int, int]] = []
        values = deepest = 0  # Both count an alias as what it stands for.

        for event in events:
            kind = type(event)
            mark = self._mark = event.start_mark
            node: Node
            if kind is ScalarEvent:
                text = event.value
                node = Scalar(text, not event.style, mark.line, mark.column)
                if event.tag is not None:
                    self._apply_tag(node, event.tag)
                weight = 1 + len(text) // CHARACTERS_PER_VALUE
                if event.anchor is not None:
                    self._anchors[event.anchor] = _Anchored(node, weight, 0)
                items.append(node)
                values += weight
                if values <= most_values:
                    continue
            elif kind is MappingStartEvent or kind is SequenceStartEvent:
                if event.anchor is not None:
                    self._anchors[event.anchor] = None
                enclosing.append((event, items, values, deepest))
                items, values, deepest = [], values + 1, len(enclosing)
            elif kind is MappingEndEvent or kind is SequenceEndEvent:
                start, outer, values_before, deepest_before = enclosing.pop()
                at = start.start_mark
                if kind is SequenceEndEvent:
                    node = List(items, at.line, at.column)
                else:
                    node = Map(self._pairs(items, start.flow_style), at.line, at.column)
                if start.tag is not None or at is start.end_mark:
                    self._review(node, start)
                if start.anchor is not None:
                    self._anchors[start.anchor] = _Anchored(node, values - values_before, deepest - len(enclosing))
                items, deepest = outer, deepest if deepest > deepest_before else deepest_before
                items.append(node)
            elif kind is AliasEvent:
                anchored = self._follow(event.anchor, mark)
                items.append(anchored.node)
                values, deepest = values + anchored.values, max(deepest, len(enclosing) + anchored.levels)
            elif kind is DocumentStartEvent and roots:
                raise self._fatal(mark, SEVERAL_DOCUMENTS)

            if values > most_values:
                raise self._fatal(mark, too_many)
            if deepest > most_levels:
                raise self._fatal(mark, _too_deep(self._limits))
        return roots[0] if roots else Scalar("", True, 0, 0)

    def _fatal(self, mark: Any, message: str) -> SceneError:
        return self._document.fatal(mark.line, mark.column, message)

    def _follow(self, name: str, mark: Any) -> _Anchored:
        if name not in self._anchors:
            advice = did_you_mean(name, self._anchors) or "; if it is text that starts with *, quote it"
            raise self._fatal(mark, f"no anchor {quote(name)} comes before this alias{advice}")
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

    def _review(self, node: Node, start: Any) -> None:
        is_map = type(node) is Map
        if start.tag is not None and start.tag not in ("!", _CORE + ("map" if is_map else "seq")):
            self._unknown_tag(node, start.tag)
        if is_map and start.start_mark is start.end_mark:
            self._document.warn(node, "YAML reads text that ends with a colon as a map here; if it is text, quote it")

    def _pairs(self, items: list[Node], in_flow: bool) -> list[tuple[Scalar, Node]]:
        pairs: dict[str, tuple[Scalar, Node]] = {}
        following = iter(items)
        for key in following:
            value = next(following)
            if type(key) is not Scalar:
                self._document.problem(key, "a key cannot be a list or a map")
            elif (text := key.text) in pairs:
                first = pairs[text][0].line + 1
                self._document.problem(key, f"duplicate key {quote(text)}; it is already on line {first}")
            elif text.isalpha():
                pairs[text] = (key, value)
            elif text.isdigit() and self._splits_a_number(key, value):
                self._document.problem(key, "a comma splits this number in two; write a decimal point, as in 1.5")
            elif ":" in text and in_flow and self._swallows_its_value(key, value):
                raise unspaced(self._document, key)
            else:
                pairs[text] = (key, value)
        if "<<" in pairs and pairs["<<"][0].plain:
            self._merge(pairs)
        return list(pairs.values())

    def _splits_a_number(self, key: Scalar, value: Node) -> bool:
        """In `{speed: 1,5}` the parser sees a key 5 with no value."""
        if not (isinstance(value, Scalar) and value.null and key.column >= 2):
            return False
        before = self._document.text_at(key.line, key.column - 2, 2)
        return before[:1].isdigit() and before[1:] == ","

    def _swallows_its_value(self, key: Scalar, value: Node) -> bool:
        """In `{x:1}` the parser sees a key `x:1` with no value."""
        if not (key.plain and isinstance(value, Scalar) and value.plain and not value.text):
            return False
        return not self._document.text_at(key.line, key.column + len(key.text)).lstrip().startswith(":")

    def _merge(self, pairs: dict[str, tuple[Scalar, Node]]) -> None:
        merge_key, merged = pairs.pop("<<")
        for source in merged.items if isinstance(merged, List) else [merged]:
            if not isinstance(source, Map):
                self._document.problem(merge_key, "<< takes a map or a list of maps")
                return
            for pair in source.pairs:
                pairs.setdefault(pair[0].text, pair)
