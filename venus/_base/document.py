"""One YAML file as a tree of located nodes, with the problems found in it so far."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from itertools import pairwise

from msgspec import Struct
from yaml.reader import Reader, ReaderError

from venus._base.collector import uncollected
from venus._base.errors import Place, Problem, SceneError

MOST_PROBLEMS = 1000
NULLS = frozenset(("", "~", "null", "Null", "NULL"))
BYTE_ORDER_MARK = "\ufeff"
_NOT_UNICODE = "the file is not UTF-8, or UTF-16 with a byte order mark; save it as UTF-8"
LINE_END = re.compile(r"\r\n?|\n")
UNSPACED_KEY = re.compile(r"\w+:[^ ]")


class _Decoder(Reader):  # type: ignore[misc]
    def check_printable(self, data: str) -> None:
        """Left to `Document`, which needs the text to tell the line."""


def decode(data: bytes) -> tuple[str, str]:
    """The text, with any byte order mark, and its encoding."""
    decoder = _Decoder(data)
    return decoder.buffer[:-1], decoder.encoding  # The library appends a NUL.


def unquoted_color(color: str) -> str:
    return f'YAML reads {color} as a comment; quote it: "{color}"'


class Scalar(Struct, eq=False, gc=False):
    """Kept as typed, because only the field that reads it knows whether `007` is a number or a name."""

    text: str
    plain: bool
    """False if quotes or a tag make it text."""
    line: int
    column: int

    @property
    def null(self) -> bool:
        return self.plain and self.text in NULLS


class Given(Scalar, gc=True):
    """A value that no text can stand for, such as a handle that a host passed."""

    value: object

    @classmethod
    def of(cls, value: object) -> Given:
        return cls(str(value), False, -1, -1, value)


class List(Struct, eq=False):
    items: list[Node]
    line: int
    column: int

    @property
    def splits_a_fraction(self) -> bool:
        """`[0,5, 1, 1]` would pass for four numbers. Its spacing and its 5 give it away."""
        tight = [
            (left.text, right.text)
            for left, right in pairwise(self.items)
            if isinstance(left, Scalar)
            and isinstance(right, Scalar)
            and (right.line, right.column) == (left.line, left.column + len(left.text) + 1)
        ]
        return len(tight) == 1 and tight[0][0] == "0" and tight[0][1].isdigit() and tight[0][1] not in ("0", "1")


class Map(Struct, eq=False):
    pairs: list[tuple[Scalar, Node]]
    """With merge keys applied, and no key twice."""
    line: int
    column: int


Node = Scalar | List | Map


class Document:
    """Nodes count lines and columns from 0, as the parser does."""

    def __init__(self, label: str, data: bytes) -> None:
        self.label = label
        self.data = data
        self.warnings: list[Problem] = []
        self.problems: list[Problem] = []

    def fork(self) -> Document:
        """For another reading of the same tree, with problems of its own."""
        fork = copy(self)
        fork.problems, fork.warnings = list(self.problems), list(self.warnings)
        return fork

    def place(self, at: Node) -> Place:
        return self.label, at.line + 1, at.column + 1

    def problem(self, at: Node, message: str) -> None:
        if len(self.problems) == MOST_PROBLEMS:
            raise self.fatal(at.line, at.column, f"stopped reading after {MOST_PROBLEMS:,} problems")
        self.problems.append(Problem(*self.place(at), message))

    def warn(self, at: Node, message: str) -> None:
        if len(self.warnings) < MOST_PROBLEMS:
            self.warnings.append(Problem(*self.place(at), f"warning: {message}"))

    def fatal(self, line: int, column: int, message: str) -> SceneError:
        """The error for a problem that ends the reading."""
        return SceneError([*self.problems, Problem(self.label, line + 1, column + 1, message)])

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Raises SceneError at its end if there was any problem."""
        with uncollected():
            yield
        if self.problems:
            raise SceneError(self.problems)

    def text_at(self, line: int, column: int, length: int = 80) -> str:
        """What was typed from there on, for a message that needs more than the parser tells."""
        return self.lines[line][column : column + length] if 0 <= line < len(self.lines) else ""

    @cached_property
    def lines(self) -> list[str]:
        return LINE_END.split(self.text)

    @property
    def text(self) -> str:
        """Without a byte order mark. Raises SceneError if the file is not text."""
        try:
            text = decode(self.data)[0]
        except ReaderError as error:
            raise self._unreadable(self.data[: error.position].decode(error.encoding), _NOT_UNICODE) from None
        if found := Reader.NON_PRINTABLE.search(text):
            code = ord(found[0])
            control = f"the file has a control character (U+{code:04X}); remove it, or save the file as UTF-8"
            raise self._unreadable(text[: found.start()], control if code else _NOT_UNICODE)
        return text.lstrip(BYTE_ORDER_MARK)

    def _unreadable(self, before: str, cause: str) -> SceneError:
        lines = LINE_END.split(before.lstrip(BYTE_ORDER_MARK))
        return self.fatal(len(lines) - 1, len(lines[-1]), cause)
