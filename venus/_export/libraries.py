"""Which installed libraries a game needs, by what Venus declares and what the host imports."""

import ast
import site
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from venus._base.distribution import NAME

Libraries = dict[str, metadata.Distribution]
"""By canonical name."""

OF_A_GAME = f"{NAME}[net,play]"
_CODE = (".py", ".pyc", ".pyi", ".pth", ".so", ".pyd")


def needed_by(requirements: Iterable[str]) -> Libraries:
    """With all that they need in turn, but without Venus. Raises PackageNotFoundError if one is not installed."""
    found: Libraries = {}
    seen: set[tuple[str, str]] = set()
    queue = list(map(Requirement, requirements))
    while queue:
        wanted = queue.pop()
        name = canonicalize_name(wanted.name)
        library = found[name] = found.get(name) or metadata.distribution(name)
        for extra in ("", *wanted.extras):
            if (name, extra) not in seen:
                seen.add((name, extra))
                needs = map(Requirement, library.requires or ())
                queue += [each for each in needs if not each.marker or each.marker.evaluate({"extra": extra})]
    return {name: found[name] for name in sorted(found) if name != NAME}


def select(host: str | None) -> tuple[Libraries, list[str]]:
    """Those of a game, and the top-level modules of all others, which a library may import if it finds them."""
    owners = {top: {canonicalize_name(each) for each in names if each} for top, names in _owners().items()}
    imported = set(_imported_by(host, set(owners))) if host else set()
    kept = needed_by([OF_A_GAME, *(name for top in imported for name in owners.get(top, ()))])
    spared = {"venus", "__pycache__", "distutils", *imported, *sys.stdlib_module_names}
    return kept, sorted(top for top, names in owners.items() if top not in spared and names.isdisjoint(kept))


def data_files(libraries: Libraries) -> list[tuple[str, str]]:
    """Of those that only the host needs, with their metadata: PyInstaller may not know what they read."""
    own = needed_by([OF_A_GAME])
    files = (file for name, each in libraries.items() if name not in own for file in each.files or ())
    wanted = (each for each in files if ".." not in each.parts and each.suffix not in _CODE)
    return [(str(each.locate()), str(each.parent)) for each in wanted if Path(str(each.locate())).is_file()]


def _owners() -> dict[str, list[str]]:
    return {top: names for top, names in metadata.packages_distributions().items() if top.isidentifier()}


def _imported_by(module: str, installed: set[str]) -> Iterator[str]:
    """The top-level names, through all of the host's own code. An import inside a function counts."""
    queue, seen = [module.partition(".")[0]], {"venus", *sys.stdlib_module_names}
    while queue:
        if (top := queue.pop()) not in seen:
            seen.add(top)
            yield top
            for file in _sources(top):
                if top in installed and any(map(file.is_relative_to, site.getsitepackages())):
                    break  # Its metadata says what it needs.
                with suppress(SyntaxError, ValueError):
                    queue += _imports(ast.parse(file.read_bytes()))


def _sources(top: str) -> list[Path]:
    if not (spec := find_spec(top)):
        return []
    if spec.submodule_search_locations:
        return [file for folder in spec.submodule_search_locations for file in Path(folder).rglob("*.py")]
    return [Path(spec.origin)] if spec.origin and spec.origin.endswith(".py") else []


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
