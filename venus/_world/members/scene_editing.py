"""What only a world in edit mode does."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from venus._world.members.base import Members

if TYPE_CHECKING:
    from venus._world.workbench import Editing


class EditingMembers(Members):
    @property
    def editing(self) -> Editing:
        """In edit mode, the rest of what a scene editor needs."""
        from venus._world.workbench import Editing

        self._require_edit("editing")
        return Editing(self._engine)

    def undo(self) -> bool:
        """In edit mode, take back the last edit, even one that has been saved. False if there is none."""
        self._require_edit("undo")
        return self._engine.game.editor.history.undo()

    def redo(self) -> bool:
        """In edit mode, make the last edit that was undone again. False if there is none."""
        self._require_edit("redo")
        return self._engine.game.editor.history.redo()

    def save_scene(self, path: str | os.PathLike[str]) -> None:
        """In edit mode, write the objects to a file: the text that was loaded, with only the changes made to it."""
        self._require_idle("save a scene")
        self._engine.game.editor.save(Path(path))
