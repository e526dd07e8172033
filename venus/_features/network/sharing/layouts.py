"""Finds what a server names in the client's own files. A name never leads out of the project or its mods."""

from pathlib import Path

from venus._base.errors import Refusal, SceneError
from venus._base.files import real_path
from venus._base.project import YAML_SUFFIXES, relative_name
from venus._base.wording import quote
from venus._features.feature import Context
from venus._features.network.sharing.components import NETWORKED
from venus._features.network.sharing.shares import Source
from venus._yaml.entry import Entry

_MOST_FILES = 256


class Layouts:
    def __init__(self, context: Context) -> None:
        self._project, self._library = context.options.project, context.library
        self._scenes: dict[str, tuple[Entry, ...]] = {}
        self._shared: dict[Source, tuple[tuple[Entry, ...], dict[int, Entry]]] = {}

    def scene_path(self, source: str) -> Path:
        mod, _, file = source.partition(":")
        if folder := self._project.folders.get(mod):
            path = folder / relative_name(file)
            if path.suffix.lower() in YAML_SUFFIXES and self._project.holds(mod, real_path(path)):
                return path
        raise Refusal(f"{quote(source)} is no scene of this project")

    def forget_scenes(self) -> None:
        self._scenes.clear()

    def entry(self, source: Source, index: int) -> Entry | None:
        """None unless that object of the file is shared. The file may have been edited since the server read it."""
        if len(self._shared) > _MOST_FILES:
            self._scenes, self._shared = {}, {}
        try:
            if not source.is_scene:
                roots: tuple[Entry, ...] = (self._library.prefab(source.name, False).root,)
            elif not (roots := self._scenes.get(source.name, ())):
                roots = self._scenes[source.name] = self._library.scene(self.scene_path(source.name)).objects
        except SceneError:
            return None
        known = self._shared.get(source)
        if not (known and roots and known[0][0] is roots[0]):
            known = self._shared[source] = roots or (Entry(("", 0, 0)),), _shared_entries(roots)
        return known[1].get(index)


def _shared_entries(roots: tuple[Entry, ...]) -> dict[int, Entry]:
    found, pending, index = {}, [(root, False) for root in reversed(roots)], 0
    while pending:
        entry, is_shared = pending.pop()
        if is_shared := is_shared or any(kind is NETWORKED for kind, _ in entry.components):
            found[index] = entry
        pending += [(child, is_shared) for child in reversed(entry.children)]
        index += 1
    return found
