"""What the text of one Lua file says. Places are offsets into it."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from venus._errors import Problem
from venus._scripting import lexer


class Kind(Enum):
    GLOBAL = auto()
    """A name that is no local, such as that of a class."""
    GLOBALS = auto()
    """The table `_G`."""
    MEMBER = auto()
    """Of a global, or of a class's value."""
    VALUE = auto()
    """Of an engine class."""
    PARAMETER = auto()
    TEXT = auto()


@dataclass(slots=True, eq=False)
class Local:
    name: str
    at: int
    holds: Ref | None = None
    file_scope: bool = False
    assigned: bool = False
    """After its declaration, so what it holds is not known."""
    read: bool = False
    tested: bool = False


class Ref(NamedTuple):
    """What an expression stands for, provided that none of the locals in `via` is ever assigned."""

    kind: Kind
    name: str
    member: str = ""
    via: tuple[Local, ...] = ()
    function: Function | None = None
    """The one whose first parameter it comes from."""

    @property
    def certain(self) -> bool:
        return not any(each.assigned for each in self.via)


@dataclass(slots=True, eq=False)
class Function:
    at: int
    end: int
    name: str
    parameters: list[Local] = field(default_factory=list)
    passes_self_to: set[str] = field(default_factory=set)
    """The names of the functions that it calls with its own first parameter first."""
    lends_self: bool = False
    """Whether that parameter is any argument of any call."""
    fills_self: bool = False
    """Whether it gives that parameter a metatable, or a field with a computed name."""


class Use(NamedTuple):
    """The reading of a global, or of a member of `owner`."""

    owner: Ref | None
    name: str
    at: int
    guarded: bool
    """It is under a `pcall`, or a test of what the platform has."""


class Call(NamedTuple):
    callee: Ref
    arguments: list[tuple[Ref | None, int]]
    options: dict[str, tuple[Ref | None, int]]
    """The fields of a table that is written among the arguments."""
    guarded: bool


@dataclass
class Facts:
    label: str
    source: bytes
    whole: bool = True
    """Whether all of it was understood. If not, it can excuse other files, but nothing is found in it."""
    globals_read: list[Use] = field(default_factory=list)
    members_read: list[Use] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    made: set[str] = field(default_factory=set)
    """The globals that it sets, and their members as "math.clamp"."""
    opened: set[str] = field(default_factory=set)
    """The globals, "_G" among them, to which it may add any name."""
    fills_tables: bool = False
    """Whether a function of it sets a metatable, or a field with a computed name."""
    tested: set[str] = field(default_factory=set)
    """Globals and "owner.member"s whose truth it tests."""
    probed: set[str] = field(default_factory=set)
    """The globals that it has a fallback for, asks the type of, or indexes or calls."""
    defined: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """Where it sets a field of each name, in any table."""
    set_on_own: set[str] = field(default_factory=set)
    """The fields that it sets on a parameter called `self`."""
    set_on_others: set[str] = field(default_factory=set)
    """Those that it sets on what may be any script's `self`."""
    fields_read: set[str] = field(default_factory=set)
    methods_called: set[str] = field(default_factory=set)
    """With a colon, on anything but a first parameter."""
    texts: set[str] = field(default_factory=set)
    spawns: set[str] = field(default_factory=set)
    """The scripts that it gives to a `Spawn` method, as tests do."""
    finds_early: bool = False
    """Whether it looks for an object at file scope."""
    turns_collisions_on: bool = False

    def problem(self, at: int, message: str) -> Problem:
        line = self.line_of(at)
        start = max(self._line_starts[line - 1], min(at, lexer.code_start(self.source)))
        return Problem(self.label, line, 1 + len(self.source[start:at].decode(errors="replace")), message)

    def line_of(self, at: int) -> int:
        return bisect_right(self._line_starts, at)

    def function_at(self, line: int, last: int, name: str) -> Function | None:
        """The one on those lines, as LuaJIT counts them. Of several, the one with that name."""
        found = [each for each in self._by_last_line.get(last, ()) if self.line_of(each.at) <= line]
        if len(found) > 1:
            found = [each for each in found if self.line_of(each.at) == line]
        if len(found) > 1:
            found = [each for each in found if each.name == name]
        return found[0] if len(found) == 1 else None

    @cached_property
    def _by_last_line(self) -> dict[int, list[Function]]:
        functions = defaultdict(list)
        for each in self.functions:
            functions[self.line_of(each.end - 1)].append(each)
        return functions

    @cached_property
    def _line_starts(self) -> list[int]:
        return lexer.line_starts(self.source)
