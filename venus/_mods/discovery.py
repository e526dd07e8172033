"""Which mods there are, which of them can load, and in what order."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from venus._base.errors import GAME, Problem
from venus._base.files import real_path
from venus._base.project import Project
from venus._base.wording import did_you_mean
from venus._mods.manifest import Manifest, Need, read_manifest
from venus._mods.mod import Mod

# Archivers and tools leave such folders beside what was unpacked.
_LITTER = (".", "__MACOSX")


def discover(project: Project, given: Iterable[str | os.PathLike[str]] | None, version: str | None) -> list[Mod]:
    """Those that load, in starting order, then the skipped. `version` is the project's."""
    folders = _installed(project) if given is None else [_locate(project, each) for each in given]
    manifests = [read_manifest(project, each) for each in dict.fromkeys(real_path(f) for f in folders)]
    by_key = _claim_ids(project, manifests, version)
    for manifest in manifests:
        for need in () if manifest.problems else manifest.needs:
            if why := _unmet(need, by_key, version):
                manifest.problems.append(Problem(*need.place, f"it needs {why}"))
    loaded = _in_order([each for each in manifests if not each.problems])
    _explain_waiting([each for each in manifests if not each.problems and each not in loaded], by_key, loaded)
    skipped = sorted((each for each in manifests if each.problems), key=lambda each: each.key)
    return [
        Mod(each.id, each.version, each.folder, not each.problems, tuple(each.problems or each.warnings))
        for each in (*loaded, *skipped)
    ]


def _installed(project: Project) -> list[Path]:
    try:
        entries = sorted(project.mods_folder.iterdir()) if project.mods_folder else []
    except OSError:
        return []
    return [each for each in entries if not each.name.startswith(_LITTER) and os.path.isdir(each)]


def _locate(project: Project, folder: str | os.PathLike[str]) -> Path:
    """From the current folder, or else from the project's."""
    inside = project.root / folder
    return inside if os.path.lexists(inside) and not os.path.lexists(folder) else Path(folder)


def _claim_ids(project: Project, manifests: list[Manifest], version: str | None) -> dict[str, Manifest]:
    """The first sound manifest with an id keeps it, so that a stray copy cannot take a working mod down."""
    by_key: dict[str, Manifest] = {}
    present = {each.key: each for each in reversed(manifests)}

    def flaws(manifest: Manifest) -> tuple[bool, bool]:
        return bool(manifest.problems), any(_unmet(need, present, version) for need in manifest.needs)

    for manifest in sorted(manifests, key=flaws):
        first = by_key.setdefault(manifest.key, manifest)
        if first is not manifest and not manifest.problems:
            message = f"duplicate id: the mod in {project.label(first.folder)} already has it"
            manifest.problems.append(Problem(*manifest.place, message))
    return by_key


def _unmet(need: Need, by_key: Mapping[str, Manifest], game_version: str | None) -> str | None:
    wanted = f"{need.id} {need.versions}".strip()
    if need.id.lower() == GAME:
        version = game_version
        if version is None and len(need.versions):
            return f"{wanted}, and venus.yaml gives no version"
    elif other := by_key.get(need.id.lower()):
        version = other.version
    else:
        return f"{wanted}, which is missing{did_you_mean(need.id, [GAME, *(each.id for each in by_key.values())])}"
    return None if version is None or need.versions.contains(version) else f"{wanted}, and {need.id} is {version}"


def _in_order(manifests: list[Manifest]) -> dict[Manifest, None]:
    """Each time, the first by id of those whose dependencies have all started. Some may never be."""
    by_key = {each.key: each for each in manifests}
    sorter = TopologicalSorter({each.key: {need.id.lower() for need in each.needs} - {GAME} for each in manifests})
    with suppress(CycleError):  # It still gives those that no cycle holds up.
        sorter.prepare()
    ready: set[str] = set()
    order: dict[Manifest, None] = {}
    while ready := ready.union(filter(by_key.__contains__, sorter.get_ready())):
        ready.remove(key := min(ready))
        order[by_key[key]] = None
        sorter.done(key)
    return order


def _explain_waiting(waiting: list[Manifest], by_key: Mapping[str, Manifest], loaded: Mapping[Manifest, None]) -> None:
    """Each of them needs a mod that was skipped, or is in a cycle."""
    blocker = {
        each: next(need for need in each.needs if need.id.lower() != GAME and by_key[need.id.lower()] not in loaded)
        for each in waiting
    }
    for manifest, need in blocker.items():
        chain: dict[Manifest, None] = {}
        link = manifest
        while link in blocker and link not in chain:
            chain[link] = None
            link = by_key[blocker[link].id.lower()]
        if link is manifest:
            message = f"its dependencies are circular: {' -> '.join(each.id for each in (*chain, link))}"
        else:
            message = f"it needs {need.id}, which is skipped"
        manifest.problems.append(Problem(*need.place, message))
