"""Finds the prefab or the script that a qualified name means."""

import posixpath
from functools import lru_cache
from pathlib import Path

from venus._base.errors import Refusal
from venus._base.project import LUA, Project

MOST_SPELLINGS = 5000


class Names:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.prefab = lru_cache(MOST_SPELLINGS)(project.prefab)
        """Raises a Refusal if there is none."""

    def script(self, name: str) -> Path | str:
        """The same for every spelling of a script, even one that is missing."""
        try:
            return self._project.script(name)
        except Refusal:
            return posixpath.normpath(name.replace("\\", "/")).casefold().removesuffix(LUA)
