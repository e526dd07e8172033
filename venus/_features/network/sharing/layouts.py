"""Finds what a server names in the client's own files. A name never leads out of the project or its mods."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from venus._base.errors import Refusal, SceneError
from venus._base.files import real_path
from venus._base.project import YAML_SUFFIXES, relative_name
from venus._base.wording import quote
from venus._features.feature import Context
from venus._features.network.sharing.components import is_head
from venus._features.network.sharing.shares import Source, keys_of, outline_of
from venus._yaml.entry import Entry
from venus._yaml.scene import Scene

_MOST_FILES = 256


class Layout(NamedTuple):
    first: Entry | None
    """By which a new reading of the file is known."""
    outline: int
    keys: list[int]
    shared: dict[int, tuple[int, Entry]]
    """By key, each with its place in `keys`."""


class Layouts:
    def __init__(self, context: Context) -> None:
        self._project, self._library = context.options.project, context.library
        self._scenes: dict[str, Scene] = {}
        self._layouts: dict[tuple[bool, str], Layout] = {}

    def scene_path(self, source: str) -> Path:
        mod, _, file = source.partition(":")
        if folder := self._project.folders.get(mod):
            path = folder / relative_name(file)
            if path.suffix.lower() in YAML_SUFFIXES and self._project.holds(mod, real_path(path)):
                return path
        raise Refusal(f"{quote(source)} is no scene of this project")

    def forget_scenes(self) -> None:
        self._scenes.clear()

    def scene(self, source: str) -> Scene:
        """It may raise SceneError or a Refusal."""
        if source not in self._scenes:
            self._scenes[source] = self._library.scene(self.scene_path(source))
        return self._scenes[source]

    def of(self, source: Source) -> Layout:
        """As the file is now, which may be after an edit. One that is gone or broken has no objects."""
        if len(self._layouts) + len(self._scenes) > _MOST_FILES:
            self._scenes, self._layouts = {}, {}
        try:
            if source.is_scene:
                roots = self.scene(source.name).objects
            else:
                roots = (self._library.prefab(source.name, False).root,)
        except (SceneError, Refusal):
            roots = ()
        known = self._layouts.get(source[:2])
        if not (known and roots and known.first is roots[0]):
            keys = list(keys_of(roots, is_prefab=not source.is_scene))
            entries = list(_walk(roots, False))
            shared = {keys[index]: (index, entry) for index, (entry, is_shared) in enumerate(entries) if is_shared}
            outline = outline_of(keys, (is_head(entry) for entry, _ in entries))
            known = self._layouts[source[:2]] = Layout(roots[0] if roots else None, outline, keys, shared)
        return known


def _walk(entries: tuple[Entry, ...], is_below_head: bool) -> Iterator[tuple[Entry, bool]]:
    """In file order, each with whether it is shared."""
    for entry in entries:
        yield entry, (is_shared := is_below_head or is_head(entry))
        yield from _walk(entry.children, is_shared)
