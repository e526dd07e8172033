"""The messages of the project and its mods, by language. A file is read when its language is first needed."""

from collections.abc import Iterator
from pathlib import Path

from venus._base.errors import Problem, SceneError
from venus._base.wording import did_you_mean
from venus._features.feature import Context
from venus._features.locale.files import Contents, File, find_files, read_file
from venus._features.locale.languages import lineage
from venus._features.locale.messages import Message

# Each suggestion compares a key with every other.
_MOST_COMPARISONS = 10_000


class Catalog:
    def __init__(self, context: Context, default: str) -> None:
        self.default = default
        self._project, self._limits, self._journal = context.options.project, context.options.limits, context.journal
        self._untimed = context.runtime.watchdog.pause
        """The script that happens to need a file first does not answer for its size."""
        self._files: dict[str, list[File]] | None = None
        self._contents: dict[Path, Contents] = {}
        self._reported: set[Problem] = set()
        self._comparisons = 0

    def inherit(self, before: "Catalog") -> None:
        self._files, self._contents, self._reported = before._files, dict(before._contents), set(before._reported)

    @property
    def files(self) -> dict[str, list[File]]:
        """By language, in the order of the mods."""
        if self._files is None:
            with self._untimed():
                files, warnings = find_files(self._project)
            self._files = {}
            for file in files:
                self._files.setdefault(file.language, []).append(file)
            self._report(warnings)
        return self._files

    def languages(self) -> list[str]:
        return sorted({self.default, *self.files})

    def speaks(self, language: str) -> bool:
        return any(each in self.files or each in lineage(self.default) for each in lineage(language))

    def messages(self, file: File) -> dict[str, Message]:
        if file.path not in self._contents:
            with self._untimed():
                self._contents[file.path] = read_file(self._project, file.path, self._limits)
            self._report(self._contents[file.path].problems)
        return self._contents[file.path].messages

    def keys(self, *languages: str) -> dict[str, Message]:
        """All that those languages' own files have."""
        files = (file for language in languages for file in self.files.get(language, ()))
        return {key: message for file in files for key, message in self.messages(file).items()}

    def has(self, key: str, language: str) -> bool:
        return any(key in self.messages(file) for file in self.files.get(language, ()))

    def candidates(self, key: str, language: str) -> Iterator[tuple[Message, str]]:
        """The sound messages of a key, best first. Each has the language whose plurals and numbers it is to use."""
        chosen = lineage(language)
        for each in dict.fromkeys([*chosen, *lineage(self.default)]):
            for file in reversed(self.files.get(each, ())):
                if message := self.messages(file).get(key):
                    self._report([problem] if (problem := message.problem()) else [])
                    if isinstance(message.blank, str):
                        yield message, language if each in chosen else self.default

    def suggest(self, key: str) -> str:
        if self._comparisons >= _MOST_COMPARISONS:
            return ""
        keys = self.keys(*lineage(self.default)).keys() - {key}
        self._comparisons += len(keys)
        with self._untimed():
            return did_you_mean(key, sorted(keys)) if len(keys) <= _MOST_COMPARISONS else ""

    def review(self) -> None:
        """Reports all that is wrong with any file."""
        for files in self.files.values():
            for file in files:
                self._report([each for message in self.messages(file).values() if (each := message.problem())])

    def refresh(self, saved: list[Path]) -> list[Problem]:
        """Takes in files that were saved or deleted. One that cannot be read stays as it was, and this gives why."""
        self._files, self._reported, self._comparisons = None, set(), 0
        present = {file.path for files in self.files.values() for file in files}
        self._contents = {path: each for path, each in self._contents.items() if path in present}
        fatal = []
        for path in filter(present.__contains__, saved):
            if (fresh := read_file(self._project, path, self._limits)).readable:
                self._contents[path] = fresh
                self._report([*fresh.problems, *filter(None, map(Message.problem, fresh.messages.values()))])
            else:
                fatal += fresh.problems
        self._reported.update(fatal)
        return fatal

    def _report(self, problems: list[Problem]) -> None:
        if news := [each for each in problems if each not in self._reported]:
            self._reported.update(news)
            self._journal.warnings(each for each in news if each.is_warning)
            if errors := [each for each in news if not each.is_warning]:
                self._journal.refused(SceneError(errors))
