"""The files that clips' names stand for."""

import posixpath
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from venus._project import Missing, Project, relative_name

SUFFIXES = (".wav", ".ogg", ".mp3", ".flac", ".qoa")
_MOST_REMEMBERED = 4096


class Clip(NamedTuple):
    name: str
    path: Path


class Clips:
    def __init__(self, project: Project) -> None:
        self.find = lru_cache(_MOST_REMEMBERED)(partial(_find, project))
        """The clip of that name, or a Refusal. Only success is remembered, so a file that appears later is found."""


def _find(project: Project, written: str) -> Clip:
    name = relative_name(written)
    try:
        return Clip(name, project.find("assets", name, SUFFIXES))
    except Missing as missing:
        if posixpath.splitext(name)[1].lower() in ("", *SUFFIXES):
            raise
        raise Missing(f"a clip is a {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]} file, and {missing}") from None
