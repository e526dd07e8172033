"""The fonts of the project and its mods, by name. One that cannot be used gets a warning, once."""

from collections import Counter
from pathlib import Path

from venus._base.assets import find_asset
from venus._base.errors import GAME, Refusal
from venus._base.project import ASSETS, split_name
from venus._base.wording import quote
from venus._features.feature import Context
from venus._features.ui.text.typeface import Typeface

_MB = 1 << 20
LARGEST_MB = 64
"""Of one file, and of all of one mod's."""
_ALL_MODS_MB, _GAME_MB = 256, 1024
_LEAST_SIZE = 256 << 10
_MOST_NAMES = 4096


class FontFiles:
    """None is let go to make room for another, so no mod can have them read again and again."""

    def __init__(self, context: Context) -> None:
        self._project, self._accounts = context.options.project, context.options.accounts
        self._journal = context.journal
        self._named: dict[str, Path | None] = {}
        self._loaded: dict[Path, Typeface | None] = {}
        self._held = Counter[str]()

    def get(self, name: str) -> Typeface | None:
        if name not in self._named:
            if len(self._named) >= _MOST_NAMES:
                self._named.clear()
            self._named[name] = self._find(name)
        path = self._named[name]
        return path and self._loaded[path]

    def reject(self, name: str, why: str) -> None:
        """For a fault that shows only in use."""
        if path := self._named[name]:
            self._loaded[path] = None
            self._warn(self._project.label(path), name, why)

    def close(self) -> None:
        for mod, size in self._held.items():
            self._accounts[mod].assets = max(self._accounts[mod].assets - size, 0)
        self._held.clear()
        self._named.clear()
        self._loaded.clear()

    def _find(self, name: str) -> Path | None:
        try:
            path = find_asset(self._project, name)
        except Refusal as refusal:
            folder = self._project.folders.get(split_name(name)[0] or GAME, self._project.root)
            self._warn(self._project.label(folder / ASSETS), name, str(refusal))
            return None
        if path not in self._loaded:
            self._loaded[path] = None
            try:
                self._loaded[path] = self._read(path)
            except (ValueError, OSError) as error:
                self._warn(self._project.label(path), name, str(error))
        return path

    def _read(self, path: Path) -> Typeface:
        mod, held = self._project.mod_of(self._project.label(path)), self._held
        data = self._project.files.read(path, _GAME_MB if mod == GAME else LARGEST_MB)
        size, most = max(len(data), _LEAST_SIZE), _GAME_MB if mod == GAME else LARGEST_MB
        if held[mod] + size > most * _MB:
            raise ValueError(f"the fonts of {'the game' if mod == GAME else 'one mod'} may take {most:,} MB in all")
        if mod != GAME and held.total() - held[GAME] + size > _ALL_MODS_MB * _MB:
            raise ValueError(f"the fonts of all mods may take {_ALL_MODS_MB} MB together")
        typeface = Typeface(data)
        held[mod] += size
        self._accounts[mod].assets += size
        return typeface

    def _warn(self, place: str, name: str, why: str) -> None:
        self._journal.warning(place, f"cannot load the font {quote(name)}, so the built-in one is used: {why}")
