"""Which files hold tests."""

import os
from collections.abc import Iterator
from pathlib import Path

from venus._errors import Refusal
from venus._project import SETTINGS, _has_yaml, root_of, subfolder

FOLDER, ENDING = "tests", "_test.lua"


def project_of(path: Path) -> Path:
    """As `root_of`, but `tests/` is not mistaken for the project, even if it has a folder named `scripts`."""
    start = path / ENDING if os.path.isdir(path) else path  # noqa: PTH112 - Path.is_dir raises where this says no
    root = root_of(start)
    tests = next((each for each in start.parents if each.name.lower() == FOLDER), None)
    if not tests or _has_yaml(root, SETTINGS):
        return root
    unmarked = root == start.parent and not (subfolder(root, "scripts") or subfolder(root, FOLDER))
    return root_of(tests) if root == tests or unmarked else root


def files_in(path: Path, root: Path) -> list[Path]:
    """A Lua file itself, or the test files below a folder. For a project or a mod, that means its `tests/`."""
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where this says no
        return [path]
    path = Path(os.path.realpath(path))
    whole = path == Path(os.path.realpath(root)) or _has_yaml(path, SETTINGS) or _has_yaml(path, "mod")
    top = subfolder(path, FOLDER) if whole else path
    return sorted(_walk(top)) if top else []


def _walk(top: Path) -> Iterator[Path]:
    """Hidden names are left out, since editors and archivers keep their own files under them."""
    for folder, folders, files in os.walk(top, onerror=_refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(folder, name) for name in files if name.lower().endswith(ENDING) and not name.startswith("."))


def _refuse(error: OSError) -> None:
    raise Refusal(f"cannot look for tests in {error.filename}: {error.strerror}")
