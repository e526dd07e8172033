"""The files that decide how a run goes, as a recording names them."""

import os
from contextlib import suppress
from pathlib import Path

from venus._base.files import name_text
from venus._base.project import MANIFEST, SETTINGS
from venus._tools.replay.records import HASH_BYTES, Restored
from venus._world.inspector import Inspector
from venus._world.sources import digests, sources_under


def relative(path: Path, start: Path) -> str:
    """As a recording names it. It stays whole if it is on another drive."""
    with suppress(ValueError):
        path = Path(os.path.relpath(path, start))
    return name_text(path.as_posix())


def survey(inspector: Inspector, start: str | Restored, with_models: bool = True) -> dict[str, bytes]:
    """A digest of each. `start` is the first scene, which may lie anywhere, or a save."""
    root, mounts = inspector.project.root, inspector.project.files
    files = {relative(path, root): path for path in sources_under(mounts, root, SETTINGS)}
    for mod in inspector.mods:
        for path in sources_under(mounts, mod.path, MANIFEST):
            # A mod from elsewhere goes by its id, since another machine has it in another place.
            inside = path.is_relative_to(root)
            files[relative(path, root) if inside else f"{mod.id}:{relative(path, mod.path)}"] = path
    if isinstance(start, str):
        files[start] = root / start
    return digests(inspector.options, files, HASH_BYTES, with_models)
