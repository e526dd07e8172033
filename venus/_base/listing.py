"""What is in a folder, by each way in which a name may be meant."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from venus._base.files import fold, name_text
from venus._base.wording import did_you_mean, quote

# Each suggestion compares the name with every other.
_MOST_COMPARISONS = 20_000


class Listing:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = frozenset(names)
        self._comparisons = 0

    @cached_property
    def entries(self) -> dict[str, str]:
        """By their text."""
        return {name_text(name): name for name in self.names}

    @cached_property
    def folded(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for entry in self.entries:
            groups[fold(entry)].append(entry)
        return groups

    @cached_property
    def _namesakes(self) -> dict[str, str]:
        """The first entry for each stem that it may be taken for."""
        found: dict[str, str] = {}
        for entry in sorted(self.entries):
            parts = fold(entry).split(".")
            for count in range(1, len(parts) + 1):
                found.setdefault(".".join(parts[:count]), entry)
        return found

    def hint(self, spellings: list[str], whole: bool) -> str:
        """Suggests only what would be found, and never the name that was asked for."""
        stem = posixpath.splitext(spellings[0])[0]
        if namesake := self._namesakes.get(fold(stem)):  # A folder, or a file that an editor saved as `spin.lua.txt`.
            return f", only {quote(namesake)}"
        if self._comparisons > _MOST_COMPARISONS:
            return ""
        self._comparisons += len(self.names)
        if whole:  # The suffix has to be written.
            return did_you_mean(spellings[0], self.entries)
        suffixes = {posixpath.splitext(each)[1].lower() for each in spellings}
        parts = map(posixpath.splitext, self.entries)
        return did_you_mean(stem, (name for name, ending in parts if ending.lower() in suffixes))
