"""Which file a layout or a script means by a name, once that is qualified."""

import posixpath
from pathlib import Path

from venus._errors import Refusal
from venus._project import YAML_SUFFIXES, Project

PREFABS = "prefabs"
_MOST_SPELLINGS = 5000


class Names:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._prefabs: dict[str, Path] = {}

    def prefab(self, name: str) -> Path:
        """Raises a Refusal if there is none."""
        path = self._prefabs.get(name)
        if path is None:
            if len(self._prefabs) == _MOST_SPELLINGS:
                self._prefabs.clear()
            path = self._prefabs[name] = self._project.find(PREFABS, name, YAML_SUFFIXES)
        return path

    def script(self, name: str) -> Path | str:
        """The same for every spelling of a script, even one that is missing."""
        try:
            return self._project.find("scripts", name, (".lua",))
        except Refusal:
            return posixpath.normpath(name.replace("\\", "/")).casefold().removesuffix(".lua")
