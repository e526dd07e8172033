"""The engine's own Lua. Parsing it would be half of what a new world costs, so its bytecode is kept, as Python's is."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source, source_hash
from pathlib import Path

from venus._vm import luajit

API_FILES = r"^api\.|api$"
"""The dotted names of the files that declare what scripts call. `lua/base/traces.lua` has the same rule."""
_PACKAGE = Path(__file__).parent.parent
_HASH_SIZE = 8


def source(name: str) -> bytes:
    return (_PACKAGE / "lua" / f"{name}.lua").read_bytes()


class _Modules(dict[bytes, bytes]):
    def __init__(self) -> None:
        lua = luajit.new_runtime()
        self._dump = lua.execute(source("dump"))
        # An empty chunk's header tells the builds of one version apart.
        self._build: bytes = lua.lua_implementation + self._dump(b"", b"=")

    def __missing__(self, name: bytes) -> bytes:
        file = _file_of(name.decode())
        status, kept = os.stat(file), cache_from_source(file).removesuffix(".pyc") + ".luac"
        stamp = b"%b %d %d" % (self._build, status.st_size, status.st_mtime_ns)
        # LuaJIT checks no bytecode, so a copy begins with a hash, which one that is stale or cut short fails.
        with suppress(OSError), open(kept, "rb", 0) as stream:
            check, code = stream.read(_HASH_SIZE), stream.readall()
            if check == source_hash(stamp + code):
                return self.setdefault(name, code)
        code = self._dump(Path(file).read_bytes(), b"=[venus] " + name)
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                Path(kept).parent.mkdir(parents=True, exist_ok=True)
                Path(kept).write_bytes(source_hash(stamp + code) + code)
        return self.setdefault(name, code)


@cache
def modules() -> Mapping[bytes, bytes]:
    """The bytecode of each file, by its dotted name. One is compiled when it is first asked for."""
    return _Modules()


def _file_of(name: str) -> str:
    """As text, since making a `Path` takes longer than reading the file."""
    folder = "_" if name.startswith("features.") else "lua."
    return os.sep.join((str(_PACKAGE), *f"{folder}{name}".split("."))) + ".lua"


def sources() -> dict[str, Path]:
    """Each file by its dotted name: "base.stack" under `lua/`, or "features.audio.api" in a feature's folder."""
    return {
        ".".join((*prefix, *file.relative_to(folder).with_suffix("").parts)): file
        for folder, prefix in ((_PACKAGE / "lua", ()), (_PACKAGE / "_features", ("features",)))
        for file in sorted(folder.rglob("[!.]*.lua"))
    }


def has_module(name: str) -> bool:
    return os.path.isfile(_file_of(name))
