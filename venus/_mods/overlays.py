"""Which asset or data module each file under a mod's `patches/<id>/assets/` and `patches/<id>/scripts/` is for."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path

from venus._base.errors import GAME, Problem, Refusal
from venus._base.files import fold, is_litter, name_text, real_path
from venus._base.overlays import Overlays
from venus._base.project import ASSETS, DATA_SUFFIXES, PATCHES, PREFABS, SCRIPTS, YAML_SUFFIXES, Missing, Project
from venus._base.side_files import LARGEST_MODEL, REFERRING, last_word, mentions
from venus._yaml.data import DataModules
from venus._yaml.patches import ignored, kind_of_patch


def find_overlays(project: Project) -> Overlays:
    """As the folders are now."""
    found, module_for = Overlays(), cache(partial(_data_module, project))
    with project.frozen():
        for mod, top in project.folders.items():
            if mod != GAME and (folder := project.files.subfolder(top, PATCHES)):
                _add_mod(found, project, mod, folder, module_for)
    return found


def ignored_overlays(project: Project, data: DataModules) -> defaultdict[str, list[Problem]]:
    """By mod, why each replacement or data patch that is left out is."""
    by_mod = defaultdict[str, list[Problem]](list)
    wrong = (data.ignored.get(patch, ()) for patches in project.overlays.data.values() for patch in patches)
    for problem in sorted(chain(project.overlays.strays.values(), *wrong)):
        by_mod[project.mod_of(problem.file)].append(problem)
    return by_mod


def _add_mod(found: Overlays, project: Project, mod: str, folder: Path, module_for: Callable[[str], Path]) -> None:
    models: list[Path] = []
    unmatched: dict[Path, str] = {}
    for file, owner, kind, name in _files(project, mod, folder):
        real = real_path(file)
        try:
            if not project.holds(mod, real):
                raise Refusal("it is a link that leads outside its mod")
            if not project.files.is_file(real):
                raise Refusal("this is not a file")
            if kind == SCRIPTS:
                found.data.setdefault(module_for(f"{owner}:{name}"), []).append(real)
                continue
            try:
                found.assets.setdefault(project.find(ASSETS, f"{owner}:{name}", ()), []).append(real)
            except Missing:
                unmatched[file] = fold(f"{owner}:{name}")
                raise
            models.append(real)
        except Refusal as refusal:
            found.strays[file] = ignored(Problem(project.label(file), 1, 1, str(refusal)))
    for file in _used_by(project, models, list(unmatched)):
        found.side_files[unmatched[file]] = real_path(file)
        del found.strays[file]


def _data_module(project: Project, name: str) -> Path:
    """A patch need not have its module's suffix."""
    stem, dot, suffix = name.rpartition(".")
    if (dot + suffix).lower() not in DATA_SUFFIXES:
        raise Refusal("a patch of a data module is a .yaml, .yml or .json file; Lua cannot be patched")
    try:
        module = project.module(stem)
    except Missing:
        return project.find(SCRIPTS, name, DATA_SUFFIXES)
    if module.suffix.lower() not in DATA_SUFFIXES:
        raise Refusal(f"{project.label(module)} is Lua, and only a data module can be patched")
    return module


def _used_by(project: Project, models: list[Path], files: list[Path]) -> list[Path]:
    named: dict[str, list[Path]] = {}
    for file in files:
        named.setdefault(last_word(file.name), []).append(file)
    reached = list(models)
    for file in reached:
        if named and file.suffix.lower() in REFERRING:
            with suppress(Refusal):
                for word in sorted(mentions(file.suffix, project.files.read(file, LARGEST_MODEL))):
                    reached += named.pop(word, ())
    return reached[len(models) :]


def _files(project: Project, mod: str, folder: Path) -> Iterator[tuple[Path, str, str, str]]:
    """Each with the id that it is for, `ASSETS` or `SCRIPTS`, and its name there."""
    if not project.holds(mod, real_path(folder)):  # The prefabs' patches tell of that.
        return
    for above, folders, files in project.files.walk(folder):
        parts = Path(above).parts[len(folder.parts) :]
        folders[:] = sorted(name for name in folders if not is_litter(name))
        if not parts:
            folders[:] = [name for name in folders if not project.does_without(mod, name)]
        elif len(parts) == 1:
            folders[:] = [name for name in folders if name.lower() in (ASSETS, SCRIPTS)]
        links = [name for name in folders if parts and Path(above, name).is_symlink()]
        for leaf in sorted(links + [name for name in files if parts[1:] and not is_litter(name)]):
            file, (owner, kind, *below) = Path(above, leaf), (*parts, leaf)
            if not (leaf.lower().endswith(YAML_SUFFIXES) and kind_of_patch(project, file) == PREFABS):
                yield file, name_text(owner), kind.lower(), name_text("/".join(below))
