"""The folders of a project and its mods, and the files that names stand for in them."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from venus._base.errors import GAME, Refusal
from venus._base.files import fold, name_text, real_path
from venus._base.listing import Listing
from venus._base.mounts import Mounts, is_zip
from venus._base.overlays import Overlays
from venus._base.wording import did_you_mean, quote

LUA, YAML_SUFFIXES = ".lua", (".yaml", ".yml")
DATA_SUFFIXES = (*YAML_SUFFIXES, ".json")
SETTINGS, MANIFEST = "venus", "mod"
"""The stems of a project's own YAML file, and of a mod's."""
SCRIPTS, SCENES, PREFABS, PATCHES = "scripts", "scenes", "prefabs", "patches"
ASSETS, MODS, TESTS = "assets", "mods", "tests"
_LONGEST_NAME = 1024
_QUALIFIED = re.compile(r"([^:/\\]+):(.*)", re.DOTALL)


class Missing(Refusal):
    """No file has the name."""


def project_at(folder: Path) -> Path | None:
    """The nearest folder at or above this one that looks like a project. An installed mod is none."""
    folder = Path(os.path.abspath(folder))
    for each in (folder, *folder.parents):
        if each.parent.name.lower() == MODS and (has_yaml(each, MANIFEST) or is_zip(each)):
            return each.parent.parent
        if os.path.isdir(each / SCRIPTS) or has_yaml(each, SETTINGS):
            return each
    return None


def root_for(folder: Path) -> Path:
    """The project that a folder is in, or else the folder itself."""
    return project_at(folder) or Path(os.path.abspath(folder))


def root_of(file: Path) -> Path:
    """As `root_for`. A link to a file belongs where the link is."""
    return root_for(Path(os.path.abspath(file)).parent)


def has_yaml(folder: Path, stem: str) -> bool:
    return any(os.path.isfile(folder / (stem + suffix)) for suffix in YAML_SUFFIXES)


def is_among(file: str, declared: Collection[str]) -> bool:
    """Whether a path from the top of the project or of a mod is one of a feature's `own_files`."""
    stem = file.lower().rpartition(".")[0]
    is_named = stem in declared or any(each.endswith("/") and stem.startswith(each) for each in declared)
    return is_named and file.lower().endswith(YAML_SUFFIXES)


def relative_name(name: str) -> str:
    """`name` with forward slashes and no `.` or `..`. Refuses one that leaves its folder."""
    tidy = posixpath.normpath(name.replace("\\", "/"))
    if tidy == "." or "\0" in name or len(name) > _LONGEST_NAME:
        raise Refusal(f"{quote(name)} is not a file name")
    if tidy.split("/")[0] in ("", "..") or PureWindowsPath(tidy).is_absolute():
        raise Refusal(f"{quote(name)} leads outside its folder in the project")
    return tidy


def split_name(name: str) -> tuple[str | None, str]:
    """The id before the colon, if there is one, and the rest."""
    found = _QUALIFIED.fullmatch(name)
    return (found[1], found[2]) if found else (None, name)


def has_id(path: Path) -> bool:
    """Whether it reads as `id:name`. The drive of a whole path is no id."""
    return not path.is_absolute() and bool(split_name(str(path))[0])


def tidy_name(name: str) -> str:
    """As `relative_name`, for a name that may have an id."""
    mod, rest = split_name(name)
    if mod and len(mod) > _LONGEST_NAME:
        raise Refusal(f"{quote(name)} is not a file name")
    rest = relative_name(name if PureWindowsPath(name).is_absolute() else rest)
    if mod:
        return f"{mod}:{rest}"
    # Tidying must not turn a part of a path into an id.
    return f"./{rest}" if split_name(rest)[0] else rest


def subfolder(top: Path, name: str) -> Path | None:
    """As `Mounts.subfolder`, for a folder that is in no zip."""
    return Mounts().subfolder(top, name)


class Project:
    """A file is known by its label, which is its path from the root, or its whole path if it lies elsewhere."""

    def __init__(self, root: Path) -> None:
        self.root = real_path(root)
        self.files = Mounts()
        """For all that may lie in a zipped mod."""
        self.overlays = Overlays()
        self.settings: Mapping[str, Any] = {}
        """What its features have read of `venus.yaml`, by key."""
        self.mods_folder = subfolder(self.root, MODS)
        self.folders = {GAME: self.root}
        """By id: the project's, then each loaded mod's in starting order."""
        self.versions: dict[str, str | None] = {}
        """Of the same, by lower-case id."""
        self._optional: dict[str, Collection[str]] = {}
        self._ids = {GAME: GAME}
        self._skipped: set[str] = set()
        self._listings: dict[Path, Listing] | None = None
        # By a folder's label. What lies in `mods/` is never the project's, loaded or not.
        self._owners: dict[str, str | None] = {}
        if self.mods_folder:
            self._owners[self.label(real_path(self.mods_folder))] = None

    def add_mod(self, mod: str, folder: Path, loaded: bool, version: str | None, optional: Collection[str]) -> None:
        """`optional` has the lower-case ids of the mods that it can do without."""
        if loaded:
            self.versions[mod.lower()], self._optional[mod] = version, optional
            self.folders[mod], self._ids[mod.lower()], self._owners[self.label(folder)] = folder, mod, mod
        else:
            self._skipped.add(mod.lower())

    def does_without(self, mod: str, other: str) -> bool:
        """Whether `other` is an optional dependency of `mod` that is not loaded, so that naming it is no mistake."""
        return other.lower() not in self._ids and other.lower() in self._optional.get(mod, ())

    def freeze(self) -> None:
        """List each folder only once from now on, for a tool that looks up every file and then ends."""
        self._listings = {}

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """The same for a while, as for a load, which may look up thousands of files in one folder."""
        before, self._listings = self._listings, {} if self._listings is None else self._listings
        try:
            yield
        finally:
            self._listings = before

    def label(self, path: Path) -> str:
        """How messages name a file: relative to the project, if it is inside."""
        with suppress(ValueError):
            path = path.relative_to(self.root)
        return name_text(path.as_posix())

    def path_of(self, label: str) -> Path:
        """The file that has that label."""
        return self.root / os.fsdecode(label.encode())

    def mod_of(self, label: str) -> str:
        return self._owner(label) or GAME

    def within_mod(self, label: str) -> tuple[str, str]:
        """A file's mod, and its path from that mod's folder."""
        mod = self.mod_of(label)
        return mod, label if mod == GAME else label.removeprefix(self.label(self.folders[mod]) + "/")

    def holds(self, mod: str, real: Path) -> bool:
        return real.is_relative_to(self.folders[mod]) and self._owner(self.label(real)) == mod

    def qualify(self, name: str, writer: str = GAME) -> str:
        """A name that the mod `writer` gave, as the engine keeps it: with an id, unless it is the project's."""
        written, rest = split_name(name)
        mod = self._ids.get(written.lower(), written) if written else writer
        return rest if mod == GAME and not split_name(rest)[0] else f"{mod}:{rest}"

    def expected_script(self, name: str) -> str:
        """The label that a missing script would have."""
        written, rest = split_name(name)
        mod = self._ids.get((written or GAME).lower())
        return f"{self._prefix(self.folders[mod or GAME])}{SCRIPTS}/{(rest if mod else name).removesuffix(LUA)}{LUA}"

    def script(self, name: str) -> Path:
        return self.find(SCRIPTS, name, (LUA,))

    def module(self, name: str) -> Path:
        """A script, or else a data module. That gives way to a folder's `init.lua` too, which `require` tries next."""
        try:
            return self.script(name)
        except Missing as missing:
            try:
                data = self.find(SCRIPTS, name, DATA_SUFFIXES)
            except Missing as other:
                raise (other if "; did you" in str(other) and "; did you" not in str(missing) else missing) from None
            try:
                self.script(f"{name}/init")
            except Missing:
                return data
            raise

    def scene(self, name: str) -> Path:
        return self.find(SCENES, name, YAML_SUFFIXES)

    def prefab(self, name: str) -> Path:
        return self.find(PREFABS, name, YAML_SUFFIXES)

    def find(self, folder: str, name: str, suffixes: Sequence[str]) -> Path:
        """The one real file that `name` means in `folder` of its mod. A bare name is the project's."""
        written, rest = split_name(tidy_name(name))
        mod = self._ids.get((written or GAME).lower())
        if mod is None:
            if str(written).lower() in self._skipped:
                raise Missing(f"{quote(name)} is in a mod that is skipped")
            raise Missing(f"there is no mod for {quote(name)}{did_you_mean(str(written), self.folders)}")
        relative = posixpath.join(folder, rest.removeprefix("./"))
        try:
            return self.search(self.folders[mod], relative, suffixes, mod)
        except Missing as missing:
            if mod == GAME:
                raise
            try:
                self.search(self.root, relative, suffixes, GAME)
            except Refusal:
                raise missing from None
            raise Missing(
                f"{str(missing).partition('; did you')[0]}; did you mean {quote(f'{GAME}:{rest}')}?"
            ) from None

    def search(self, top: Path, relative: str, suffixes: Sequence[str], mod: str | None = None) -> Path:
        """A real file below `top`, whatever its letter case or suffix. It has to be `mod`'s, if that is given."""
        *folders, leaf = relative.split("/")
        written = next((leaf[-len(each) :] for each in suffixes if leaf.lower().endswith(each)), "")
        stem = leaf.removesuffix(written)
        leaves = [stem + suffix for suffix in (written, *suffixes) if suffix] or [leaf]
        searched = self._prefix(top) + "/".join([*folders, leaves[0]])

        path = top
        for spellings in [*([each] for each in folders), leaves]:
            link = self._entry(path, spellings, searched, whole=not suffixes)
            path = real_path(link)
            if not (self.holds(mod, path) if mod else path.is_relative_to(top)):
                whose = "the project" if top == self.root else "its mod"
                raise Refusal(f"{searched} leads outside {whose}, through the link {self.label(link)}")
        if not self.files.is_file(path):
            raise Missing(f"{searched} is not a file")
        return path

    def _prefix(self, top: Path) -> str:
        return "" if top == self.root else self.label(top) + "/"

    def _owner(self, label: str) -> str | None:
        while label and self._owners:
            if label in self._owners:
                return self._owners[label]
            label = label.rpartition("/")[0]
        return GAME

    def _entry(self, folder: Path, spellings: list[str], searched: str, whole: bool) -> Path:
        # Going by the listing gives each file one name, even where the file system ignores case.
        try:
            listings = {} if self._listings is None else self._listings
            listing = listings.get(folder) or listings.setdefault(folder, Listing(self.files.names(folder)))
        except OSError as error:
            raise Missing(f"cannot look for {searched}: {error.strerror}") from None
        if spellings[0].isascii() and spellings[0] in listing.names:
            return folder / spellings[0]
        for spelling in spellings:
            if spelling in listing.entries:
                return folder / listing.entries[spelling]
        matches = sorted({entry for each in spellings for entry in listing.folded.get(fold(each), ())})
        if len(matches) > 1:
            raise Refusal(f"{searched} could be {' or '.join(matches)}, which differ only in letter case")
        if not matches:
            raise Missing(f"there is no file {searched}{listing.hint(spellings, whole)}")
        return folder / listing.entries[matches[0]]
