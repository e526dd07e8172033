"""The engine's own Lua. Parsing it would be half of what a new world costs, so a process does that once."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from venus._scripting import luajit


def source(name: str) -> bytes:
    return files("venus").joinpath("lua", f"{name}.lua").read_bytes()


@cache
def modules() -> Mapping[bytes, bytes]:
    """The bytecode of each file under `lua/`, by its dotted name."""
    dump = luajit.new_runtime().execute(source("dump"))
    return {name: dump(file.read_bytes(), b"=[venus] " + name) for name, file in _files(files("venus") / "lua", b"")}


def _files(folder: Traversable, prefix: bytes) -> Iterator[tuple[bytes, Traversable]]:
    for each in folder.iterdir():
        if each.is_dir():
            yield from _files(each, prefix + each.name.encode() + b".")
        elif each.name.endswith(".lua") and not each.name.startswith("."):
            yield prefix + each.name.removesuffix(".lua").encode(), each
