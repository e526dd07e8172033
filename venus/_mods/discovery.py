"""Which mods there are, which of them can load, and in what order."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from venus._base.document import Document
from venus._base.errors import GAME, Problem, SceneError
from venus._base.files import is_litter, real_path
from venus._base.limits import Limits
from venus._base.mounts import is_zip
from venus._base.project import Project
from venus._base.reader import Reader
from venus._mods.manifest import Manifest, read_manifest
from venus._mods.mod import Mod
from venus._mods.order import Order, unmet
from venus._yaml.settings import ModSettingReader, Settings


def discover(
    project: Project,
    given: Iterable[str | os.PathLike[str]] | None,
    settings: Settings,
    limits: Limits,
    readers: Mapping[str, ModSettingReader],
) -> tuple[list[Mod], Settings]:
    """Adds them to the project. Gives those that load, in order, then the skipped; and the settings with theirs."""
    version = settings.version
    folders = installed(project) if given is None else [_locate(project, each) for each in given]
    manifests = [read_manifest(project, each, limits, readers) for each in dict.fromkeys(real_path(f) for f in folders)]
    loaded = Order(_claim_ids(project, manifests, version), version).started
    skipped = sorted((each for each in manifests if each.problems), key=lambda each: each.key)
    project.versions[GAME] = version
    for each in (*loaded, *skipped):
        optional = {need.key for need in each.needs if need.optional}
        project.add_mod(each.id, each.folder, not each.problems, each.version, optional)
    for each in loaded:
        settings = _add_settings(settings, each, readers)
    mods = [
        Mod(each.id, each.version, each.folder, not each.problems, tuple(each.problems or each.warnings))
        for each in (*loaded, *skipped)
    ]
    return mods, settings


def _add_settings(settings: Settings, manifest: Manifest, readers: Mapping[str, ModSettingReader]) -> Settings:
    others = dict(settings.others)
    for key, (read, node) in manifest.others.items():
        document = Document(read.label, read.data)
        with suppress(SceneError):  # It has too many problems to go on.
            others[key] = readers[key](Reader(document), node, manifest.id, others.get(key))
        problems = [replace(each, message=f"warning: {each.message}") for each in document.problems]
        manifest.warnings += problems + document.warnings
    return structs.replace(settings, others=others)


def installed(project: Project) -> list[Path]:
    return mods_in(project.mods_folder) if project.mods_folder else []


def mods_in(folder: Path) -> list[Path]:
    """Folders come first, so that one keeps its id beside the zip that it was unpacked from."""
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        return []
    entries = [each for each in entries if not is_litter(each.name)]
    return [*filter(os.path.isdir, entries), *filter(is_zip, entries)]


def _locate(project: Project, folder: str | os.PathLike[str]) -> Path:
    """From the current folder, or else from the project's."""
    inside = project.root / folder
    return inside if os.path.lexists(inside) and not os.path.lexists(folder) else Path(folder)


def _claim_ids(project: Project, manifests: list[Manifest], version: str | None) -> dict[str, Manifest]:
    """The first sound manifest with an id keeps it, so that a stray copy cannot take a working mod down."""
    by_key: dict[str, Manifest] = {}
    present = {each.key: each for each in reversed(manifests)}

    def flaws(manifest: Manifest) -> tuple[bool, bool]:
        needs = (need for need in manifest.needs if not need.optional or need.key in present)
        return bool(manifest.problems), any(unmet(need, present, version) for need in needs)

    for manifest in sorted(manifests, key=flaws):
        first = by_key.setdefault(manifest.key, manifest)
        if first is not manifest and not manifest.problems:
            message = f"duplicate id: the mod in {project.label(first.folder)} already has it"
            manifest.problems.append(Problem(*manifest.place, message))
    return by_key
