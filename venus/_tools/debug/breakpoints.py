"""The editor's breakpoints. Lua tries their conditions and counts their hits, since a hot loop has very many."""

import ctypes
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from venus._tools.debug.arguments import SourceBreakpoint
from venus._tools.debug.statements import Statements

_HITS = re.compile(r"\s*(==?|>=?|<=?|%|)\s*0*([1-9]\d{0,17}|0)\s*", re.ASCII)
_MOST_HITS = 2**50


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

    @property
    def due(self) -> dict[str, int]:
        """The hits that it is for: from the `first` to the `last`, those that are a multiple of `every`."""
        found = _HITS.fullmatch(self.asked.hit_condition or "")
        test, number = (found[1], min(int(found[2]), _MOST_HITS)) if found else (">", 0)
        first = {">": number + 1, "<": 0, "<=": 0}.get(test, number)
        last = {"<": number - 1, ">": _MOST_HITS, ">=": _MOST_HITS, "%": number and _MOST_HITS}.get(test, number)
        return {"first": first, "last": last, "every": max(number, 1) if test == "%" else 1}


class Breakpoints:
    def __init__(self) -> None:
        self.by_file: dict[Path, list[Breakpoint]] = {}
        self.by_id: dict[int, Breakpoint] = {}
        # By id. None is ever freed, since Lua has its address.
        self._counters: defaultdict[int, ctypes.c_double] = defaultdict(ctypes.c_double)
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

    @property
    def hits(self) -> dict[int, int]:
        return {number: int(counter.value) for number, counter in self._counters.items()}

    @hits.setter
    def hits(self, hits: dict[int, int]) -> None:
        for number, counter in self._counters.items():
            counter.value = hits.get(number, 0)

    def for_lua(self, file: Path, statements: Statements) -> dict[int, list[dict[str, Any]]]:
        by_line: dict[int, list[dict[str, Any]]] = {}
        for each in self.by_file.get(file, ()):
            if not each.problem and (line := statements.place(each.asked.line)):
                condition, message = (each.asked.condition or "").strip(), each.asked.log_message
                entry = {"id": each.id, "condition": condition or None, "parts": parts_of(message) if message else None}
                by_line.setdefault(line, []).append(
                    entry | each.due | {"counter": ctypes.addressof(self._counters[each.id])}
                )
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
