"""Which of a project's files go to players. Only folders that the engine reads are looked at."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath

from venus._base.files import is_litter, real_path
from venus._base.mounts import is_zip
from venus._base.project import (
    ASSETS,
    DATA_SUFFIXES,
    LUA,
    MANIFEST,
    MODS,
    PATCHES,
    PREFABS,
    SCENES,
    SCRIPTS,
    SETTINGS,
    TESTS,
    YAML_SUFFIXES,
    is_among,
)
from venus._features import own_files
from venus._mods.mod import Mod
from venus._mods.packing import BACKUPS

Files = dict[PurePosixPath, Path]
"""The real file for each name."""

_ANY = ("",)
# A host may open an asset of any kind, and a patch may replace one.
_FOLDERS = {SCRIPTS: (LUA, *DATA_SUFFIXES), SCENES: YAML_SUFFIXES, PREFABS: YAML_SUFFIXES, ASSETS: _ANY, PATCHES: _ANY}
_CREDITS = re.compile(r"(licen[cs]es?|copying|credits|notices?|authors)\b[\w -]*(\.(txt|md))?", re.IGNORECASE)
_WORKING_FILES = (".py", ".pyc", ".pyi", ".blend", ".psd", ".xcf", ".kra", ".aseprite", ".aup3", ".env", ".log")
# How a save, a room and a recording begin; a private key; an invite; a player's key.
_SECRET = re.compile(
    rb'\AVenus(Sav|Rom|Rec)|-----BEGIN [A-Z ]*PRIVATE KEY|venus://\S+/[0-9a-fA-F]{64}/|\A\{\s*"key":.*"tickets":',
    re.DOTALL,
)
_SNIFFED = 4096


class Contents:
    def __init__(self) -> None:
        self.files: Files = {}
        self.left_out: list[Path] = []
        """Files that lie among the game's, and are not litter."""
        self.folders: list[Path] = []

    def add_game(self, root: Path, mods: Iterable[Mod], named: Iterable[Path]) -> None:
        """`named` are files that the settings name, which may lie anywhere in the project."""
        self._add_top(root, PurePosixPath(), SETTINGS)
        for mod in mods:
            if is_zip(mod.path):
                self.files[PurePosixPath(MODS, f"{mod.id}.zip")] = mod.path
            else:
                self._add_top(mod.path, PurePosixPath(MODS, mod.id), MANIFEST)
        for path in named:
            if path.is_relative_to(root) and (name := path.relative_to(root)).parts[0].lower() != MODS:
                self.files[PurePosixPath(name.as_posix())] = path

    def add_data(self, path: Path, name: PurePosixPath) -> None:
        """A host's file, or those in its folder."""
        if path.is_dir():
            self._walk(path, name, (real_path(path),), _is_shipped, spared=(TESTS,))
        else:
            self.files[name] = path

    def _add_top(self, top: Path, prefix: PurePosixPath, manifest: str) -> None:
        declared = [manifest, *own_files()]
        folders: Mapping[str, tuple[str, ...]] = _FOLDERS | {
            each.removesuffix("/"): YAML_SUFFIXES for each in declared if each.endswith("/")
        }
        for entry in sorted(top.iterdir()):
            if entry.is_dir() and (suffixes := folders.get(entry.name.lower())):

                def wanted(path: Path, suffixes: tuple[str, ...] = suffixes) -> bool:
                    known = path.name.lower().endswith(suffixes) or _CREDITS.fullmatch(path.name)
                    # A script or a scene is taken whatever it holds, since the game cannot do without it.
                    return bool(known) and (suffixes is not _ANY or _is_shipped(path))

                self._walk(entry, prefix / entry.name, (top,), wanted)
            elif entry.is_file() and (is_among(entry.name, declared) or _CREDITS.fullmatch(entry.name)):
                self.files[prefix / entry.name] = entry

    def _walk(
        self,
        path: Path,
        name: PurePosixPath,
        above: tuple[Path, ...],
        wanted: Callable[[Path], bool],
        spared: tuple[str, ...] = (),
    ) -> None:
        """A link is taken as what it leads to, unless that is outside `above[0]`, where the engine never follows it."""
        real = real_path(path)
        if is_litter(path.name) or path.name.lower().endswith(BACKUPS) or path.name.lower() in spared:
            return
        is_inside = real.is_relative_to(above[0]) and not any(map(is_litter, real.relative_to(above[0]).parts))
        if is_inside and real.is_dir() and real not in above[1:] and not os.path.exists(real / "pyvenv.cfg"):
            self.folders.append(real)
            for entry in sorted(path.iterdir()):
                self._walk(entry, name / entry.name, (*above, real), wanted, spared)
        elif is_inside and real.is_file() and wanted(path):
            self.files[name] = real
        elif path.suffix != ".py":
            self.left_out.append(path)


def _is_shipped(path: Path) -> bool:
    if path.name.lower().endswith(_WORKING_FILES):
        return False
    with path.open("rb") as file:
        return not _SECRET.search(file.read(_SNIFFED))
