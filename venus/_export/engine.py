"""The parts of Venus that a frozen game needs. They are listed from its folder, so any kind of install will do."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# Whatever imports one of these by name still gets it.
_TOOLS = ("__main__.py", "_cli/", "_editor/", "_export/", "_tools/", "lua/tools/checking", "lua/tools/debugger/")
_TESTING = "lua/tools/test"
_LUAJIT = ("lupa.luajit21", "lupa.lua")
"""`_vm/luajit.py` takes the first that there is."""


def modules() -> list[str]:
    """Not the window's, which would bring raylib into a host that draws for itself."""
    files = (each for each in _files() if each.suffix == ".py" and each.parts[0] != "_play")
    own = (".".join(("venus", *each.with_suffix("").parts)) for each in files)
    return [*(each.removesuffix(".__init__") for each in own), *filter(find_spec, _LUAJIT)]


def data_files() -> list[tuple[str, str]]:
    """Each file, and the folder that it goes to."""
    wanted = (each for each in _files() if each.suffix not in (".py", ".pyc", ".luac", ".typed"))
    return [(str(_PACKAGE / each), str("venus" / each.parent)) for each in wanted]


def _files() -> Iterator[Path]:
    for path in sorted(_PACKAGE.rglob("[!.]*")):
        name = path.relative_to(_PACKAGE)
        if path.is_file() and not name.as_posix().startswith((*_TOOLS, _TESTING)):
            yield name
