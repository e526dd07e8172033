"""The engine's own Lua. Parsing it would be half of what a new world costs, so a process does that once."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from venus._vm import luajit

API_FILES = r"^api\.|api$"
"""The dotted names of the files that declare what scripts call. `lua/base/traces.lua` has the same rule."""
_PACKAGE = Path(__file__).parent.parent


def source(name: str) -> bytes:
    return (_PACKAGE / "lua" / f"{name}.lua").read_bytes()


class _Modules(dict[bytes, bytes]):
    def __init__(self) -> None:
        self._dump = luajit.new_runtime().execute(source("dump"))

    def __missing__(self, name: bytes) -> bytes:
        self[name] = self._dump(_file_of(name.decode()).read_bytes(), b"=[venus] " + name)
        return self[name]


@cache
def modules() -> Mapping[bytes, bytes]:
    """The bytecode of each file, by its dotted name. One is compiled when it is first asked for."""
    return _Modules()


def _file_of(name: str) -> Path:
    path = name.replace(".", "/") + ".lua"
    return _PACKAGE / (f"_{path}" if name.startswith("features.") else f"lua/{path}")


def sources() -> dict[str, Path]:
    """Each file by its dotted name: "base.stack" under `lua/`, or "features.audio.api" in a feature's folder."""
    return {
        ".".join((*prefix, *file.relative_to(folder).with_suffix("").parts)): file
        for folder, prefix in ((_PACKAGE / "lua", ()), (_PACKAGE / "_features", ("features",)))
        for file in sorted(folder.rglob("[!.]*.lua"))
    }


def has_module(name: str) -> bool:
    return _file_of(name).is_file()
