"""Which prefab or scene each file under a mod's `patches/` is meant for."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from venus._base.document import MOST_PROBLEMS
from venus._base.errors import GAME, Problem, Refusal
from venus._base.files import real_path
from venus._base.project import ASSETS, PATCHES, PREFABS, SCENES, SCRIPTS, YAML_SUFFIXES, Project

IGNORED = "the patch is ignored"


class Patches:
    """As the folders were when it was made. Every path is a real one."""

    def __init__(self, project: Project, kind: str, last_mod: str | None = None) -> None:
        """`kind` is `PREFABS` or `SCENES`. The mods that load after `last_mod` are left out."""
        self.of: dict[Path, list[Path]] = {}
        """Each file's patches, in mod order."""
        self.strays: dict[Path, Problem] = {}
        """Those that are for no file."""
        self._project, self._kind = project, kind
        self._kind_of, self._find = cache(partial(_kind_of, project)), cache(self._target)
        with project.frozen():
            for mod, top in project.folders.items():
                if mod != GAME and (folder := project.files.subfolder(top, PATCHES)):
                    for file in _files(project, mod, folder, kind):
                        self._add(mod, file, project.label(file.relative_to(folder)))
                if mod == last_mod:
                    break

    def targets(self, patches: set[Path]) -> set[Path]:
        return {target for target, own in self.of.items() if patches.intersection(own)}

    def _add(self, mod: str, file: Path, name: str) -> None:
        if self._project.does_without(mod, name.partition("/")[0]) or self._kind_of(name) != self._kind:
            return
        patch = real_path(file)
        found = self._find(name) if self._project.holds(mod, patch) else "it is a link that leads outside its mod"
        if isinstance(found, Path):
            self.of.setdefault(found, []).append(patch)
        else:
            self.strays[file] = ignored(Problem(self._project.label(file), 1, 1, found))

    def _target(self, name: str) -> Path | str:
        """Or why there is none."""
        owner, _, below = name.partition("/")
        if not below or (owner.lower() == SCENES and owner not in self._project.folders):
            return f"it belongs in a folder named for the mod that it patches, as in {PATCHES}/{GAME}/{name}"
        try:
            if self._kind == SCENES:
                return self._project.scene(f"{owner}:{below.partition('/')[2]}")
            return self._project.prefab(f"{owner}:{below}")
        except Refusal as refusal:
            return str(refusal)


def kind_of_patch(project: Project, path: Path) -> str | None:
    """The folder of the file that it is meant for, such as `SCENES`. None if it lies in no mod's `patches/`."""
    mod, file = project.within_mod(project.label(path))
    folder, _, name = file.partition("/")
    return _kind_of(project, name) if mod != GAME and folder.lower() == PATCHES and name else None


def _kind_of(project: Project, name: str) -> str:
    """For a path below `patches/`. One that names a prefab means that prefab."""
    owner, _, below = name.partition("/")
    folder = below.partition("/")[0].lower()
    if folder not in (SCENES, ASSETS, SCRIPTS):
        return PREFABS
    try:
        project.prefab(f"{owner}:{below}")
    except Refusal:
        return folder
    return PREFABS


def ignored(problem: Problem, patch: str | None = None, where: str = "") -> Problem:
    """`problem` as the reason why a patch is left out. It may lie in another file, such as a prefab that it uses."""
    if patch in (None, problem.file):
        return Problem(problem.file, problem.line, problem.column, f"{IGNORED}{where}: {problem.message}")
    return Problem(str(patch), 1, 1, f"{IGNORED}{where}: {problem}")


def reasons(problems: Sequence[Problem], patch: str) -> tuple[Problem, ...]:
    return tuple(ignored(each, patch) for each in problems[:MOST_PROBLEMS])


def _files(project: Project, mod: str, folder: Path, kind: str) -> Iterator[Path]:
    """A link to a folder is not followed, but given as a file, so that one which leaves the mod is reported."""
    if not project.holds(mod, real_path(folder)):
        yield folder
        return
    for above, folders, files in project.files.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        if kind == SCENES and Path(above).parent == folder:
            folders[:], files = [name for name in folders if name.lower() == SCENES], []
        links = [name for name in folders if Path(above, name).is_symlink()]
        names = [name for name in files if name.lower().endswith(YAML_SUFFIXES) and not name.startswith(".")]
        yield from (Path(above, name) for name in sorted(names + links))
