"""A project's folder, and the files that names stand for in it."""

import os
import posixpath
import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path, PureWindowsPath

from venus._errors import Refusal
from venus._wording import did_you_mean, quote

YAML_SUFFIXES = (".yaml", ".yml")
SETTINGS = "venus"
_LONGEST_NAME = 1024


class Missing(Refusal):
    """No file has the name."""


def root_of(scene: Path) -> Path:
    """The nearest folder above `scene` that looks like a project, else the scene's own."""
    scene = Path(os.path.abspath(scene))  # noqa: PTH100 - a link to a scene belongs where the link is
    marks = [SETTINGS + suffix for suffix in YAML_SUFFIXES]
    for folder in scene.parents:
        if os.path.isdir(folder / "scripts") or any(os.path.isfile(folder / mark) for mark in marks):  # noqa: PTH112, PTH113
            return folder
    return scene.parent


def relative_name(name: str) -> str:
    """`name` with forward slashes and no `.` or `..`. Refuses one that leaves its folder."""
    tidy = posixpath.normpath(name.replace("\\", "/"))
    if tidy == "." or "\0" in name or len(name) > _LONGEST_NAME:
        raise Refusal(f"{quote(name)} is not a file name")
    if tidy.split("/")[0] in ("", "..") or PureWindowsPath(tidy).is_absolute():
        raise Refusal(f"{quote(name)} leads outside its folder in the project")
    return tidy


class Project:
    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))

    def label(self, path: Path) -> str:
        """How messages name a file: relative to the project, if it is inside."""
        shown = path.relative_to(self.root) if path.is_relative_to(self.root) else path
        return _text(shown.as_posix())

    def find(self, folder: str, name: str, suffixes: Sequence[str]) -> Path:
        """The one real file that `name` means in `folder`, whatever its letter case or suffix."""
        *folders, leaf = posixpath.join(folder, relative_name(name)).split("/")
        written = next((leaf[-len(each) :] for each in suffixes if leaf.lower().endswith(each)), "")
        stem = leaf.removesuffix(written)
        leaves = [stem + suffix for suffix in (written, *suffixes) if suffix]
        searched = "/".join([*folders, leaves[0]])

        path = self.root
        for spellings in [*([each] for each in folders), leaves]:
            path = self._inside(self._entry(path, spellings, searched), name)
        if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises where this says no
            raise Missing(f"{searched} is not a file")
        return path

    def _inside(self, path: Path, name: str) -> Path:
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self.root):
            raise Refusal(f"{quote(name)} leads outside the project, through the link {self.label(path)}")
        return real

    def _entry(self, folder: Path, spellings: list[str], searched: str) -> Path:
        # Going by the listing gives each file one name, even where the file system ignores case.
        try:
            listing = os.listdir(folder)  # noqa: PTH208
        except OSError as error:
            raise Missing(f"cannot look for {searched}: {error.strerror}") from None
        if spellings[0].isascii() and spellings[0] in listing:
            return folder / spellings[0]
        entries = {_text(entry): entry for entry in listing}
        for spelling in spellings:
            if spelling in entries:
                return folder / entries[spelling]
        wanted = set(map(_fold, spellings))
        matches = sorted(entry for entry in entries if _fold(entry) in wanted)
        if len(matches) > 1:
            raise Refusal(f"{searched} could be {' or '.join(matches)}, which differ only in letter case")
        if not matches:
            raise Missing(f"there is no file {searched}{_hint(spellings, entries)}")
        return folder / entries[matches[0]]


def _hint(spellings: list[str], entries: Collection[str]) -> str:
    """Suggests only what would be found, and never the name that was asked for."""
    stem = posixpath.splitext(spellings[0])[0]
    namesakes = sorted(entry for entry in entries if _fold(entry + ".").startswith(_fold(stem + ".")))
    if namesakes:  # A folder, or a file that an editor saved as `spin.lua.txt`.
        return f", only {quote(namesakes[0])}"
    suffixes = {posixpath.splitext(each)[1].lower() for each in spellings}
    parts = map(posixpath.splitext, entries)
    return did_you_mean(stem, (name for name, ending in parts if ending.lower() in suffixes))


def _text(name: str) -> str:
    """A file's name as UTF-8 text, whatever the locale."""
    return os.fsencode(name).decode(errors="replace")


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
