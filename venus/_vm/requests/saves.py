"""What trusted Lua asks as it writes or reads a save."""

import ctypes
from contextlib import suppress

from venus._base.errors import Refusal
from venus._base.journal import Journal
from venus._base.project import LUA, SCRIPTS, Project
from venus._base.spool import Spool
from venus._scene.graph import Graph
from venus._vm.wire import to_text


class SaveRequests:
    def __init__(self, graph: Graph, project: Project, journal: Journal) -> None:
        self._nodes, self._project, self._journal = graph.nodes, project, journal
        self.heap = Spool(0)
        """Where the capture that is under way goes."""

    def spool(self, place: int, address: int, size: int) -> None:
        self.heap.add(place, memoryview((ctypes.c_char * size).from_address(address)))

    def object_id(self, slot: int) -> int:
        return self._nodes[slot].id

    def is_object(self, slot: float) -> bool:
        return slot in self._nodes

    def warn_of_loss(self, script: bytes) -> None:
        name = to_text(script)
        message = f"the script {name} is gone or does not load; what the save has for it is kept for the next save"
        file = self._project.expected_script(name)
        with suppress(Refusal):
            file = self._project.label(self._project.module(name))
        mod_is_gone = ":" in name and file == f"{SCRIPTS}/{name}{LUA}"
        self._journal.warning(name if mod_is_gone else file, message)
