"""The files that decide how a run goes, and which of them have changed since."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.files import name_text, text_digest
from venus._base.mounts import Mounts
from venus._base.project import (
    ASSETS,
    DATA_SUFFIXES,
    LUA,
    MANIFEST,
    PATCHES,
    PREFABS,
    SCENES,
    SCRIPTS,
    SETTINGS,
    YAML_SUFFIXES,
    is_among,
)
from venus._features import own_files
from venus._models.source import LARGEST_MB
from venus._tools.replay.records import HASH_BYTES, Restored
from venus._world.inspector import Inspector

# Colliders and clips come from models.
_BINARY = (".glb", ".bin")
_MODELS = (".gltf", ".obj", *_BINARY)
_FOLDERS = {
    SCRIPTS: (LUA, *DATA_SUFFIXES),
    SCENES: YAML_SUFFIXES,
    PREFABS: YAML_SUFFIXES,
    PATCHES: (*DATA_SUFFIXES, *_MODELS),
    ASSETS: _MODELS,
}


def relative(path: Path, start: Path) -> str:
    """As a recording names it. It stays whole if it is on another drive."""
    with suppress(ValueError):
        path = Path(os.path.relpath(path, start))
    return name_text(path.as_posix())


def survey(inspector: Inspector, start: str | Restored, with_models: bool = True) -> dict[str, bytes]:
    """A digest of each. `start` is the first scene, which may lie anywhere, or a save."""
    root, mounts, limits = inspector.project.root, inspector.project.files, inspector.options.limits
    files = {relative(path, root): path for path in _sources(mounts, root, SETTINGS)}
    for mod in inspector.mods:
        for path in _sources(mounts, mod.path, MANIFEST):
            # A mod from elsewhere goes by its id, since another machine has it in another place.
            inside = path.is_relative_to(root)
            files[relative(path, root) if inside else f"{mod.id}:{relative(path, mod.path)}"] = path
    if isinstance(start, str):
        files[start] = root / start
    digests = {}
    for name, path in sorted(files.items()):
        is_model, is_binary = name.lower().endswith(_MODELS), name.lower().endswith(_BINARY)
        if with_models or not is_model:
            with suppress(Refusal):  # What cannot be read is as good as absent.
                data = mounts.read(path, LARGEST_MB if is_model else max(limits.scene_size, limits.script_size))
                digests[name] = (hashlib.sha256(data).digest() if is_binary else text_digest(data))[:HASH_BYTES]
    return digests


def changes(then: Mapping[str, bytes], now: Mapping[str, bytes]) -> list[str]:
    return [
        f"{'added' if name not in then else 'removed' if name not in now else 'changed'} {name}"
        for name in sorted({*then, *now})
        if then.get(name) != now.get(name)
    ]


def _sources(mounts: Mounts, top: Path, manifest: str) -> Iterator[Path]:
    declared = [manifest, *own_files()]
    with suppress(OSError):
        yield from (top / each for each in mounts.names(top) if is_among(each, declared))
    folders = {each.removesuffix("/"): YAML_SUFFIXES for each in declared if each.endswith("/")}
    for name, suffixes in (_FOLDERS | folders).items():
        folder = mounts.subfolder(top, name)
        for parent, _, leaves in mounts.walk(folder) if folder else ():
            yield from (Path(parent, leaf) for leaf in leaves if leaf.lower().endswith(suffixes))
