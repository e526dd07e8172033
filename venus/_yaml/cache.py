"""Keeps large scenes as they were read and checked, in the user's cache folder, so that the next load parses nothing.

A file is named by a hash of all that the reading depends on, so it is never stale, and only ever missing.
"""

import hashlib
import io
import pickle
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
from pyglm import glm

from venus._base.document import Document
from venus._base.errors import Problem
from venus._base.files import MB, real_path
from venus._base.limits import Limits
from venus._base.project import Project
from venus._scene.budget import Measured
from venus._scene.component_type import ComponentType
from venus._yaml.entry import Entry, Param, Removal, ScriptEntry, Use
from venus._yaml.scene import Draft

_MOST_BYTES = 256 * MB
_PACKAGE, _READERS = Path(__file__).parent.parent, ("_base", "_scene", "_yaml", "_features")
# With the values that fields hold, they are all that a draft is made of. Nothing else is unpickled.
_CLASSES = (Draft, Entry, ScriptEntry, Param, Removal, Use, Problem)
_VECTORS = (glm.dvec2, glm.dvec3, glm.dvec4)


def _type_named(name: str) -> None:
    """Stands for the world's own types."""


def _vector(*numbers: float) -> object:
    """PyGLM's own way imports it by a name that it has deprecated."""
    return _VECTORS[len(numbers) - 2](*numbers)


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.dispatch_table = {
            ComponentType: lambda kind: (_type_named, (kind.name,)),
            Removal: lambda removal: (Removal, (removal.place,)),
            **dict.fromkeys(_VECTORS, lambda vector: (_vector, tuple(vector))),
        }


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, types: Mapping[str, ComponentType]) -> None:
        super().__init__(io.BytesIO(data))
        self._types = types

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _type_named.__name__):
            return self._types.__getitem__
        found = getattr(sys.modules.get(module), name, None)
        if found not in (*_CLASSES, _vector) and not (isinstance(found, type) and issubclass(found, Measured)):
            raise pickle.UnpicklingError(name)
        return found


def _sources() -> list[tuple[str, int, int]]:
    """Stands for this version of the code that reads scenes."""
    files = sorted(file for folder in _READERS for file in (_PACKAGE / folder).rglob("*.py"))
    files = files or [Path(sys.executable)]  # A frozen program holds its code.
    return [(file.name, (status := file.stat()).st_size, status.st_mtime_ns) for file in files]


def _describe(kind: ComponentType) -> object:
    declared = [(each.name, type(each.type.leaf), each.type.schema(), each.type.range) for each in kind.declared]
    return kind.name, kind.ui, kind.repeatable, kind.group, declared, kind.pack({}).cost


class SceneCache:
    """For one file. Whatever goes wrong with the cache, the file is simply read."""

    def __init__(
        self, document: Document, project: Project, types: Mapping[str, ComponentType], limits: Limits, is_patch: bool
    ) -> None:
        self._project, self._types = project, types
        label, declared = document.label, list(map(_describe, types.values()))
        mods = project.mod_of(label), list(project.folders)
        names = {key: each for key, each in project.settings.items() if type(each) is tuple}
        given = sys.version, _sources(), declared, limits, label, mods, is_patch, names
        self._key = hashlib.sha256(repr(given).encode(errors="backslashreplace") + document.data).digest()
        folder = platformdirs.user_cache_path("venus") / "scenes"
        # What lies in a project or a mod may have come with it.
        is_theirs = not folder.is_absolute() or any(map(real_path(folder).is_relative_to, project.folders.values()))
        self._file = None if is_theirs else folder / self._key.hex()

    def get(self) -> Draft | None:
        if not self._file:
            return None
        with suppress(Exception):
            data = self._file.read_bytes()
            if data[:32] == hashlib.sha256(self._key + data[32:]).digest():
                draft: Draft = _Unpickler(data[32:], self._types).load()
                for kind, field, name in draft.assets:  # One may have gone, which calls for a warning.
                    kind.assets[field].find(self._project, name)
                return draft
        return None

    def put(self, draft: Draft) -> None:
        """Before its prefabs are merged in, and its patches laid over it."""
        if self._file and not (draft.problems or draft.warnings):
            with suppress(OSError, RecursionError):
                _Pickler(file := io.BytesIO()).dump(draft)
                self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
                # One that is cut short, or read meanwhile, fails its check.
                self._file.write_bytes(hashlib.sha256(self._key + file.getvalue()).digest() + file.getvalue())
                self._trim(self._file.parent)

    @staticmethod
    def _trim(folder: Path) -> None:
        total = 0
        for status, file in sorted(
            ((each.stat(), each) for each in folder.iterdir()), key=lambda each: -each[0].st_mtime
        ):
            if (total := total + status.st_size) > _MOST_BYTES:
                file.unlink()
