"""The patches of scenes. Like a scene, they are looked for and read afresh at each load."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from venus._base.document import Document
from venus._base.errors import Problem, SceneError
from venus._base.files import real_path
from venus._base.limits import Limits
from venus._base.project import SCENES, Project
from venus._yaml.entry import Entry, Size
from venus._yaml.files import open_document
from venus._yaml.patcher import Patcher
from venus._yaml.patches import Patches, reasons
from venus._yaml.scene import Draft, Scene


class ScenePatches:
    def __init__(self, project: Project, limits: Limits, read: Callable[[Document], Draft]) -> None:
        """`read` gives a patch with its prefabs found, or raises SceneError."""
        self.ignored: dict[Path, tuple[Problem, ...]] = {}
        """For each that has been read: why it was left out the last time, if it was."""
        self.last: dict[Path, list[Path]] = {}
        """Each scene's, when it was last read. One may have been deleted since."""
        self.warnings: list[Problem] = []
        self._project, self._limits, self._read = project, limits, read

    def find(self) -> Patches:
        found = Patches(self._project, SCENES)
        present = {*found.strays, *(patch for own in found.of.values() for patch in own)}
        self.ignored = {patch: why for patch, why in self.ignored.items() if patch in present}
        for stray, problem in found.strays.items():
            if self.ignored.get(stray) != (problem,):
                self.ignored[stray] = (problem,)
                self.warnings.append(problem)
        return found

    def check(self, found: Patches) -> None:
        """Reads each that has not been read, without its scene."""
        for patch in (patch for own in found.of.values() for patch in own if patch not in self.ignored):
            with suppress(SceneError):
                self._draft(patch)

    def apply(self, scene: Scene, found: Patches, kept: Size, script_file: Callable[[str], Path | str]) -> None:
        """`kept` is what the scene has to fit beside."""
        drafts, path = {}, real_path(self._project.path_of(scene.file))
        self.last[path] = found.of.get(path, [])
        for patch in self.last[path]:
            with suppress(SceneError):
                drafts[patch] = self._draft(patch)
        if not drafts:
            return
        tops = [Entry((scene.file, 1, 1), children=each).measure() for each in (scene.objects, scene.ui)]
        size = sum((top.size - Entry(top.place).measure().size for top in tops), kept)
        subject = "with the kept objects, the scene" if kept.objects else "the scene"
        patches = {
            patch: [Entry(draft.place, children=each) for each in (draft.objects, draft.ui)]
            for patch, draft in drafts.items()
        }
        outcome = Patcher(self._limits, script_file, subject, 0, size).apply(tops, patches)
        scene.objects, scene.ui = (top.children for top in outcome.tops)
        for patch, problems in outcome.failures.items():
            self._ignore(patch, problems)
        self.warnings += [*outcome.warnings, *(each for patch in outcome.growth for each in drafts[patch].warnings)]

    def _draft(self, patch: Path) -> Draft:
        self.ignored[patch] = ()
        try:
            return self._read(open_document(self._project, patch, self._limits))
        except SceneError as error:
            self._ignore(patch, error.problems)
            raise

    def _ignore(self, patch: Path, problems: tuple[Problem, ...]) -> None:
        self.ignored[patch] = reasons(problems, self._project.label(patch))
        self.warnings += self.ignored[patch]
