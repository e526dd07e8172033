"""The library that reads scenes, and caches prefabs."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import TypeVar

from venus._base.collector import uncollected
from venus._base.document import Document
from venus._base.errors import GAME, Problem, SceneError
from venus._base.files import is_blank, real_path
from venus._base.limits import Limits
from venus._base.project import PREFABS, SCENES, YAML_SUFFIXES, Project
from venus._scene.component_type import ComponentType
from venus._yaml.entry import Size
from venus._yaml.files import open_document
from venus._yaml.names import MOST_SPELLINGS
from venus._yaml.parser import parse
from venus._yaml.patches import Patches, ignored, kind_of_patch
from venus._yaml.prefabs import Prefab, Shelf
from venus._yaml.salvage import Salvage
from venus._yaml.scene import Draft, Scene, read_prefab, read_scene
from venus._yaml.scene_patches import ScenePatches

_Result = TypeVar("_Result")
# In bytes. A smaller scene is read in about the time that the cache takes.
_LEAST_CACHED = 32 << 10


class Library:
    def __init__(
        self, project: Project, types: Mapping[str, ComponentType], limits: Limits, edit: bool = False
    ) -> None:
        self.loading: Callable[[], AbstractContextManager[object]] = nullcontext
        """Surrounds the first reading of a prefab, which is no script's doing."""
        self._project, self._types, self._limits = project, types, limits
        # In edit mode, whose file is open. Later mods' patches are left out, or edits could save their values into it.
        self._last_mod = GAME if edit else None
        self._shelf = Shelf(project, types, limits, self._last_mod)
        self._scene_patches = ScenePatches(project, limits, self._scene_patch)
        self._stand_in: tuple[Path, bytes | None, bytes] | None = None
        # Files whose last edit was turned down. Mending another file may be all that they lack.
        self._behind: set[Path] = set()
        # The prefabs that failed with every patch applied, and what came of leaving some out.
        self._salvaged: dict[tuple[Path, bool | None], Prefab | None] = {}

    def scene(self, path: Path, kept: Callable[[], Size] = Size) -> Scene:
        """Read afresh each time, with its patches, unlike its prefabs. Raises SceneError with every problem.

        `kept` tells what patches have to leave room for.
        """
        if self._stand_in and self.is_prefab(path):
            return self.read(self._open(path), is_prefab=True)
        scene = self._apply_patches(
            path, self._scene_patches.find(), kept() if len(self._project.folders) > 1 else Size()
        )
        scene.warnings += self.take_warnings()
        return scene

    def editable(self, path: Path) -> Scene:
        """As `scene`, but without the file's own patches, and a prefab's file gives its one object."""
        before, document = (self._shelf, self._last_mod), open_document(self._project, path, self._limits)
        self._last_mod = self._project.mod_of(document.label)
        self.forget()  # A prefab may have been mended since.
        try:
            return self.read(document, self.is_prefab(path))
        except SceneError:
            self._shelf, self._last_mod = before  # The scene that stays open was made from these.
            raise

    def stand_in(self, path: Path, data: bytes) -> None:
        """Has that scene or prefab load as a scene with this content, until its file changes."""
        self._stand_in = real_path(path), _held(path), data

    def read(self, document: Document, is_prefab: bool) -> Scene:
        scene = self._lone_prefab(document) if is_prefab else self._unpatched(document, Size())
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
            if prefab := self._rescue(path, ui):
                return prefab
            raise

    def script_file(self, name: str) -> Path | str:
        """The same for every spelling of a script."""
        return self._shelf.names.script(name)

    def forget(self) -> None:
        """For when there is a new type of component, which what was read may have lacked."""
        self._shelf = Shelf(self._project, self._types, self._limits, self._last_mod)
        self._salvaged.clear()
        self._scene_patches.ignored.clear()

    def check_patches(self, with_scenes: bool = True) -> None:
        """Read each patch now, so that a broken one is reported whether or not the game comes to use it.

        Without reading their scenes, which may take long, it cannot tell which patches clash with those.
        """
        with self._project.frozen():
            for path in self._shelf.patches.of:
                with suppress(SceneError):  # The file's own mistakes are told to whoever uses it.
                    self._shelf.get(path, None)
            found = self._scene_patches.find()
            for path in found.of if with_scenes else ():
                with suppress(SceneError):
                    self._apply_patches(path, found, Size())
            self._scene_patches.check(found)

    def ignored_patches(self) -> dict[str, tuple[Problem, ...]]:
        """Why, by mod."""
        shelf, problems = self._shelf, defaultdict(list)
        reasons = (shelf.patches.strays.values(), *shelf.ignored.values(), *self._scene_patches.ignored.values())
        for problem in chain.from_iterable(reasons):
            problems[self._project.mod_of(problem.file)].append(problem)
        return {mod: tuple(sorted(own)) for mod, own in problems.items()}

    def take_warnings(self) -> list[Problem]:
        """Those of the prefabs and patches that have been read since the last call."""
        warnings = self._shelf.warnings + self._scene_patches.warnings
        self._shelf.warnings, self._scene_patches.warnings = [], []
        return warnings

    def bears_on(self, path: Path, scene: Path | None) -> bool:
        """Whether a file that was saved can change what `scene` loads as, or has a mistake that is due a message."""
        if self.is_prefab(path) or (scene and path == real_path(scene)):
            return True
        if kind_of_patch(self._project, path) != SCENES:
            return False
        found = Patches(self._project, SCENES)
        own = (
            (*found.of.get(real_path(scene), ()), *self._scene_patches.last.get(real_path(scene), ())) if scene else ()
        )
        return path in found.strays or real_path(path) in own

    def is_prefab(self, path: Path) -> bool:
        """Whether it is a prefab's file or patch, existing or not. A relative path starts at the project's root."""
        path = self._project.root / path
        real = real_path(path)
        inside = any(
            self._project.within_mod(self._project.label(each))[1].lower().startswith(PREFABS + "/")
            or kind_of_patch(self._project, each) == PREFABS
            for each in (path, real)
        )
        return (inside and path.suffix.lower() in YAML_SUFFIXES) or self._shelf.has_read(real)

    def refresh(self, path: Path) -> None:
        """Take in a changed prefab or patch. If it or a user of it is invalid, raise SceneError and change nothing."""
        if kind_of_patch(self._project, self._project.root / path) == SCENES:
            self._check_scene_patch(real_path(self._project.root / path))
        elif self.is_prefab(path):
            self._refresh_prefab(real_path(self._project.root / path))

    def _refresh_prefab(self, path: Path) -> None:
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

    def _check_scene_patch(self, patch: Path) -> None:
        found = self._scene_patches.find()
        for scene in found.targets({patch}):
            with suppress(SceneError):
                self._apply_patches(scene, found, Size())
        self._scene_patches.warnings.clear()  # The load that follows gives them again.
        if problems := self._scene_patches.ignored.get(patch):
            raise SceneError(problems)
        # That is a valid patch, but more likely the first half of a save.
        if patch.exists() and is_blank((document := open_document(self._project, patch, self._limits)).data):
            raise SceneError([Problem(document.label, 1, 1, "the file is empty, so the scene goes on")])

    def _apply_patches(self, path: Path, found: Patches, kept: Size) -> Scene:
        scene = self._unpatched(self._open(path), kept)
        with uncollected():
            self._scene_patches.apply(scene, found, kept, self.script_file)
        return scene

    def _open(self, path: Path) -> Document:
        if self._stand_in:
            file, held, data = self._stand_in
            if real_path(self._project.root / path) == file and _held(file) == held:
                return Document(self._project.label(file), data)
        return open_document(self._project, path, self._limits)

    def _unpatched(self, document: Document, kept: Size) -> Scene:
        """With the patches of its prefabs, but not its own."""
        with uncollected():
            draft = self._draft(document.fork())

            def read(shelf: Shelf, kept: Size = kept) -> Scene:
                trees, warnings = shelf.complete(draft, kept)
                return Scene(draft.file, *trees, warnings, document.data)

            try:
                return read(self._shelf)
            except SceneError:
                if salvaged := self._salvage(read, document.label):
                    return salvaged
                if not kept.objects:
                    raise
            return read(self._shelf, Size())  # What the game keeps is not for a file's reader to refuse.

    def _scene_patch(self, document: Document) -> Draft:
        draft = self._draft(document, is_patch=True)
        self._shelf.link(draft, self._rescue)
        if draft.problems:
            raise SceneError(draft.problems)
        return draft

    def _draft(self, document: Document, is_patch: bool = False) -> Draft:
        given = document, self._project, self._types, self._limits, is_patch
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
                trees, warnings = self._shelf.complete(draft)
            except SceneError as error:
                failures.append(error.problems)
                continue
            entries = (draft.named(trees[ui][0]),)
            objects, ui_objects = ((), entries) if ui else (entries, ())
            return Scene(draft.file, objects, ui_objects, warnings, document.data, is_prefab=True)
        fewest = min(failures, key=len)
        raise SceneError(fewest)

    def _take(self, changed: set[Path]) -> None:
        self._shelf = self._shelf.revised(changed)
        self._behind -= changed
        self._salvaged.clear()

    def _rescue(self, path: Path, ui: bool | None) -> Prefab | None:
        """For a prefab that has failed."""
        if (path, ui) not in self._salvaged:
            with self.loading():
                self._salvaged[path, ui] = self._salvage(lambda shelf: shelf.get(path, ui), self._project.label(path))
        return self._salvaged[path, ui]

    def _salvage(self, read: Callable[[Shelf], _Result], file: str) -> _Result | None:
        """For a file that failed. A patch may fit its prefab and still clash with what the file lays over that.

        Gives the file without the patches that do, or None if patches are not the cause.
        """
        salvage = Salvage(self._shelf, read)
        result = salvage.run()
        for patch, problem in salvage.dropped.items():
            self._shelf.warnings.append(ignored(problem, self._project.label(patch), f" in {file}"))
        return result


def _held(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
