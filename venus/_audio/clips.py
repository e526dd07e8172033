"""The clips that have been asked for."""

from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from venus._assets import find_clip
from venus._project import Project, tidy_name

_MOST_REMEMBERED = 4096


class Clip(NamedTuple):
    name: str
    path: Path


class Clips:
    def __init__(self, project: Project) -> None:
        self.find = lru_cache(_MOST_REMEMBERED)(partial(_find, project))
        """The clip of that name, or a Refusal. Only success is remembered, so a file that appears later is found."""


def _find(project: Project, written: str) -> Clip:
    name = project.qualify(tidy_name(written))
    return Clip(name, find_clip(project, name))
