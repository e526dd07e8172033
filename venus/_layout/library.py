"""Where scenes and prefabs come from."""

from collections.abc import Mapping
from pathlib import Path

from venus._layout.files import open_document
from venus._layout.scene import Scene, read_scene
from venus._limits import Limits
from venus._project import Project
from venus._scene.component_type import ComponentType


class Library:
    def __init__(self, project: Project, types: Mapping[str, ComponentType], limits: Limits) -> None:
        self._project, self._types, self._limits = project, types, limits

    def scene(self, path: Path) -> Scene:
        """Read afresh each time. Raises SceneError with every problem."""
        return read_scene(open_document(self._project, path, self._limits), self._types, self._limits)
