"""What there is to choose from: files, components and what scripts declare. Each is kept for as long as it holds."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from venus import ComponentInfo, Editing, ScriptInfo

Folder = Literal["assets", "prefabs", "scenes", "scripts"]
MODELS = (".glb", ".gltf", ".obj")
_LISTING_SECONDS = 3


class Catalog:
    def __init__(self, editing: Editing) -> None:
        self._editing = editing
        self._components = {ui: editing.components(ui=ui) for ui in (False, True)}
        self._files: dict[Folder, tuple[float, dict[str, Path]]] = {}
        self._scripts: dict[str, tuple[int, ScriptInfo]] = {}

    def components(self, ui: bool) -> dict[str, ComponentInfo]:
        return self._components[ui]

    def files(self, folder: Folder) -> dict[str, Path]:
        if folder not in self._files or time.monotonic() - self._files[folder][0] > _LISTING_SECONDS:
            self._files[folder] = time.monotonic(), self._editing.files(folder)
        return self._files[folder][1]

    def script(self, name: str) -> ScriptInfo:
        changed = 0
        with suppress(OSError, KeyError):
            changed = self.files("scripts")[name].stat().st_mtime_ns
        if name not in self._scripts or self._scripts[name][0] != changed:
            self._scripts[name] = changed, self._editing.script(name)
        return self._scripts[name][1]

    def forget(self) -> None:
        self._files.clear()
        self._scripts.clear()
