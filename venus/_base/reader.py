"""Reads typed values from a document's nodes, as people write them.

A method that meets a mistake records it on the document and returns a stand-in, so that one
pass finds every problem.
"""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from venus._base import scalars
from venus._base.document import NULLS, UNSPACED_KEY, Document, List, Map, Node, Scalar, unquoted_color
from venus._base.wording import choose_from, did_you_mean, quote

_DECIMAL_COMMA = re.compile(r"[-+]?[\d.]*,\d+(?:[eE][-+]?\d+)?")
_COLOR_AS_COMMENT = re.compile(rf": +({scalars.HEX_COLOR.pattern})")
_COLOR_KEY = re.compile(r"(?:colou?r|background|emissive|tint)\w*\W*$", re.IGNORECASE)
BOOLEANS = scalars.SWITCHES | {"true": True, "false": False}


def _is_meant(color: str, before: str) -> bool:
    """A short one, such as "#add" or "#404", is more likely a comment, unless its key speaks of a color."""
    return len(color) > len("#rgba") or bool(_COLOR_KEY.search(before))


def describe(node: Node) -> str:
    if isinstance(node, Scalar):
        return "nothing" if node.null else quote(node.text)
    return "a list" if isinstance(node, List) else "a map"


class Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.problem = document.problem
        self.settings: Mapping[str, Any] = {}
        """The project's, for the names that they declare."""
        self._numbers: dict[str, float] = {}

    def wrong(self, node: Node, subject: str, expected: str, advice: str = "") -> None:
        if expected.startswith("a map") and isinstance(node, Scalar) and UNSPACED_KEY.match(node.text):
            advice = "; a colon needs a space after it"
        self.problem(node, f"{subject} must be {expected}, got {describe(node)}{advice}")

    def keys(self, node: Node, known: Collection[str], owner: str, noun: str = "key") -> dict[str, Node]:
        """The values of a map by their lower-case keys. A key with no value counts as left out."""
        if not isinstance(node, Map):
            if not self.is_empty(node):
                self.wrong(node, owner, "a map")
            return {}
        found: dict[str, Node] = {}
        for key, value in node.pairs:
            if key.text not in known or (type(value) is Scalar and value.text in NULLS):
                return self._unusual_keys(node, known, owner, noun)
            found[key.text] = value
        return found

    def _unusual_keys(self, node: Map, known: Collection[str], owner: str, noun: str) -> dict[str, Node]:
        found: dict[str, Node] = {}
        seen = set()
        for key, value in node.pairs:
            word = key.text.lower()
            if word not in known:
                self.problem(key, f"{owner} has no {noun} {quote(key.text)}{choose_from(word, known)}")
            elif word in seen:
                self.problem(key, f"duplicate key {quote(key.text)}: letter case makes no difference here")
            elif not (type(value) is Scalar and value.text in NULLS and self.is_empty(value)):
                found[word] = value
            seen.add(word)
        return found

    def keys_among_others(self, node: Node, known: Collection[str], owner: str, noun: str) -> dict[str, Node]:
        """As `keys`, for a file that may carry more for a host or a later version: those only warn."""
        if isinstance(node, Map):
            for key, _ in node.pairs:
                if key.text.lower() not in known:
                    self.document.warn(key, f"there is no {noun} {quote(key.text)}{did_you_mean(key.text, known)}")
            node = Map([pair for pair in node.pairs if pair[0].text.lower() in known], node.line, node.column)
        return self.keys(node, known, owner)

    def is_empty(self, node: Node) -> bool:
        if not (isinstance(node, Scalar) and node.null):
            return False
        if not node.text:
            self._check_for_color(node)
        return True

    def _check_for_color(self, empty: Node) -> None:
        ahead = self.document.text_at(empty.line, empty.column).lstrip()
        before = self.document.text_at(empty.line, 0, empty.column)
        if (color := scalars.HEX_COLOR.match(ahead)) and _is_meant(color[0], before):
            self.problem(empty, unquoted_color(color[0]))
        # Inside { }, a missing value is placed at whatever follows it.
        elif ahead.startswith(("}", ",")) and not before.strip():
            line = empty.line - 1
            color = _COLOR_AS_COMMENT.search(self.document.lines[line])
            if color and _is_meant(color[1], color.string[: color.start(1)]):
                self.problem(Scalar("", True, line, color.start(1)), unquoted_color(color[1]))

    def items(self, node: Node | None, subject: str) -> list[Node]:
        if isinstance(node, List):
            return node.items
        if node is not None:
            self.wrong(node, subject, "a list", '; start each item with "- "')
        return []

    def boolean(self, node: Node, subject: str) -> bool:
        value = BOOLEANS.get(node.text.lower()) if isinstance(node, Scalar) else None
        if value is None:
            self.wrong(node, subject, "true or false")
        return bool(value)

    def number(self, node: Node, subject: str) -> float | None:
        written = node.text if isinstance(node, Scalar) else ""
        if written in self._numbers:
            return self._numbers[written]
        value = scalars.resolve(text := written.strip())
        if type(value) is not int and type(value) is not float:
            self.wrong(node, subject, "a number", "; write a decimal point, not a comma" * has_comma(text))
        elif not math.isfinite(value):
            self.wrong(node, subject, "finite")
        else:
            self._numbers[written] = value
            return value
        return None

    def vector(self, node: Node, subject: str, axes: Sequence[str], defaults: tuple[float, ...]) -> tuple[float, ...]:
        """From `[1, 2, 3]`, or from `{x: 1, z: 3}`, where an axis left out has its default."""
        parts: Sequence[Node | None]
        if isinstance(node, List) and len(node.items) == len(axes):
            parts = node.items
        elif isinstance(node, Map):
            parts = list(map(self.keys(node, tuple(axes), subject).get, axes))
        else:
            expected = f"{len(axes)} numbers, as in [{', '.join(axes)}]"
            if isinstance(node, List):
                advice = "; a decimal takes a point, not a comma" * (len(node.items) > len(axes))
                self.problem(node, f"{subject} must be {expected}, got {len(node.items)}{advice}")
            else:
                self.wrong(node, subject, expected)
            return defaults
        numbers = list(defaults)
        for index, part in enumerate(parts):
            if part is not None and (value := self.number(part, subject)) is not None:
                numbers[index] = value
        return tuple(numbers)

    def text(self, node: Node, subject: str, expected: str) -> str | None:
        """As it was typed, so that `007` stays so."""
        if isinstance(node, Scalar) and not node.null:
            return node.text
        self.wrong(node, subject, expected)
        return None


def has_comma(text: str) -> bool:
    return _DECIMAL_COMMA.fullmatch(text) is not None
