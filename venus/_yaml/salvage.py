"""Finds the patches that fit their own prefabs, and still make a file that uses those fail."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import ceil
from operator import ge
from pathlib import Path
from typing import Generic, TypeVar

from venus._base.errors import Problem, SceneError
from venus._yaml.prefabs import Shelf

_Result = TypeVar("_Result")
# Halves would take as many readings, with twice the patches in all.
_PARTS = 4


class Salvage(Generic[_Result]):
    """Tries the patches in groups, and splits those that fail, so that a sound one costs no reading of its own."""

    def __init__(self, shelf: Shelf, read: Callable[[Shelf], _Result]) -> None:
        self.dropped: dict[Path, Problem] = {}
        self._shelf, self._read = shelf.for_trials(), read
        self._growth = dict(shelf.applied)
        self._targets = {patch: path for path, own in shelf.patches.of.items() for patch in own}
        self._order = {patch: index for index, patch in enumerate(self._targets)}

    def run(self) -> _Result | None:
        """The file without those patches, or None if patches are not the cause."""
        suspects = sorted((patch for patch in self._targets if patch in self._growth), key=self._growth.__getitem__)
        if not suspects or self._failure(self._with([])):
            return None
        # First each for its own faults, and then for what they add up to. The smallest come first, and so are kept.
        self._sift(suspects, None)
        kept: list[Path] = []
        self._sift(suspects, kept)
        return self._read(self._with(kept))

    def _sift(self, group: Sequence[Path], kept: list[Path] | None) -> None:
        """With `kept`, they are tried together with those, and join them if they fit."""
        if not (group := [patch for patch in group if patch not in self.dropped]):
            return
        shelf = self._with([*(kept or ()), *group])
        if not (problem := self._failure(shelf)):
            if kept is not None:
                kept += group
        elif len(group) == 1:
            self._drop(group[0], problem, shelf)
        else:
            size = ceil(len(group) / _PARTS)
            for start in range(0, len(group), size):
                self._sift(group[start : start + size], kept)

    def _drop(self, patch: Path, problem: Problem, shelf: Shelf) -> None:
        self.dropped[patch] = problem
        growth = shelf.applied.get(patch)
        if shelf.overflowed and growth and max(growth) > 0:
            # There is no more room for one that comes later and is no smaller.
            for other in self._shelf.patches.of[self._targets[patch]]:
                later = (self._growth.get(other), self._order[other])
                if later[0] and later > (self._growth[patch], self._order[patch]) and all(map(ge, later[0], growth)):
                    self.dropped.setdefault(other, problem)

    def _with(self, patches: list[Path]) -> Shelf:
        chosen = defaultdict(list)
        for patch in sorted(patches, key=self._order.__getitem__):
            chosen[self._targets[patch]].append(patch)
        return self._shelf.with_only(chosen)

    def _failure(self, shelf: Shelf) -> Problem | None:
        try:
            self._read(shelf)
        except SceneError as error:
            return error.problems[0]
        return None
