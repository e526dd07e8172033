"""Reads each prefab file once, and completes the scenes and prefabs that use them."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from venus._base.collector import uncollected
from venus._base.document import MOST_PROBLEMS, Document, Node
from venus._base.errors import Problem, Refusal, SceneError
from venus._base.limits import Limits
from venus._base.project import PREFABS, Project
from venus._scene.component_type import ComponentType
from venus._yaml.entry import Entry, Tally
from venus._yaml.files import open_document
from venus._yaml.merge import Merger
from venus._yaml.names import Names
from venus._yaml.parser import parse
from venus._yaml.patches import Patches, ignored
from venus._yaml.scene import Draft, read_prefab

_Key = tuple[Path, bool]
"""A file, and whether it is read as UI."""
_Problems = tuple[Problem, ...]
_Trees = tuple[tuple[Entry, ...], tuple[Entry, ...]]


@dataclass(frozen=True)
class Prefab:
    file: str
    ui: bool
    root: Entry
    serial: int
    """New with each reading."""
    uses: frozenset[Path]
    """The files that it names itself, its patches, and those that they name."""


def misfit(prefab: Prefab, user: str) -> str:
    fits, here = ("UI", "3D") if prefab.ui else ("3D", "UI")
    return f"{prefab.file} is a {fits} prefab, and {user} is a {here} object"


class Shelf:
    def __init__(self, project: Project, types: Mapping[str, ComponentType], limits: Limits) -> None:
        self.names = Names(project)
        self.patches = Patches(project, PREFABS)
        self.warnings: list[Problem] = list(self.patches.strays.values())
        self.ignored: dict[Path, _Problems] = {}
        """Why each patch that did not fit its prefab was left out."""
        self.applied: set[Path] = set()
        self.by_name: dict[tuple[str, bool | None], Prefab] = {}
        """What `Library.prefab` has given, since a game may ask for one thousands of times a second."""
        self._only: frozenset[Path] | None = None
        self._project, self._types, self._limits = project, types, limits
        self._serials = count(1)
        self._parsed: dict[Path, tuple[Document, Node]] = {}
        self._prefabs: dict[_Key, Prefab] = {}
        self._failures: dict[_Key, _Problems] = {}
        self._unparsable: dict[Path, _Problems] = {}

    def has_read(self, path: Path) -> bool:
        return path in self._parsed or path in self._unparsable

    def get(
        self,
        path: Path,
        ui: bool | None,
        loading: Callable[[], AbstractContextManager[object]] = nullcontext,
        likely: bool = False,
    ) -> Prefab:
        """With `ui` None it may be of either kind, and `likely` is tried first."""
        failures: list[_Problems] = []
        for kind in (likely, not likely) if ui is None else (ui,):
            key = (path, kind)
            if key not in self._prefabs and key not in self._failures:
                with loading(), uncollected():
                    self._load(key)
            if prefab := self._prefabs.get(key):
                return prefab
            failures.append(self._failures[key])
        # It is likelier to be of the kind in which it has fewer mistakes.
        fewest = min(failures, key=len)
        raise SceneError(fewest)

    def complete(self, draft: Draft) -> _Trees:
        """A scene's 3D and UI objects with their prefabs merged in. Raises SceneError with every problem."""
        for key in self._link(draft, {}, set()):
            self._load(key)
        return self._merge(draft, "the scene")

    def with_only(self, patches: frozenset[Path]) -> Shelf:
        """A shelf on which every other patch is left out."""
        shelf = copy(self)
        shelf._only, shelf._prefabs, shelf._failures = patches, {}, {}
        shelf.warnings, shelf.ignored, shelf.applied, shelf.by_name = [], {}, set(), {}
        return shelf

    def revised(self, changed: set[Path]) -> Shelf:
        """A shelf that has read those files, and what depends on them, again. Raises SceneError if any is invalid."""
        patches = Patches(self._project, PREFABS)
        if strays := [problem for path, problem in patches.strays.items() if path in changed]:
            raise SceneError(strays)
        patched = patches.targets(changed)
        edited_patches = changed.intersection(patch for path in patched for patch in patches.of[path])
        # A patch may also have come or gone unannounced.
        outdated = changed | {path for path, _ in self._prefabs if patches.of.get(path) != self.patches.of.get(path)}
        outdated |= patched
        # A prefab is shelved after those that it uses.
        for (path, _), prefab in self._prefabs.items():
            if prefab.uses & outdated:
                outdated.add(path)
        shelf = copy(self)
        shelf.names, shelf.warnings = Names(self._project), list(self.warnings)
        shelf.patches, shelf.applied, shelf.by_name = patches, set(self.applied), {}
        current = {patch for path, own in patches.of.items() if path not in outdated for patch in own}
        shelf.ignored = {patch: why for patch, why in self.ignored.items() if patch in current}
        shelf._parsed = {path: each for path, each in self._parsed.items() if path not in changed}
        shelf._prefabs = {key: each for key, each in self._prefabs.items() if key[0] not in outdated}
        shelf.forget_failures()
        in_use = dict(key for key in self._prefabs if key[0] in outdated)
        # An edit may turn a prefab from 3D to UI. Whether that fits is for its users to say.
        for path in (*in_use, *patched, *(path for path in changed - edited_patches if path.exists())):
            shelf.get(path, None, likely=in_use.get(path, False))
        if problems := [problem for patch in edited_patches for problem in shelf.ignored.get(patch, ())]:
            raise SceneError(problems)
        return shelf

    def forget_failures(self) -> None:
        valid = {path for path, _ in self._prefabs} | (self.applied - self.ignored.keys())
        self._parsed = {path: each for path, each in self._parsed.items() if path in valid}
        self._failures, self._unparsable = {}, {}

    def _load(self, key: _Key) -> None:
        """Without recursion, since files can chain further than Python's stack goes."""
        chain: dict[_Key, Generator[_Key]] = {}
        chain[key] = self._read(key, chain)
        while chain:
            if needed := next(chain[next(reversed(chain))], None):
                chain[needed] = self._read(needed, chain)
            else:
                chain.popitem()

    def _read(self, key: _Key, chain: Mapping[_Key, object]) -> Generator[_Key]:
        """Shelves a prefab or its failure. Yields each prefab that has to be loaded first."""
        path, ui = key
        uses: set[Path] = set()
        try:
            draft = self._draft(key)
            yield from self._link(draft, chain, uses)
            (root,) = self._merge(draft, "the prefab")[ui]
        except SceneError as error:
            self._failures[key] = error.problems[: 2 * MOST_PROBLEMS]
            return
        root = draft.named(root)
        if (path, not ui) not in self._prefabs:
            self.warnings += draft.warnings
        for patch in self.patches.of.get(path, ()):
            if self._only is None or patch in self._only:
                root = yield from self._patch(root, (patch, ui), chain, uses)
        self._prefabs[key] = Prefab(draft.file, ui, root, next(self._serials), frozenset(uses))

    def _patch(
        self, root: Entry, key: _Key, chain: Mapping[_Key, object], uses: set[Path]
    ) -> Generator[_Key, None, Entry]:
        """Gives `root` as it was, if anything is wrong with the patch."""
        patch, ui = key
        uses.add(patch)
        failed_before = set(self._failures)
        try:
            draft = self._draft(key)
            yield from self._link(draft, chain, uses)
            merger, tally = Merger(self._limits, self.names.script, patching=True), Tally(self._limits)
            if not draft.problems:
                patched = merger.merge(root, (draft.ui if ui else draft.objects)[0])
                tally.add(patched)
            if excess := tally.excess("the prefab"):
                draft.problems.add(Problem(*draft.place, excess))
            if draft.problems or merger.problems:
                raise SceneError([*draft.problems, *merger.problems])
        except SceneError as error:
            # A prefab that it used may have failed only for the cycle that it made.
            self._failures = {each: why for each, why in self._failures.items() if each in failed_before}
            label = self._project.label(patch)
            self.ignored[patch] = tuple(ignored(each, label) for each in error.problems[:MOST_PROBLEMS])
            self.warnings += self.ignored[patch]
            return root
        self.applied.add(patch)
        self.warnings += draft.warnings
        return patched

    def _draft(self, key: _Key) -> Draft:
        document, node = self._parse(key[0])
        return read_prefab(document.fork(), node, key[1], self._project, self._types, self._limits)

    def _parse(self, path: Path) -> tuple[Document, Node]:
        if not self.has_read(path):
            try:
                document = open_document(self._project, path, self._limits)
                self._parsed[path] = document, parse(document, self._limits)
            except SceneError as error:
                self._unparsable[path] = error.problems
        if path in self._unparsable:
            raise SceneError(self._unparsable[path])
        return self._parsed[path]

    def _link(self, draft: Draft, chain: Mapping[_Key, object], uses: set[Path]) -> Generator[_Key]:
        """Gives each `prefab:` key its object. Yields each prefab that has to be loaded first."""
        missing: dict[str, str] = {}
        for use, ui in draft.uses:
            if len(draft.problems) >= MOST_PROBLEMS:
                break
            if use.name not in missing:
                try:
                    path = self.names.prefab(use.name)
                except Refusal as refusal:
                    missing[use.name] = str(refusal)
            if use.name in missing:
                draft.problems.add(Problem(*use.place, missing[use.name]))
                continue
            key = (path, ui)
            uses.add(path)
            if key in chain:
                files = [self._project.label(each) for each, _ in (*chain, key)][list(chain).index(key) :]
                draft.problems.add(Problem(*use.place, f"the prefabs form a cycle: {' -> '.join(files)}"))
                continue
            if key not in self._prefabs and key not in self._failures:
                yield key
            if key in self._prefabs:
                use.root = self._prefabs[key].root
                continue
            draft.problems.update(self._failures[key])
            other = (path, not ui)
            if other not in self._prefabs and other not in self._failures and other not in chain:
                yield other
            if other in self._prefabs:
                draft.problems.add(Problem(*use.place, misfit(self._prefabs[other], "this")))

    def _merge(self, draft: Draft, subject: str) -> _Trees:
        merger, tally = Merger(self._limits, self.names.script), Tally(self._limits)
        try:
            trees = merger.expand(draft.objects, tally, subject), merger.expand(draft.ui, tally, subject)
        except SceneError as error:
            raise SceneError([*draft.problems, *error.problems]) from None
        if excess := tally.excess(subject):
            draft.problems.add(Problem(*draft.place, excess))
        if draft.problems or merger.problems:
            raise SceneError([*draft.problems, *merger.problems[:MOST_PROBLEMS]])
        return trees
