"""Data modules: a YAML or JSON file under `scripts/`, with the patches of mods merged over it."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from venus._base.document import Document
from venus._base.errors import Problem, Refusal, SceneError
from venus._base.files import MB
from venus._base.limits import Limits
from venus._base.project import Project
from venus._yaml.data_files import Data, read_data
from venus._yaml.patches import ignored

# The most that one takes of the Lua heap. All patches together get a part of the memory limit.
_BYTES_PER_VALUE, _PATCHES_SHARE = 128, 0.25


class _Patch(NamedTuple):
    digest: bytes
    data: Data | None
    problems: tuple[Problem, ...]
    warnings: tuple[Problem, ...] = ()


class _Module(NamedTuple):
    digests: list[bytes]
    encoded: bytes
    is_blank: bool
    warnings: list[Problem]


class DataModules:
    """It outlasts a restore. Files are read at each use, and parsed only if they have changed."""

    def __init__(
        self,
        project: Project,
        limits: Limits,
        encode: Callable[[Any], bytes],
        warn: Callable[[Iterable[Problem]], None],
    ) -> None:
        self.ignored: dict[Path, tuple[Problem, ...]] = {}
        """Why each wrong patch is left out."""
        self._project, self._limits, self._encode, self._warn = project, limits, encode, warn
        self._most_values = int(limits.memory * MB / _BYTES_PER_VALUE)
        self._patches: dict[Path, _Patch] = {}
        self._modules: dict[Path, _Module] = {}
        self._added: Counter[str] = Counter()
        self._room = int(self._most_values * _PATCHES_SHARE)

    def check_patches(self) -> None:
        """Now, so that a wrong one is reported whether or not the game comes to use its module."""
        for path in self._project.overlays.data:
            with suppress(SceneError):  # The module's own mistakes are told to whoever requires it.
                self.encoded(path)

    def encoded(self, path: Path) -> bytes:
        """Raises SceneError for the module's own mistakes. A wrong patch is only left out."""
        return self._module(path).encoded

    def warnings(self, path: Path) -> list[Problem]:
        """Of the module, and of the patches that it took."""
        return self._module(path).warnings

    def check_edit(self, path: Path, saved: Path) -> None:
        """Raises SceneError if `saved`, the module or one of its patches, is wrong, or is empty as in mid-save."""
        before, known = self._patches.get(saved), set(self.ignored)
        warn, self._warn = self._warn, lambda _: None
        try:
            module = self._module(path)
        finally:
            self._warn = warn
        if wrong := [each for each in self.ignored if each == saved or each not in known]:
            raise SceneError(problem for each in wrong for problem in self.ignored[each])
        patch = self._patches.get(saved)
        if module.is_blank if saved == path else before and patch and patch.data and patch.data.is_blank:
            message = "the file is empty, so the data stays as it was; to clear it, write {}"
            raise SceneError([Problem(self._project.label(saved), 1, 1, message)])
        warn(module.warnings)

    def _module(self, path: Path) -> _Module:
        files = [each for each in self._project.overlays.data.get(path, ()) if self._project.files.exists(each)]
        patches = {file: self._patch(file) for file in files}
        document = self._open(path)
        digests = [hashlib.sha256(document.data).digest(), *(each.digest for each in patches.values())]
        if path not in self._modules or self._modules[path].digests != digests:
            base = read_data(document, self._limits, self._most_values)
            value, copies, warnings = base.value, dict[int, object](), document.warnings
            for file, patch in patches.items():
                if patch.data and self._fits(file, patch.data, base, document.label):
                    value = _merge(value, patch.data.value, copies)
                    warnings += patch.warnings
            self._modules[path] = _Module(digests, self._encode(value), base.is_blank, warnings)
            self._warn(warnings)
        return self._modules[path]

    def _fits(self, file: Path, patch: Data, base: Data, module: str) -> bool:
        """A slip at the top, such as a colon with no space after it, would put a text in place of the whole module."""
        self.ignored.pop(file, None)
        if not (patch.is_blank or base.is_blank) and (wanted := _kind(base.value)) != _kind(patch.value):
            message = f"it must be {wanted}, as {module} is, got {_kind(patch.value)}"
            self._ignore(file, [Problem(self._project.label(file), 1, 1, message)])
        return not (patch.is_blank or file in self.ignored)

    def _patch(self, file: Path) -> _Patch:
        """A mod may add half of what the others have left, so none can cost the game its data, or use up the room."""
        before, mod = self._patches.get(file), self._project.mod_of(self._project.label(file))
        digest = b""
        try:
            document = self._open(file)
            digest = hashlib.sha256(document.data).digest()
            if before and before.digest == digest:
                return before
            own = before.data.size if before and before.data else 0
            most = (self._room + self._added[mod]) // 2 - self._added[mod] + own
            patch = _Patch(digest, read_data(document, self._limits, most), (), tuple(document.warnings))
        except SceneError as error:
            patch = _Patch(digest, None, error.problems)
        grown = (patch.data.size if patch.data else 0) - (before.data.size if before and before.data else 0)
        self._added[mod] += grown
        self._room -= grown
        self._patches[file] = patch
        if patch.problems and patch != before:
            self._ignore(file, patch.problems)
        return patch

    def _ignore(self, file: Path, problems: Iterable[Problem]) -> None:
        self.ignored[file] = tuple(map(ignored, problems))
        self._warn(self.ignored[file])

    def _open(self, path: Path) -> Document:
        label = self._project.label(path)
        try:
            return Document(label, self._project.files.read(path, self._limits.script_size))
        except Refusal as refusal:
            raise SceneError([Problem(label, 1, 1, str(refusal))]) from None


def _kind(value: Any) -> str:
    return "a map" if type(value) is dict else "a list" if type(value) is list else "a single value"


def _merge(base: Any, patch: Any, copies: dict[int, object]) -> Any:
    """A map is copied before its first change, since an alias may share it. `copies` has those, by their ids."""
    if type(base) is not dict or type(patch) is not dict:
        return patch
    if id(base) not in copies:
        base = dict(base)
        copies[id(base)] = base
    for key, value in patch.items():
        base[key] = _merge(base.get(key), value, copies)
    return base
