"""What a check has found, each thing once."""

import re
from dataclasses import dataclass

from venus._base.errors import Problem
from venus._base.files import fold
from venus._base.wording import printable

# A module's own failure is reported in its file.
_PASSED_ON = re.compile(r"Exec error: require: (?:(?:Load|Exec) error: |.* is halted: )")
_HALT = re.compile(r"(?:Exec error: )?(ran past the .*), so .* is halted")


@dataclass(frozen=True, order=True)
class Finding:
    file: str
    line: int
    column: int
    severity: str
    message: str

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message}")


class Findings:
    def __init__(self) -> None:
        self._found: set[Finding] = set()
        self._halts: dict[str, Finding] = {}
        self.excluded: tuple[str, ...] = ()
        """Folders and files. All that counts there is a failure to load, which is one of whoever required it."""

    def is_excluded(self, file: str) -> bool:
        return any(f"{fold(file)}/".startswith(f"{fold(each)}/") for each in self.excluded)

    def add(self, problem: Problem, error: bool) -> None:
        message = problem.message.removeprefix("warning: ")
        if _PASSED_ON.match(message):
            return
        halt = _HALT.fullmatch(message)
        if self.is_excluded(problem.file) and not (halt or message.startswith(("Exec error: ", "Load error: "))):
            return
        if halt:
            message = f"the code at file scope {halt[1]}"
        severity = "error" if error else "warning"
        finding = Finding(problem.file, max(problem.line, 1), max(problem.column, 1), severity, message)
        if halt:  # Each file that requires it is stopped there too, and not always at the same line.
            self._halts.setdefault(problem.file, finding)
        else:
            self._found.add(finding)

    def excuse_chunk(self, file: str) -> None:
        """For a failure that the check's own circumstances may have caused."""
        self._found -= {each for each in self._found if each.file == file and _is_raised(each)}

    def in_order(self) -> list[Finding]:
        """Where a chunk has failed on a mistake that was also read from its text, only that is given."""
        explained = {
            (each.file, each.line) for each in self._found if each.severity == "error" and not _is_raised(each)
        }
        kept = (each for each in self._found if not (_is_raised(each) and (each.file, each.line) in explained))
        return sorted([*kept, *self._halts.values()])


def _is_raised(finding: Finding) -> bool:
    return finding.message.startswith("Exec error: ")
