"""What the handles of one world share."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from venus._base.journal import Journal
from venus._scene.graph import Graph
from venus._scene.node import Handle, Node
from venus._vm.runtime import Runtime
from venus._world.handles.eras import Eras

if TYPE_CHECKING:
    from venus._world.editing.editor import Editor

_UNRECORDED = nullcontext()


class Home:
    """Its world keeps these current, so a handle goes on working when a restore replaces them."""

    graph: Graph
    runtime: Runtime
    editor: Callable[[], "Editor"]
    handle_of: Callable[[Node], Handle]

    def __init__(self, edit: bool, journal: Journal) -> None:
        self.edit, self.closed, self.journal = edit, False, journal
        self.changes = 0
        """How often the host has changed the game. The debugger cannot go back past a function that does."""
        self.eras = Eras()

    def revising(self, node: Node) -> AbstractContextManager[None]:
        """Surrounds an assignment, which in edit mode is one undo."""
        return self.editor().revising(node) if self.edit else _UNRECORDED
