"""The messages of the project and its mods, by language. A file is read when its language is first needed."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from venus._base.errors import Problem, SceneError
from venus._base.journal import Journal
from venus._base.wording import did_you_mean
from venus._features.locale.files import Contents, File, find_files, read_file
from venus._features.locale.languages import lineage
from venus._features.locale.messages import Message
from venus._vm.options import Options

# Each suggestion compares a key with every other.
_MOST_COMPARISONS = 50_000


class Catalog:
    def __init__(self, options: Options, journal: Journal, default: str) -> None:
        self.default = default
        self._project, self._limits, self._journal = options.project, options.limits, journal
        self._contents: dict[Path, Contents] = {}
        self._reported: set[Problem] = set()
        self._comparisons = 0

    @cached_property
    def files(self) -> dict[str, list[File]]:
        """By language, in the order of the mods."""
        files, warnings = find_files(self._project)
        self._report(warnings)
        by_language: dict[str, list[File]] = {}
        for file in files:
            by_language.setdefault(file.language, []).append(file)
        return by_language

    def languages(self) -> list[str]:
        return sorted({self.default, *self.files})

    def speaks(self, language: str) -> bool:
        return any(each in self.files or each in lineage(self.default) for each in lineage(language))

    def messages(self, file: File) -> dict[str, Message]:
        if file.path not in self._contents:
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
        if self._comparisons > _MOST_COMPARISONS:
            return ""
        keys = self.keys(*lineage(self.default)).keys() - {key}
        self._comparisons += len(keys)
        return did_you_mean(key, sorted(keys)) if len(keys) <= _MOST_COMPARISONS else ""

    def review(self) -> None:
        """Reports all that is wrong with any file."""
        for files in self.files.values():
            for file in files:
                self._report([each for message in self.messages(file).values() if (each := message.problem())])

    def refresh(self, saved: list[Path]) -> None:
        """Takes in files that were saved or deleted. If one cannot be read, raises SceneError and changes nothing."""
        present = {file.path for file in find_files(self._project)[0]}
        fresh = {path: read_file(self._project, path, self._limits) for path in saved if path in present}
        if fatal := [problem for each in fresh.values() if not each.readable for problem in each.problems]:
            raise SceneError(fatal)
        self.__dict__.pop("files", None)
        self._contents = {path: each for path, each in self._contents.items() if path in present} | fresh
        self._reported, self._comparisons = set(), 0
        for each in fresh.values():
            self._report([*each.problems, *filter(None, map(Message.problem, each.messages.values()))])

    def _report(self, problems: list[Problem]) -> None:
        if news := [each for each in problems if each not in self._reported]:
            self._reported.update(news)
            self._journal.warnings(each for each in news if each.is_warning)
            if errors := [each for each in news if not each.is_warning]:
                self._journal.refused(SceneError(errors))
