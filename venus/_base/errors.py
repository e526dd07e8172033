"""What Venus reports when a file, a script or a request is wrong."""

import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass

from venus._base.wording import printable

GAME = "game"
"""The id of the project, among its mods."""


def mod_note(mod: str) -> str:
    """What ends a message about a mod."""
    return "" if mod == GAME else f" [mod {mod}]"


Place = tuple[str, int, int]
"""A file, and a line and a column that count from 1. A script's column is 0."""


class Refusal(ValueError):
    """A request that was turned down and changed nothing. Its text is fit to show a modder."""


class SaveError(Refusal):
    """A game could not be saved, or a save could not be restored. Its text has the file and the cause."""


@dataclass(frozen=True, order=True)
class Problem:
    """One mistake in a YAML file. Lines and columns count from 1; both are 0 if the file cannot be read."""

    file: str
    line: int
    column: int
    message: str

    def __str__(self) -> str:
        return printable(f"{_spelt(self.file, self.line, self.column)}: {self.message}")

    @property
    def is_warning(self) -> bool:
        return self.message.startswith("warning: ")


class SceneError(Exception):
    """A scene or settings file was refused. `problems` has every reason, in file order."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(sorted(set(problems)))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@dataclass(frozen=True)
class ScriptError:
    """One failure of a script: a fault in a callback, or a file that did not load."""

    script: str
    """The file that raised, relative to the project if it is inside."""
    line: int | None
    """None if the file could not be read."""
    callback: str | None
    """None if the script failed to load."""
    object: str | None
    """The path of the object whose behavior was running."""
    message: str
    traceback: tuple[str, ...] = ()
    """Script frames only, innermost first."""
    mod: str = GAME
    """The id of the mod at fault; "game" for the project."""
    column: int | None = None
    """Only for a mistake in a YAML file."""

    def __str__(self) -> str:
        context = f" (in {self.callback} of {self.object})" if self.callback else ""
        return printable(f"{place_of(self)}: {self.message}{context}{mod_note(self.mod)}")


def place_of(error: ScriptError) -> str:
    return _spelt(error.script, error.line, error.column)


def _spelt(file: str, line: int | None, column: int | None) -> str:
    return ":".join(str(part) for part in (file, line, line and column) if part)


def host_line(error: BaseException) -> str | None:
    """The last "file:line" that it passed through, outside Venus and Python's own library."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        package, file = str(frame.f_globals.get("__name__")).partition(".")[0], frame.f_code.co_filename
        if package != "venus" and package not in sys.stdlib_module_names and not file.startswith("<"):
            return f"{file}:{line}"
    return None
