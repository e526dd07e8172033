"""The strings in a host's Python. Any of them may be an event that it emits or hears as the game runs."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.files import read_bytes

_MOST_FILES, _MOST_FOLDERS, _MOST_MEGABYTES = 500, 2000, 2
_STRING = re.compile(r"""(?=["']([^"'\n]{1,200})["'])""")


def host_texts(root: Path, module: Path | None) -> set[str]:
    """From the host's module, its package if it is in one, and the project's own Python files."""
    files = list(islice(_python_in(root), _MOST_FILES))
    if module:
        is_packaged = module.with_name("__init__.py").exists()
        files += islice(_python_in(module.parent), _MOST_FILES) if is_packaged else [module]
    texts: set[str] = set()
    for path in set(files):
        with suppress(Refusal):
            texts.update(_STRING.findall(read_bytes(path, _MOST_MEGABYTES).decode(errors="replace")))
    return texts


def _python_in(top: Path) -> Iterator[Path]:
    for folder, below, names in islice(os.walk(top), _MOST_FOLDERS):
        is_environment = "pyvenv.cfg" in names
        below[:] = [] if is_environment else sorted(each for each in below if not each.startswith("."))
        yield from (Path(folder, each) for each in sorted(names) if each.endswith(".py"))
