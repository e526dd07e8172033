"""What the text of one Lua file says. Places are offsets into it."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from venus._base.errors import Problem
from venus._vm import lexer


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
    NIL = auto()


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
    through: tuple[str, ...] = ()
    """The members that led to it, as "self.object" or "Mesh.Get". A file may replace any of them."""
    own: bool = False
    """Whether it is a component of a callback's `self.object`."""

    @property
    def certain(self) -> bool:
        return not any(each.assigned for each in self.via)


@dataclass(slots=True, eq=False)
class Function:
    at: int
    end: int
    name: str
    table: str = ""
    """The one that it is declared in, as written."""
    parameters: list[Local] = field(default_factory=list)
    passes_self_to: set[str] = field(default_factory=set)
    """The names of the functions that it calls with its own first parameter first."""
    lends_self: bool = False
    """Whether that parameter is any argument of any call."""
    fills_self: bool = False
    """Whether it gives that parameter a metatable, or a field with a computed name."""
    uses_handles: bool = False
    """Whether it reads `object` or `behavior` from that parameter."""


class Use(NamedTuple):
    """The reading of a global, or of a member of `owner`."""

    owner: Ref | None
    name: str
    at: int
    guarded: bool
    """It is under a `pcall`, or a test of what the platform has."""


class Argument(NamedTuple):
    ref: Ref | None
    at: int
    fields: Mapping[str, Argument] = {}
    """Of a table that is written there. Each is at its key."""
    items: Sequence[Argument] = ()
    """Those of that table that have no key."""


class Call(NamedTuple):
    callee: Ref
    arguments: list[Argument]
    guarded: bool

    def argument(self, index: int) -> Argument:
        return self.arguments[index] if index < len(self.arguments) else Argument(None, 0)

    @property
    def title(self) -> str:
        return f"{self.callee.name}.{self.callee.member}" if self.callee.member else self.callee.name


@dataclass
class Facts:
    label: str
    source: bytes
    whole: bool = True
    """Whether all of it was understood. If not, it can excuse other files, but nothing is found in it."""
    globals_read: list[Use] = field(default_factory=list)
    members_read: list[Use] = field(default_factory=list)
    members_of_fields: list[Use] = field(default_factory=list)
    """As `Cancel` in `self.timer:Cancel()`, where `self` is any first parameter."""
    calls: list[Call] = field(default_factory=list)
    member_calls: list[tuple[Call, bool]] = field(default_factory=list)
    """Of any member of a class or of its values, each with whether it has a colon."""
    calls_by_name: dict[str, list[tuple[Call, bool]]] = field(default_factory=lambda: defaultdict(list))
    """Of any table's or value's member, by the member's name, each with whether it has a colon."""
    literals: dict[int, str] = field(default_factory=dict)
    """Each of `texts`, by its place."""
    booleans_set: list[Use] = field(default_factory=list)
    """The fields that it sets to what is plainly true or false."""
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
    set_on_own: dict[str, list[Ref | None]] = field(default_factory=lambda: defaultdict(list))
    """The fields that it sets on a parameter called `self`, each with its values."""
    set_on_others: set[str] = field(default_factory=set)
    """Those that it sets on what may be any script's `self`."""
    fields_read: set[str] = field(default_factory=set)
    methods_called: set[str] = field(default_factory=set)
    """With a colon, on anything but a first parameter."""
    texts: set[str] = field(default_factory=set)
    """Its strings, but for those that are only printed."""
    computes_keys: bool = False
    """Whether it reads a field with a computed name, which any of those may be."""
    loose: list[tuple[str, int, Local | None]] = field(default_factory=list)
    """The functions that it declares at file scope and in no table, each with its local unless it is a global."""
    returns: str = ""
    """The name that its last statement returns."""
    spawns: set[str] = field(default_factory=set)
    """The scripts that it gives to a `Spawn` method, as tests do."""
    finds_early: bool = False
    """Whether it looks for an object at file scope."""
    turns_collisions_on: bool = False
    """For a body that may be any."""
    turns_own_collisions_on: bool = False
    """For that of a callback's `self.object`."""

    def engine_calls(self) -> Iterator[Call]:
        """Those whose callee the file cannot have replaced."""
        return (each for each in self.calls if each.callee.certain and not {each.callee.name, each.title} & self.made)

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
