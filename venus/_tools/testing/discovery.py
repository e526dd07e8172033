"""Which files hold tests."""

import os
from collections.abc import Iterator
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.files import real_path
from venus._base.mounts import Mounts, is_zip, zip_around
from venus._base.project import MANIFEST, SCRIPTS, SETTINGS, TESTS, has_yaml, root_for, root_of, subfolder

ENDING = "_test.lua"


def project_of(path: Path) -> Path:
    """As `root_of`, but `tests/` is not mistaken for the project, even if it has a folder named `scripts`."""
    start = path if os.path.isdir(path) else (zip_around(path) or path).parent
    root = root_for(start)
    tests = next((each for each in (start, *start.parents) if each.name.lower() == TESTS), None)
    if not tests or has_yaml(root, SETTINGS):
        return root
    unmarked = root == start and not (subfolder(root, SCRIPTS) or subfolder(root, TESTS))
    return root_of(tests) if root == tests or unmarked else root


def files_in(path: Path, root: Path, mounts: Mounts) -> list[Path]:
    """A Lua file itself, or the test files below a folder. For a project or a mod, that means its `tests/`."""
    if not mounts.is_dir(path):
        return [path]
    path = real_path(path)
    whole = path == real_path(root) or has_yaml(path, SETTINGS) or has_yaml(path, MANIFEST) or is_zip(path)
    top = mounts.subfolder(path, TESTS) if whole else path
    return sorted(_walk(mounts, top)) if top else []


def _walk(mounts: Mounts, top: Path) -> Iterator[Path]:
    """Hidden names are left out, since editors and archivers keep their own files under them."""
    for folder, folders, files in mounts.walk(top, onerror=_refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(folder, name) for name in files if name.lower().endswith(ENDING) and not name.startswith("."))


def _refuse(error: OSError) -> None:
    raise Refusal(f"cannot look for tests in {error.filename}: {error.strerror}")
