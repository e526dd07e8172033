"""Keeps a world's script errors, and logs them without flooding."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from venus._base.errors import GAME, Problem, SceneError, ScriptError, mod_note, place_of
from venus._base.project import Project
from venus._base.wording import printable

_log = logging.getLogger("venus")

MOST_KEPT = 10_000
_SHOWN_PER_MESSAGE = 3
# Errors from one line may differ only in a name or a number.
_SHOWN_PER_PLACE = 10
# Topics, so that no mod can crowd out the others' errors.
_MOST_TRACKED, _MOST_FOR_A_MOD = 10_000, 200


class Journal:
    def __init__(self, project: Project) -> None:
        self._mod_of = project.mod_of
        self._folder_of: Callable[[str], str] = lambda mod: project.label(project.folders[mod])
        self._topics: Counter[str] = Counter()
        self.errors: list[ScriptError] = []
        self.error_count = 0
        self.divert: Callable[[Problem, bool], None] | None = None
        """Takes each problem, and whether it is an error, in place of the log."""
        self._shown: Counter[Hashable] = Counter()
        self._hidden: Counter[str] = Counter()
        self._placed: set[str] = set()

    def error(self, error: ScriptError) -> None:
        """Unless it names a mod, the one whose file it is in is at fault."""
        self.record(replace(error, mod=self._mod_of(error.script)) if error.mod == GAME else error)

    def record(self, error: ScriptError, halted: str | None = None) -> None:
        """For one whose mod is settled. `halted` is the script that it has stopped."""
        if self.divert:
            self.divert(Problem(error.script, error.line or 0, error.column or 0, error.message), True)
            return
        self.error_count += 1
        self.errors.append(error)
        if len(self.errors) > MOST_KEPT:
            del self.errors[: MOST_KEPT // 10]
        # A halt is counted apart, or earlier errors at its line would hide why the script has stopped.
        if halted:
            is_shown = self._admit(f"halts of {halted}", error.message)
        else:
            note = "" if self._mod_of(error.script) == error.mod else mod_note(error.mod)
            is_shown = self._admit(f"errors at {place_of(error)}{note}", error.message, mod=error.mod)
        if is_shown:
            _log.error("%s", "\n    ".join([str(error), *map(printable, error.traceback)]))

    def about_mod(self, mod: str, message: str, is_error: bool = False) -> None:
        """For what no one line of it has done."""
        if is_error:
            self.record(ScriptError(self._folder_of(mod), None, None, None, message, mod=mod))
        else:
            self.warning(self._folder_of(mod), message)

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
            self.note_warned(problem.message.removeprefix("warning: "))
            if self.divert:
                self.divert(problem, False)
            elif self._admit(f"warnings in {problem.file}", problem.message, most=100):
                _log.warning("%s%s", problem, self._note(problem.file))

    def note_warned(self, message: str) -> None:
        if len(self._placed) < _MOST_TRACKED:
            self._placed.add(message)

    def has_warned(self, message: str) -> bool:
        """Whether it has at a line, which is a better place than the running game can give."""
        return message in self._placed

    def skipped(self, mod: str, problems: Iterable[Problem]) -> None:
        self.warnings(replace(each, message=f"the mod {mod} is skipped: {each.message}") for each in problems)

    def warning(self, place: str, message: str, topic: str | None = None) -> None:
        """For one that may come every frame."""
        if self.divert:
            file, _, line = place.rpartition(":")
            self.divert(
                Problem(file, int(line), 0, message) if line.isdecimal() else Problem(place, 0, 0, message), False
            )
        elif self._admit(f"warnings {topic or 'at ' + place}", message, mod=self._mod_of(place)):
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
        self._topics.clear()
        self._placed.clear()

    def _note(self, file: str) -> str:
        return mod_note(self._mod_of(file))

    def _admit(self, topic: str, message: str, most: int = _SHOWN_PER_PLACE, mod: str = GAME) -> bool:
        is_new = topic not in self._shown
        if is_new and self._topics[mod] >= (_MOST_TRACKED if mod == GAME else _MOST_FOR_A_MOD):
            topic = f"errors elsewhere{mod_note(mod)}"
        elif self._shown[topic] < most and self._shown[topic, message] < _SHOWN_PER_MESSAGE:
            self._topics[mod] += is_new
            self._shown.update((topic, (topic, message)))
            return True
        self._hidden[topic] += 1
        if self._hidden[topic] == 1:
            _log.error("%s", printable(f"further {topic} are counted, not shown"))
        return False
