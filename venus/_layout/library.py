"""Where scenes and prefabs come from."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from venus._errors import Problem, SceneError
from venus._layout.document import uncollected
from venus._layout.files import open_document
from venus._layout.names import PREFABS
from venus._layout.prefabs import Prefab, Shelf
from venus._layout.scene import Scene, read_scene
from venus._limits import Limits
from venus._project import YAML_SUFFIXES, Project
from venus._scene.component_type import ComponentType


class Library:
    def __init__(self, project: Project, types: Mapping[str, ComponentType], limits: Limits) -> None:
        self.loading: Callable[[], AbstractContextManager[object]] = nullcontext
        """Surrounds the first reading of a prefab, which is no script's doing."""
        self._project, self._types, self._limits = project, types, limits
        self._shelf = Shelf(project, types, limits)
        # Files whose last edit was turned down. Mending another file may be all that they lack.
        self._behind: set[Path] = set()

    def scene(self, path: Path) -> Scene:
        """Read afresh each time, unlike its prefabs. Raises SceneError with every problem."""
        with uncollected():
            draft = read_scene(open_document(self._project, path, self._limits), self._types, self._limits)
            objects, ui = self._shelf.complete(draft)
        return Scene(draft.file, objects, ui, draft.warnings + self.take_warnings())

    def prefab(self, name: str, writer: str, ui: bool | None) -> Prefab:
        """With `ui` None, it is 3D unless it only fits the UI. Raises SceneError, or a Refusal if it is missing."""
        return self._shelf.get(self._shelf.names.prefab(name, writer), ui, self.loading)

    def take_warnings(self) -> list[Problem]:
        """Those of the prefabs that have been read since the last call."""
        warnings, self._shelf.warnings = self._shelf.warnings, []
        return warnings

    def is_prefab(self, path: Path) -> bool:
        """Whether it is a YAML file under `prefabs/`, existing or not. A relative path starts at the project's root."""
        path = self._project.root / path
        real = Path(os.path.realpath(path))
        inside = any(self._project.label(each).lower().startswith(PREFABS + "/") for each in (path, real))
        return (inside and path.suffix.lower() in YAML_SUFFIXES) or self._shelf.has_read(real)

    def refresh(self, path: Path) -> None:
        """Read a changed prefab again. If it or one that uses it is invalid, raise SceneError and keep the old ones."""
        path = Path(os.path.realpath(self._project.root / path))
        self._behind.add(path)
        if len(self._behind) > 1:
            with suppress(SceneError):
                self._take(set(self._behind))
                return
        try:
            self._take({path})
        except SceneError:
            self._shelf.forget_failures()
            raise

    def _take(self, changed: set[Path]) -> None:
        self._shelf = self._shelf.revised(changed)
        self._behind -= changed
