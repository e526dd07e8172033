"""Keeps a world's script errors, and logs them without flooding."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from venus._base.errors import GAME, Problem, SceneError, ScriptError, mod_note, place_of
from venus._base.wording import printable

_log = logging.getLogger("venus")

MOST_KEPT = 10_000
_SHOWN_PER_MESSAGE = 3
# Errors from one line may differ only in a name or a number.
_SHOWN_PER_PLACE = 10
_MOST_TRACKED = 10_000
_HALT = re.compile(r", so (.+) is halted$")


class Journal:
    def __init__(self, mod_of: Callable[[str], str]) -> None:
        """`mod_of` tells whose a file is."""
        self._mod_of = mod_of
        self.errors: list[ScriptError] = []
        self.error_count = 0
        self.divert: Callable[[Problem, bool], None] | None = None
        """Takes each problem, and whether it is an error, in place of the log."""
        self._shown: Counter[Hashable] = Counter()
        self._hidden: Counter[str] = Counter()

    def error(self, error: ScriptError, callers: Iterable[str] = ()) -> None:
        """`callers` are the files that led to it, outermost first. The first of them that is a mod's is at fault."""
        if self.divert:
            self.divert(Problem(error.script, error.line or 0, error.column or 0, error.message), True)
            return
        halt = _HALT.search(error.message)
        if error.mod == GAME:
            files = (halt[1] if halt else "", *callers, error.script)
            error = replace(error, mod=next((mod for mod in map(self._mod_of, files) if mod != GAME), GAME))
        self.error_count += 1
        self.errors.append(error)
        if len(self.errors) > MOST_KEPT:
            del self.errors[: MOST_KEPT // 10]
        # A halt is counted apart, or earlier errors at its line would hide why the script has stopped.
        if self._admit(f"halts of {halt[1]}" if halt else f"errors at {place_of(error)}", error.message):
            _log.error("%s", "\n    ".join([str(error), *map(printable, error.traceback)]))

    def refused(self, error: SceneError) -> None:
        """For a file that a running game asked for."""
        for problem in error.problems:
            line, column = problem.line or None, problem.column or None
            self.error(ScriptError(problem.file, line, None, None, problem.message, column=column))

    def parked(self, script: str, path: str, faults: int, frames: int) -> None:
        if self._admit(f"instances of {script} parked", ""):
            message = f"{script}: parked on {path} after {faults} faults within {frames} frames"
            _log.error("%s", printable(f"{message}; it stays off until its script is reloaded{self._note(script)}"))

    def warnings(self, problems: Iterable[Problem]) -> None:
        for problem in sorted(set(problems)):
            if self.divert:
                self.divert(problem, False)
            elif self._admit(f"warnings in {problem.file}", problem.message, most=100):
                _log.warning("%s%s", problem, self._note(problem.file))

    def skipped(self, mod: str, problems: Iterable[Problem]) -> None:
        self.warnings(replace(each, message=f"the mod {mod} is skipped: {each.message}") for each in problems)

    def warning(self, place: str, message: str, topic: str | None = None) -> None:
        """For one that may come every frame."""
        if self.divert:
            file, _, line = place.rpartition(":")
            self.divert(
                Problem(file, int(line), 0, message) if line.isdecimal() else Problem(place, 0, 0, message), False
            )
        elif self._admit(f"warnings {topic or 'at ' + place}", message):
            _log.warning("%s", printable(f"{place}: warning: {message}{self._note(place)}"))

    def flush(self) -> None:
        """Log how many were only counted."""
        for topic, count in self._hidden.items():
            _log.error("%s", printable(f"{count:,} more {topic}"))
        self._hidden.clear()

    def start_afresh(self) -> None:
        """After an edit, an error is news again."""
        self.flush()
        self._shown.clear()

    def _note(self, file: str) -> str:
        return mod_note(self._mod_of(file))

    def _admit(self, topic: str, message: str, most: int = _SHOWN_PER_PLACE) -> bool:
        if topic not in self._shown and len(self._shown) >= _MOST_TRACKED:
            topic = "errors elsewhere"
        elif self._shown[topic] < most and self._shown[topic, message] < _SHOWN_PER_MESSAGE:
            self._shown.update((topic, (topic, message)))
            return True
        self._hidden[topic] += 1
        if self._hidden[topic] == 1:
            _log.error("%s", printable(f"further {topic} are counted, not shown"))
        return False
