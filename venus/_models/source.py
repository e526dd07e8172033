"""Where a reader gets its bytes, and says what it takes and what is wrong."""

import posixpath
from pathlib import Path
from types import TracebackType
from typing import Self

from venus._base.assets import find_asset
from venus._base.errors import Refusal
from venus._base.project import Project
from venus._base.wording import printable, quote

LARGEST_MB = 256
_LONGEST_CAUSE = 300


class NoRoom(Exception):
    """No ValueError, which a reader would take for a fault of the file."""


class Source:
    """Reads one asset and the files that it refers to."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.problems: list[str] = []
        """What was wrong, though the asset may be of use."""

    def read(self, reference: str | None = None) -> bytes:
        """A reference starts at the asset's folder. It is looked up by name, so it cannot leave `assets/` or a mod."""
        if reference is None:
            return self._read(self.name)
        mod, colon, own = self.name.rpartition(":")
        if ":" in reference:
            raise ValueError(f"{reference!r} leads outside its folder in the project")
        return self._read(mod + colon + posixpath.join(posixpath.dirname(own), reference.replace("\\", "/")))

    def claim(self, size: int, briefly: int = 0) -> None:
        """Call it before taking that much more memory, and `briefly` beyond that for a moment. May raise NoRoom."""

    def _read(self, name: str) -> bytes:
        raise NotImplementedError


class ProjectSource(Source):
    """A model, for the engine. As a context, it turns a fault of the file into a Refusal that names the model."""

    def __init__(self, project: Project, name: str) -> None:
        super().__init__(name)
        self._project = project
        self.files: dict[str, Path | None] = {}
        """What it has looked for, by name; None for what is missing."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if isinstance(error, ValueError | OSError | OverflowError | MemoryError):
            cause = printable(str(error)[:_LONGEST_CAUSE] or "there is not enough memory")
            raise Refusal(f"cannot load the model {quote(self.name)}: {cause}") from None

    def _read(self, name: str) -> bytes:
        self.files[name] = None
        path = self.files[name] = find_asset(self._project, name)
        return self._project.files.read(path, LARGEST_MB)


def is_gltf(name: str) -> bool:
    """Else it is an OBJ. Raises ValueError if it is neither."""
    suffix = posixpath.splitext(name)[1].lower()
    if suffix not in (".gltf", ".glb", ".obj"):
        raise ValueError("a model is a .gltf, .glb or .obj file")
    return suffix != ".obj"
