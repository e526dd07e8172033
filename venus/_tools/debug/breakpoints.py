"""The editor's breakpoints. Lua tries their conditions, and the hits are counted here."""

import itertools
import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from venus._tools.debug.arguments import SourceBreakpoint
from venus._tools.debug.statements import Statements

_HITS = re.compile(r"\s*(==?|>=?|<=?|%|)\s*0*([1-9]\d{0,17}|0)\s*", re.ASCII)
_TESTS: dict[str, Callable[[int, int], bool]] = {
    **dict.fromkeys(("", "=", "=="), operator.eq),
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "%": lambda hits, every: every > 0 and hits % every == 0,
}


@dataclass
class Breakpoint:
    id: int
    asked: SourceBreakpoint
    """With its line counted from 1."""
    is_fresh: bool
    """Set in the past, so its log messages there have not been written."""

    @property
    def problem(self) -> str | None:
        text = (self.asked.hit_condition or "").strip()
        return (
            f'a hit count is such as "5", ">= 5" or "% 5", not "{text}"' if text and not _HITS.fullmatch(text) else None
        )

    def is_due(self, hits: int) -> bool:
        found = _HITS.fullmatch(self.asked.hit_condition or "")
        return not found or _TESTS[found[1]](hits, int(found[2]))


class Breakpoints:
    def __init__(self) -> None:
        self.by_file: dict[Path, list[Breakpoint]] = {}
        self.by_id: dict[int, Breakpoint] = {}
        self.hits: dict[int, int] = {}
        self.stops_at_errors = False
        self.version = 0
        self._ids = itertools.count(1)

    def replace(self, file: Path, asked: Iterable[SourceBreakpoint], is_past: bool) -> list[Breakpoint]:
        """An editor sends all of a file's at each change. Those that are as they were keep their counts."""
        old = {each.asked: each for each in self.by_file.pop(file, ())}
        new = [old.pop(each) if each in old else Breakpoint(next(self._ids), each, is_past) for each in asked]
        if new:
            self.by_file[file] = new
        self.by_id = {each.id: each for listed in self.by_file.values() for each in listed}
        self.version += 1
        return new

    def clear(self) -> None:
        self.by_file, self.by_id, self.stops_at_errors = {}, {}, False

    def count(self, number: int) -> Breakpoint | None:
        """Counts a hit, and gives the breakpoint if that is one that it is for."""
        hits = self.hits[number] = self.hits.get(number, 0) + 1
        found = self.by_id.get(number)
        return found if found and found.is_due(hits) else None

    def for_lua(self, file: Path, statements: Statements) -> dict[int, list[dict[str, Any]]]:
        by_line: dict[int, list[dict[str, Any]]] = {}
        for each in self.by_file.get(file, ()):
            if not each.problem and (line := statements.place(each.asked.line)):
                condition, message = (each.asked.condition or "").strip(), each.asked.log_message
                entry = {"id": each.id, "condition": condition or None, "parts": parts_of(message) if message else None}
                by_line.setdefault(line, []).append(entry)
        return by_line


def parts_of(message: str) -> list[str]:
    """Text and the expressions in braces, in turn. A brace that is never closed is text."""
    parts, depth, done, opened = list[str](), 0, 0, 0
    for found in re.finditer("[{}]", message):
        if found[0] == "{":
            opened, depth = opened if depth else found.start(), depth + 1
        elif depth:
            depth -= 1
            if not depth and message[opened + 1 : found.start()].strip():
                parts += message[done:opened], message[opened + 1 : found.start()]
                done = found.end()
    return [*parts, message[done:]]
