"""Which prefab each file under a mod's `patches/` is meant for."""

import os
from collections.abc import Iterator
from pathlib import Path

from venus._base.errors import GAME, Problem, Refusal
from venus._base.files import real_path
from venus._base.project import PATCHES, YAML_SUFFIXES, Project, subfolder


class Patches:
    """As the folders were when it was made. Every path is a real one."""

    def __init__(self, project: Project) -> None:
        self.of: dict[Path, list[Path]] = {}
        """Each prefab's patches, in mod order."""
        self.strays: dict[Path, Problem] = {}
        """Those that are for no prefab."""
        for mod, top in project.folders.items():
            if mod != GAME and (folder := subfolder(top, PATCHES)):
                for file in _files(project, mod, folder):
                    self._add(project, mod, folder, file)

    def targets(self, patches: set[Path]) -> set[Path]:
        return {prefab for prefab, own in self.of.items() if patches.intersection(own)}

    def _add(self, project: Project, mod: str, folder: Path, file: Path) -> None:
        owner, _, name = project.label(file.relative_to(folder)).partition("/")
        try:
            patch = real_path(file)
            if not project.holds(mod, patch):
                raise Refusal("it is a link that leads outside its mod")
            if not name:
                raise Refusal(f"it belongs in a folder named for the prefab's mod, as in {PATCHES}/{GAME}/{owner}")
            self.of.setdefault(project.prefab(f"{owner}:{name}"), []).append(patch)
        except Refusal as refusal:
            self.strays[file] = ignored(Problem(project.label(file), 1, 1, str(refusal)))


def ignored(problem: Problem, patch: str | None = None, where: str = "") -> Problem:
    """`problem` as the reason why a patch is left out. It may lie in another file, such as a prefab that it uses."""
    if patch in (None, problem.file):
        return Problem(problem.file, problem.line, problem.column, f"the patch is ignored{where}: {problem.message}")
    return Problem(str(patch), 1, 1, f"the patch is ignored{where}: {problem}")


def _files(project: Project, mod: str, folder: Path) -> Iterator[Path]:
    """A link to a folder is not followed, but given as a file, so that one which leaves the mod is reported."""
    if not project.holds(mod, real_path(folder)):
        yield folder
        return
    for above, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        links = [name for name in folders if Path(above, name).is_symlink()]
        names = [name for name in files if name.lower().endswith(YAML_SUFFIXES) and not name.startswith(".")]
        yield from (Path(above, name) for name in sorted(names + links))
