"""Digests of the files that decide how a game goes. A recording compares them, and so does joining a server."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.files import text_digest
from venus._base.mounts import Mounts
from venus._base.project import ASSETS, DATA_SUFFIXES, LUA, PATCHES, PREFABS, SCENES, SCRIPTS, YAML_SUFFIXES, is_among
from venus._features import own_files
from venus._models.source import LARGEST_MB
from venus._vm.options import Options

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


def sources_under(mounts: Mounts, top: Path, manifest: str) -> Iterator[Path]:
    """Of the project or a mod."""
    declared = [manifest, *own_files()]
    with suppress(OSError):
        yield from (top / each for each in mounts.names(top) if is_among(each, declared))
    folders = {each.removesuffix("/"): YAML_SUFFIXES for each in declared if each.endswith("/")}
    for name, suffixes in (_FOLDERS | folders).items():
        folder = mounts.subfolder(top, name)
        for parent, _, leaves in mounts.walk(folder) if folder else ():
            yield from (Path(parent, leaf) for leaf in leaves if leaf.lower().endswith(suffixes))


def digests(options: Options, files: Mapping[str, Path], length: int, with_models: bool = True) -> dict[str, bytes]:
    """The same however their lines end."""
    found, largest = {}, max(options.limits.scene_size, options.limits.script_size)
    for name, path in sorted(files.items()):
        is_model, is_binary = name.lower().endswith(_MODELS), name.lower().endswith(_BINARY)
        if with_models or not is_model:
            with suppress(Refusal):  # What cannot be read is as good as absent.
                data = options.project.files.read(path, LARGEST_MB if is_model else largest)
                found[name] = (hashlib.sha256(data).digest() if is_binary else text_digest(data))[:length]
    return found
