"""The library that reads scenes, and caches prefabs."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from venus._base.collector import uncollected
from venus._base.document import Document
from venus._base.errors import Problem, SceneError
from venus._base.files import real_path
from venus._base.limits import Limits
from venus._base.project import PREFABS, YAML_SUFFIXES, Project
from venus._scene.component_type import ComponentType
from venus._yaml.files import open_document
from venus._yaml.names import MOST_SPELLINGS
from venus._yaml.parser import parse
from venus._yaml.patches import ignored, kind_of_patch
from venus._yaml.prefabs import Prefab, Shelf
from venus._yaml.scene import Draft, Scene, read_prefab, read_scene

_Result = TypeVar("_Result")
# In bytes. A smaller scene is read in about the time that the cache takes.
_LEAST_CACHED = 32 << 10


class Library:
    def __init__(self, project: Project, types: Mapping[str, ComponentType], limits: Limits) -> None:
        self.loading: Callable[[], AbstractContextManager[object]] = nullcontext
        """Surrounds the first reading of a prefab, which is no script's doing."""
        self._project, self._types, self._limits = project, types, limits
        self._shelf = Shelf(project, types, limits)
        # Files whose last edit was turned down. Mending another file may be all that they lack.
        self._behind: set[Path] = set()
        # The prefabs that failed with every patch applied, and what came of leaving some out.
        self._salvaged: dict[tuple[Path, bool | None], Prefab | None] = {}

    def scene(self, path: Path) -> Scene:
        """Read afresh each time, unlike its prefabs. Raises SceneError with every problem."""
        return self.read(open_document(self._project, path, self._limits), False)

    def editable(self, path: Path) -> Scene:
        """As `scene`, but a prefab's file gives its one object, without the patches of mods."""
        return self.read(open_document(self._project, path, self._limits), self.is_prefab(path))

    def read(self, document: Document, is_prefab: bool) -> Scene:
        if is_prefab:
            return self._lone_prefab(document)

        def read(shelf: Shelf) -> Scene:
            draft = self._draft(document.fork())
            return Scene(draft.file, *shelf.complete(draft), draft.warnings, document.data)

        with uncollected():
            try:
                scene = read(self._shelf)
            except SceneError:
                if not (salvaged := self._salvage(read, document.label)):
                    raise
                scene = salvaged
        scene.warnings += self.take_warnings()
        return scene

    def prefab(self, name: str, ui: bool | None) -> Prefab:
        """With `ui` None, it is 3D unless it only fits the UI. Raises SceneError, or a Refusal if it is missing."""
        if known := self._shelf.by_name.get((name, ui)):
            return known
        path = self._shelf.names.prefab(name)
        try:
            known = self._shelf.get(path, ui, self.loading)
            if len(self._shelf.by_name) < MOST_SPELLINGS:
                self._shelf.by_name[name, ui] = known
            return known
        except SceneError:
            if (path, ui) not in self._salvaged:
                with self.loading():
                    self._salvaged[path, ui] = self._salvage(
                        lambda shelf: shelf.get(path, ui), self._project.label(path)
                    )
            if prefab := self._salvaged[path, ui]:
                return prefab
            raise

    def script_file(self, name: str) -> Path | str:
        """The same for every spelling of a script."""
        return self._shelf.names.script(name)

    def forget(self) -> None:
        """For when there is a new type of component, which what was read may have lacked."""
        self._shelf = Shelf(self._project, self._types, self._limits)
        self._salvaged.clear()

    def check_patches(self) -> None:
        """Read each patched prefab now, so that a broken patch is reported whether or not the game comes to use it."""
        for path in self._shelf.patches.of:
            with suppress(SceneError):  # The prefab's own mistakes are told to whoever uses it.
                self._shelf.get(path, None)

    def ignored_patches(self, mod: str) -> tuple[Problem, ...]:
        shelf = self._shelf
        problems = [*shelf.patches.strays.values(), *(each for why in shelf.ignored.values() for each in why)]
        return tuple(sorted(each for each in problems if self._project.mod_of(each.file) == mod))

    def take_warnings(self) -> list[Problem]:
        """Those of the prefabs that have been read since the last call."""
        warnings, self._shelf.warnings = self._shelf.warnings, []
        return warnings

    def is_prefab(self, path: Path) -> bool:
        """Whether it is a prefab's file or a patch, existing or not. A relative path starts at the project's root."""
        path = self._project.root / path
        real = real_path(path)
        inside = any(
            self._project.within_mod(self._project.label(each))[1].lower().startswith(PREFABS + "/")
            or kind_of_patch(self._project, each) == PREFABS
            for each in (path, real)
        )
        return (inside and path.suffix.lower() in YAML_SUFFIXES) or self._shelf.has_read(real)

    def refresh(self, path: Path) -> None:
        """Read a changed prefab again. If it or one that uses it is invalid, raise SceneError and keep the old ones."""
        path = real_path(self._project.root / path)
        self._behind.add(path)
        if len(self._behind) > 1:
            with suppress(SceneError):
                self._take(set(self._behind))
                return
        try:
            self._take({path})
        except SceneError:
            self._shelf.forget_failures()
            raise

    def _draft(self, document: Document) -> Draft:
        given = document, self._project, self._types, self._limits
        if len(document.data) < _LEAST_CACHED:
            return read_scene(*given)
        from venus._yaml.cache import SceneCache

        cache = SceneCache(*given)
        if (draft := cache.get()) is None:
            cache.put(draft := read_scene(*given))
        return draft

    def _lone_prefab(self, document: Document) -> Scene:
        root, failures = parse(document, self._limits), []
        for ui in (False, True):
            draft = read_prefab(document.fork(), root, ui, self._project, self._types, self._limits)
            try:
                (entry,) = self._shelf.complete(draft)[ui]
            except SceneError as error:
                failures.append(error.problems)
                continue
            entries = (draft.named(entry),)
            objects, ui_objects = ((), entries) if ui else (entries, ())
            return Scene(
                draft.file, objects, ui_objects, draft.warnings + self.take_warnings(), document.data, is_prefab=True
            )
        fewest = min(failures, key=len)
        raise SceneError(fewest)

    def _take(self, changed: set[Path]) -> None:
        self._shelf = self._shelf.revised(changed)
        self._behind -= changed
        self._salvaged.clear()

    def _salvage(self, read: Callable[[Shelf], _Result], file: str) -> _Result | None:
        """For a file that failed. A patch may fit its prefab and still clash with what the file lays over that.

        Gives the file without the patches that do, or None if patches are not the cause.
        """
        shelf, kept = self._shelf, frozenset[Path]()
        suspects = [patch for own in shelf.patches.of.values() for patch in own if patch in shelf.applied]
        if not suspects:
            return None
        try:
            result = read(shelf.with_only(kept))
        except SceneError:
            return None
        for patch in suspects:
            try:
                result = read(shelf.with_only(kept | {patch}))
                kept |= {patch}
            except SceneError as error:
                shelf.warnings.append(ignored(error.problems[0], self._project.label(patch), f" in {file}"))
        return result
