"""The fonts of the project and its mods, by name. One that cannot be used gets a warning, once."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from venus._base.assets import find_asset
from venus._base.errors import GAME, Refusal
from venus._base.files import MB
from venus._base.project import ASSETS, split_name
from venus._base.wording import quote
from venus._features.feature import Context
from venus._features.ui.text.typeface import Typeface

_LARGEST_MB, _MOD_MB, _ALL_MODS_MB, _GAME_MB = 256, 64, 256, 1024
_LEAST_SIZE = 256 << 10
_MOST_NAMES = 4096
_CHECK_SECONDS, _CHECKED_AT_ONCE = 0.4, 16


_Stamp = tuple[object, ...]


@dataclass
class _File:
    stamp: _Stamp
    mod: str
    typeface: Typeface | None = None
    size: int = 0


class FontFiles:
    """None is let go to make room for another, so no mod can have them read again and again."""

    def __init__(self, context: Context, named: dict[str, Path | None]) -> None:
        self._project, self._accounts = context.options.project, context.options.accounts
        self._journal, self._named = context.journal, named
        self._files: dict[Path, _File] = {}
        self._held = Counter[str]()
        self._checked = time.monotonic()

    def get(self, name: str) -> Typeface | None:
        if name not in self._named:
            if len(self._named) >= _MOST_NAMES:
                self._named.clear()
            self._named[name] = self._open(name)
        path = self._named[name]
        return self._files[path].typeface if path else None

    def reject(self, name: str, why: str) -> None:
        """For a fault that shows only in use."""
        if path := self._named[name]:
            self._release(self._files[path])
            self._warn(self._project.label(path), name, why)

    def refresh(self) -> bool:
        """Forgets those whose files have changed, and says whether any has. It looks at a few at a time, in turn."""
        if time.monotonic() - self._checked < _CHECK_SECONDS:
            return False
        self._checked, stale = time.monotonic(), []
        for name in list(islice(self._named, _CHECKED_AT_ONCE)):
            path, now = self._named.pop(name), None
            with suppress(Refusal):
                now = find_asset(self._project, name)
            if now == path and (not path or self._files[path].stamp == _stamp(path)):
                self._named[name] = path
            else:
                stale.append(path)
        for path in self._files.keys() & stale:
            self._release(self._files.pop(path))
        for name in [name for name, path in self._named.items() if path and path in stale] if stale else ():
            del self._named[name]
        return bool(stale)

    def close(self) -> None:
        self._named.clear()
        while self._files:
            self._release(self._files.popitem()[1])

    def _open(self, name: str) -> Path | None:
        try:
            path = find_asset(self._project, name)
        except Refusal as refusal:
            if not self._journal.has_warned(str(refusal)):
                folder = self._project.folders.get(split_name(name)[0] or GAME, self._project.root)
                self._warn(self._project.label(folder / ASSETS), name, str(refusal))
            return None
        if path not in self._files:
            label = self._project.label(path)
            self._files[path] = _File(_stamp(path), self._project.mod_of(label))
            try:
                self._read(path, self._files[path])
            except (ValueError, OSError) as error:
                self._warn(label, name, str(error))
        return path

    def _read(self, path: Path, file: _File) -> None:
        mod, held = file.mod, self._held
        most = _GAME_MB if mod == GAME else _MOD_MB
        data = self._project.files.read(path, min(most, _LARGEST_MB))
        size = max(len(data), _LEAST_SIZE)
        if held[mod] + size > most * MB:
            raise ValueError(f"the fonts of {'the game' if mod == GAME else 'one mod'} may take {most:,} MB in all")
        if mod != GAME and held.total() - held[GAME] + size > _ALL_MODS_MB * MB:
            raise ValueError(f"the fonts of all mods may take {_ALL_MODS_MB} MB together")
        file.typeface, file.size = Typeface(data), size
        held[mod] += size
        self._accounts[mod].assets += size

    def _release(self, file: _File) -> None:
        self._held[file.mod] -= file.size
        self._accounts[file.mod].assets = max(self._accounts[file.mod].assets - file.size, 0)
        file.typeface, file.size = None, 0

    def _warn(self, place: str, name: str, why: str) -> None:
        self._journal.warning(place, f"cannot load the font {quote(name)}, so the built-in one is used: {why}")


def _stamp(path: Path) -> _Stamp:
    """A file in a zip has none, and never changes."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns
