"""What trusted Lua may ask about params. A declared one is read by the same types as a component's fields are."""

from functools import lru_cache
from typing import Any

from venus._base.document import Document, Given, List, Map, Node, Scalar
from venus._base.errors import GAME, Problem
from venus._base.journal import Journal
from venus._base.project import Project, split_name, tidy_name
from venus._base.reader import Reader
from venus._base.wording import choose_from, quote
from venus._scene import fields
from venus._scene.graph import Graph
from venus._vm.wire import Wire, to_bytes, to_text
from venus._yaml.entry import MAP, SPLIT

_MOST_REMEMBERED = 10_000
# In bytes. No value of a type that is read here needs more.
_LONGEST_VALUE = 1024
_FIELD_TYPES: dict[bytes, fields.FieldType] = {
    b"number": fields.Number(),
    b"boolean": fields.Boolean(),
    b"Vector2": fields.Pair(),
    b"Vector3": fields.Vector(),
    b"Color": fields.Color(fields.Number()),
}


class _Split(List):
    splits_a_fraction = True


class ParamRequests:
    def __init__(self, graph: Graph, project: Project, journal: Journal, wire: Wire) -> None:
        self._graph, self._project, self._journal, self._wire = graph, project, journal, wire
        self._warned: set[Problem] = set()
        # A prefab's instances, and many of a scene's objects, repeat their values.
        self._remembered = lru_cache(1024)(self._read)

    def read_param(self, kind: bytes, value: bytes, text: bytes | None) -> bytes | None:
        """`value` as that type, unclamped, or None if it does not fit. `text` is what `Param.text` has."""
        return self._remembered(kind, value, text) if len(value) <= _LONGEST_VALUE else None

    def warn_once(self, file: bytes, line: int, column: int, message: bytes) -> None:
        """One line of a prefab may be installed any number of times."""
        problem = Problem(to_text(file), line, column, to_text(message))
        if problem not in self._warned:
            if len(self._warned) == _MOST_REMEMBERED:
                self._warned.clear()
            self._warned.add(problem)
            self._journal.warnings([problem])

    def not_among(self, word: bytes, known: bytes) -> bytes:
        """`word` in quotes, and what was probably meant."""
        return to_bytes(quote(to_text(word)) + choose_from(to_text(word), self._wire.decode(known)))

    def asset_name(self, name: bytes, file: bytes, reader: bytes) -> bytes:
        """What `file` wrote, for a script of the mod `reader`. To a mod, a bare name would mean a file of its own."""
        qualified = self._project.qualify(tidy_name(to_text(name)), self._project.mod_of(to_text(file)))
        return to_bytes(qualified if to_text(reader) == GAME or split_name(qualified)[0] else f"{GAME}:{qualified}")

    def find_from(self, slot: int, path: bytes) -> int:
        found = self._graph.follow(self._graph.nodes[slot], to_text(path))
        return found.slot if found else 0

    def _read(self, kind: bytes, encoded: bytes, text: bytes | None) -> bytes | None:
        given = self._wire.decode(encoded)
        if isinstance(given, list) and text == MAP.encode():
            given = dict(enumerate(given, 1))
        document, node = Document("", b""), _node(given)
        if isinstance(node, List) and text == SPLIT.encode():
            node = _Split(node.items, -1, -1)
        value = _FIELD_TYPES[kind].read(Reader(document), node, "")
        return None if value is None or document.problems else self._wire.encode(value)


def _node(value: Any) -> Node:
    if isinstance(value, dict):
        return Map([(Scalar(str(key), False, -1, -1), _node(item)) for key, item in value.items()], -1, -1)
    if isinstance(value, list):
        return List(list(map(_node, value)), -1, -1)
    return Scalar(str(value), False, -1, -1) if isinstance(value, str | int | float) else Given.of(value)
