"""A world that loads scripts and attaches none. `lua/tools/checking.lua` is the other side."""

from dataclasses import dataclass
from typing import Any

from venus._tools.check.vocabulary import read_api
from venus._world.inspector import Inspector
from venus._world.world import World
from venus._yaml.entry import ScriptEntry

# Seconds for a chunk, by how many have run into a limit. A project of endless loops must not take minutes.
_PATIENCE = {0: 5.0, 2: 1.0, 3: 0.25, 8: 0.1, 20: 0.05}


@dataclass(frozen=True)
class Field:
    """A value in a script's table."""

    kind: str
    file: str
    line: int
    last: int
    """With `file` and `line`, where a function's text is."""
    fields: dict[str, "Field"]
    """The functions in a table."""


@dataclass(frozen=True)
class Chunk:
    """What came of running a file."""

    compiles: bool
    returned: str
    """A Lua type, or "unknown"."""
    fields: dict[str, Field]
    added: frozenset[str]
    """The globals, and the members of libraries, that it made."""
    requires: frozenset[str]
    params: frozenset[str]


class DryRun:
    def __init__(self, world: World) -> None:
        self._inspector = Inspector(world)
        self._halts = 0
        self.api = read_api(self._inspector.ask("checking.begin_check"), world)
        self._set_patience()

    def module_file(self, module: str, mod: str) -> str | None:
        """The script's name that `require` makes of a module's, unless that is built in."""
        name: str | None = self._inspector.ask("checking.module_file", module, mod)
        return name

    def compiles(self, label: str) -> bool:
        return bool(self._inspector.ask("checking.check_syntax", label))

    def run(self, label: str, module: str | None = None) -> None:
        """Once for each file, however often it is asked."""
        if self._inspector.ask("checking.run_chunk", label, module):
            self._halts += 1
            self._set_patience()

    def try_attach(self, label: str | None, entry: ScriptEntry, slot: int, placed: bool) -> None:
        """Have the installer say what it would of an entry. `label` is None if its script is missing."""
        self._inspector.ask("checking.try_attach", label, slot, placed, self._inspector.attachment(entry))

    def states(self, label: str) -> frozenset[str] | None:
        """Of a script that has run. None if it failed."""
        found = self._inspector.ask("checking.states", label)
        return None if found is None else frozenset(found)

    def examine(self, label: str, attached: bool) -> Chunk:
        found = self._inspector.ask("checking.examine", label, attached)
        names = (frozenset(found[key]) for key in ("added", "requires", "params"))
        return Chunk(found["compiles"], found["returned"], _fields(found["fields"]), *names)

    def _set_patience(self) -> None:
        if seconds := _PATIENCE.get(self._halts):
            self._inspector.set_time_limit(min(seconds, self._inspector.options.limits.time))


def _fields(found: Any) -> dict[str, Field]:
    return {
        name: Field(
            each["kind"], each.get("file", ""), each.get("line", 0), each.get("last", 0), _fields(each.get("fields"))
        )
        for name, each in (found or {}).items()
    }
