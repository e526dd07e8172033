"""The files that assets' names stand for."""

import posixpath
from contextlib import suppress
from pathlib import Path

from venus._base.errors import GAME, Refusal
from venus._base.files import fold
from venus._base.project import ASSETS, Missing, Project, split_name, tidy_name

_CLIPS = (".wav", ".ogg", ".mp3", ".flac", ".qoa")


def find_clip(project: Project, name: str) -> Path:
    try:
        return _replaced(project, project.find(ASSETS, name, _CLIPS))
    except Missing as missing:
        if posixpath.splitext(name.rpartition(":")[2])[1].lower() in ("", *_CLIPS):
            raise
        raise Missing(f"a clip is a {', '.join(_CLIPS[:-1])} or {_CLIPS[-1]} file, and {missing}") from None


def find_asset(project: Project, name: str) -> Path:
    """Of any kind. Only a clip's name may leave its suffix out."""
    try:
        return _replaced(project, project.find(ASSETS, name, ()))
    except Missing:
        mod, rest = split_name(tidy_name(name))
        if side_file := project.overlays.side_files.get(fold(f"{mod or GAME}:{rest}")):
            return side_file
        with suppress(Missing):
            return find_clip(project, name)
        raise


def is_plain_asset(project: Project, name: str) -> bool:
    """Whether a file has just that name, which takes no search. If not, `find_asset` may yet find one."""
    mod, rest = split_name(name)
    return (folder := project.folders.get(mod or GAME)) is not None and project.files.is_file(folder / ASSETS / rest)


def _replaced(project: Project, asset: Path) -> Path:
    return next(filter(project.files.is_file, reversed(project.overlays.assets.get(asset, ()))), asset)


def asset_on_disk(project: Project, name: str) -> Path:
    """For a host, which cannot open what is in a zip."""
    path = find_asset(project, name)
    try:
        return project.files.on_disk(path)
    except Refusal as refusal:
        raise Refusal(f"{project.label(path)}: {refusal}") from None
