"""Reads each prefab file once, and completes the scenes and prefabs that use them."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from functools import cache
from itertools import count, islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from venus._base.collector import uncollected
from venus._base.document import MOST_PROBLEMS, Document, Node
from venus._base.errors import Problem, Refusal, SceneError
from venus._base.limits import Limits
from venus._base.project import PREFABS, Project
from venus._scene.component_type import ComponentType
from venus._yaml.entry import Entry, Size, Tally
from venus._yaml.files import open_document
from venus._yaml.merge import Merger
from venus._yaml.misfits import misfits
from venus._yaml.names import Names
from venus._yaml.parser import parse
from venus._yaml.patcher import Patcher
from venus._yaml.patches import Patches, reasons
from venus._yaml.scene import Draft, read_prefab

_Key = tuple[Path, bool]
"""A file, and whether it is read as UI."""
_Problems = tuple[Problem, ...]
_Trees = tuple[tuple[Entry, ...], tuple[Entry, ...]]


class Prefab(Struct, frozen=True):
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
    def __init__(
        self, project: Project, types: Mapping[str, ComponentType], limits: Limits, last_mod: str | None
    ) -> None:
        self.names = Names(project)
        self.patches = Patches(project, PREFABS, last_mod)
        self.warnings: list[Problem] = list(self.patches.strays.values())
        self.ignored: dict[Path, _Problems] = {}
        """Why each patch that did not fit its prefab was left out."""
        self.applied: dict[Path, Size] = {}
        """What each of the others has added."""
        self.overflowed = False
        """Whether a file has failed for a total, such as the number of objects."""
        self.by_name: dict[tuple[str, bool | None], Prefab] = {}
        """What `Library.prefab` has given, since a game may ask for one thousands of times a second."""
        self._only: Mapping[Path, Sequence[Path]] | None = None
        self._script_file: Callable[[str], Path | str] = self.names.script
        self._reusable: dict[_Key, Draft] | None = None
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

    def complete(self, draft: Draft, kept: Size | None = None) -> tuple[_Trees, list[Problem]]:
        """A scene's 3D and UI objects with their prefabs merged in, and its warnings. They have to fit beside `kept`.

        Raises SceneError with every problem.
        """
        draft = replace(draft, problems=set(draft.problems), warnings=list(draft.warnings))
        self.link(draft)
        return self._merge(draft, "the scene", kept), draft.warnings

    def link(self, draft: Draft, rescue: Callable[[Path, bool], Prefab | None] | None = None) -> None:
        """Gives each `prefab:` key its object, or the draft a problem. `rescue` is asked for a prefab that fails."""
        for key in self._link(draft, {}, set(), rescue):
            self._load(key)

    def for_trials(self) -> Shelf:
        """A copy for `with_only`, which looks each script up once, and reads each patch once if it can."""
        shelf = copy(self)
        shelf._script_file, shelf._reusable = cache(self.names.script), {}
        return shelf

    def with_only(self, patches: Mapping[Path, Sequence[Path]]) -> Shelf:
        """A shelf on which every other patch is left out. They are given by prefab."""
        shelf = copy(self)
        shelf._only, shelf._prefabs, shelf._failures, shelf.overflowed = patches, {}, {}, False
        shelf.warnings, shelf.ignored, shelf.applied, shelf.by_name = [], {}, {}, {}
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
        shelf.patches, shelf.applied, shelf.by_name = patches, dict(self.applied), {}
        shelf._script_file = shelf.names.script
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
        valid = {path for path, _ in self._prefabs} | (self.applied.keys() - self.ignored.keys())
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
            roots = self._merge(draft, "the prefab")[ui]
        except SceneError as error:
            self._failures[key] = error.problems[: 2 * MOST_PROBLEMS]
            return
        root = draft.named(roots[0])
        if (path, not ui) not in self._prefabs:
            self.warnings += draft.warnings
        if patches := (self.patches.of if self._only is None else self._only).get(path):
            root = yield from self._patch(root, [(patch, ui) for patch in patches], chain, uses)
        self._prefabs[key] = Prefab(draft.file, ui, root, next(self._serials), frozenset(uses))

    def _patch(
        self, root: Entry, patches: list[_Key], chain: Mapping[_Key, object], uses: set[Path]
    ) -> Generator[_Key, None, Entry]:
        """Gives `root` with those that fit."""
        drafts: dict[Path, Draft] = {}
        for key in patches:
            uses.add(key[0])
            failed_before = len(self._failures)
            try:
                draft = self._patch_draft(key)
                yield from self._link(draft, chain, uses)
                if draft.problems:
                    raise SceneError(draft.problems)
                drafts[key[0]] = draft
            except SceneError as error:
                # A prefab that it used may have failed only for the cycle that it made.
                while len(self._failures) > failed_before:
                    self._failures.popitem()
                self._ignore(key[0], error.problems)
        patcher = Patcher(self._limits, self._script_file, "the prefab", 1, root.size)
        outcome = patcher.apply((root,), {patch: draft.ui or draft.objects for patch, draft in drafts.items()})
        for patch, problems in outcome.failures.items():
            self._ignore(patch, problems)
        self.applied |= outcome.growth
        self.warnings += [*outcome.warnings, *(each for patch in outcome.growth for each in drafts[patch].warnings)]
        return outcome.tops[0]

    def _ignore(self, patch: Path, problems: _Problems) -> None:
        self.ignored[patch] = reasons(problems, self._project.label(patch))
        self.warnings += self.ignored[patch]

    def _patch_draft(self, key: _Key) -> Draft:
        if self._reusable and key in self._reusable:
            return self._reusable[key]
        draft = self._draft(key, is_patch=True)
        if self._reusable is not None and not draft.uses:  # Each shelf has prefabs of its own to link.
            self._reusable[key] = draft
        return draft

    def _draft(self, key: _Key, is_patch: bool = False) -> Draft:
        document, node = self._parse(key[0])
        return read_prefab(document.fork(), node, key[1], self._project, self._types, self._limits, is_patch)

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

    def _link(
        self,
        draft: Draft,
        chain: Mapping[_Key, object],
        uses: set[Path],
        rescue: Callable[[Path, bool], Prefab | None] | None = None,
    ) -> Generator[_Key]:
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
            if prefab := self._prefabs.get(key) or (rescue and rescue(path, ui)):
                use.root = prefab.root
                continue
            draft.problems.update(self._failures[key])
            other = (path, not ui)
            if other not in self._prefabs and other not in self._failures and other not in chain:
                yield other
            if other in self._prefabs:
                draft.problems.add(Problem(*use.place, misfit(self._prefabs[other], "this")))

    def _merge(self, draft: Draft, subject: str, kept: Size | None = None) -> _Trees:
        merger, tally = Merger(self._limits, self._script_file), Tally(self._limits)
        try:
            trees = merger.expand(draft.objects, tally, subject), merger.expand(draft.ui, tally, subject)
        except SceneError as error:
            self.overflowed |= merger.overflowed
            raise SceneError([*draft.problems, *error.problems]) from None
        beside = kept and (tally.size + kept).excess(self._limits, f"with the kept objects, {subject}")
        if excess := tally.excess(subject) or beside:
            self.overflowed = True
            draft.problems.add(Problem(*draft.place, excess))
        if not (draft.problems or merger.problems):
            draft.problems.update(islice(misfits(trees[0] + trees[1]), MOST_PROBLEMS))
        if draft.problems or merger.problems:
            raise SceneError([*draft.problems, *merger.problems[:MOST_PROBLEMS]])
        draft.warnings += merger.warnings[:MOST_PROBLEMS]
        return trees
