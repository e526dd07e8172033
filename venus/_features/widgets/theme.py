"""`theme.yaml`: how each type of widget looks and sounds in each state."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pyglm import glm

from venus._base.assets import find_asset, find_clip
from venus._base.document import Node
from venus._base.errors import GAME, Problem, Refusal, SceneError
from venus._base.journal import Journal
from venus._base.limits import Limits
from venus._base.project import YAML_SUFFIXES, Missing, Project
from venus._base.reader import Reader
from venus._features.widgets.components import WIDGETS
from venus._scene.fields import Asset, Color, FieldType, Number
from venus._yaml.files import open_document
from venus._yaml.parser import parse

STEM, DEFAULT = "theme", "default"
STATES = NORMAL, HOVERED, SELECTED, PRESSED, DISABLED = "normal", "hovered", "selected", "pressed", "disabled"
_TYPES = (DEFAULT, *(kind.name for kind in WIDGETS))
_KEYS: Mapping[str, FieldType] = {
    "color": Color(),
    "text_color": Color(),
    "accent_color": Color(),
    "font": Asset(),
    "font_size": Number(1, 1000),
    "corner_radius": Number(0, 1e6),
    "sound": Asset(),
}
_FINDERS = {"font": find_asset, "sound": find_clip}
_LIMITS = Limits(scene_size=1)

Entries = dict[tuple[str, str, str], Any]
"""By type, state and key."""


class Look(NamedTuple):
    color: glm.dvec4
    text_color: glm.dvec4
    accent_color: glm.dvec4
    font: str | None = None
    font_size: float = 17
    corner_radius: float = 8
    sound: str | None = None


def _color(text: str) -> glm.dvec4:
    return Color().check(text, "")


_BUILT_IN = Look(_color("#323a4d"), _color("#eef1f7"), _color("#5eb1ff"))
_BUILT_IN_BY_TYPE = {
    "text_field": _BUILT_IN._replace(color=_color("#141822")),
    "progress": _BUILT_IN._replace(color=_color("#141822")),
    "scroll": _BUILT_IN._replace(color=_color("#66718f")),
    "tooltip": _BUILT_IN._replace(color=_color("#0b0e14"), font_size=15, corner_radius=6),
}


def mix(color: glm.dvec4, other: glm.dvec4, share: float) -> glm.dvec4:
    """It keeps the first one's alpha."""
    return glm.dvec4(glm.mix(glm.dvec3(color), glm.dvec3(other), share), color.w)


def faded(color: glm.dvec4, share: float) -> glm.dvec4:
    return glm.dvec4(glm.dvec3(color), color.w * share)


def _derived(normal: Look, state: str) -> Look:
    """So that a theme that gives only `normal` still answers the player."""
    if state in (HOVERED, SELECTED):
        return normal._replace(color=mix(normal.color, mix(normal.text_color, normal.accent_color, 0.5), 0.12))
    if state == PRESSED:
        return normal._replace(color=mix(normal.color, normal.accent_color, 0.35))
    grey = mix(normal.color, normal.text_color, 0.3)
    return normal._replace(color=faded(normal.color, 0.5), text_color=faded(normal.text_color, 0.4), accent_color=grey)


class Theme:
    """The project's file, with each mod's over it."""

    def __init__(self, project: Project) -> None:
        self.errors: list[Problem] = []
        self.mistakes_of_mods: list[Problem] = []
        """These must not fail the game."""
        self.warnings: list[Problem] = []
        self._entries: Entries = {}
        self.look = cache(self._look)
        for mod in project.folders:
            errors = self.errors if mod == GAME else self.mistakes_of_mods
            try:
                path = project.find("", f"{mod}:{STEM}", YAML_SUFFIXES)
            except Missing:
                continue
            except Refusal as refusal:
                errors.append(Problem(project.label(project.folders[mod] / f"{STEM}.yaml"), 0, 0, str(refusal)))
                continue
            try:
                self._entries |= read_theme(project, path, self.warnings)
            except SceneError as error:
                errors += error.problems

    def report(self, journal: Journal) -> None:
        ignored = [replace(each, message=f"the theme is ignored: {each.message}") for each in self.mistakes_of_mods]
        journal.warnings([*self.warnings, *ignored])
        journal.refused(SceneError(self.errors))

    def _look(self, kind: str, state: str) -> Look:
        look = _BUILT_IN_BY_TYPE.get(kind, _BUILT_IN)
        if state != NORMAL:
            look = _derived(self.look(kind, NORMAL), state)._replace(sound=None)
        for each in (DEFAULT, kind):
            look = look._replace(
                **{key: self._entries[at] for key in _KEYS if (at := (each, state, key)) in self._entries}
            )
        return look


def read_theme(project: Project, path: Path, warnings: list[Problem]) -> Entries:
    """Raises SceneError if it has a mistake."""
    document = open_document(project, path, _LIMITS)
    with document.reading():
        entries = dict(_entries(project, Reader(document), parse(document, _LIMITS)))
    warnings += document.warnings
    return entries


def _entries(project: Project, reader: Reader, root: Node) -> Iterator[tuple[tuple[str, str, str], Any]]:
    mod = project.mod_of(reader.document.label)
    for kind, states in reader.keys(root, _TYPES, "a theme", "type").items():
        for state, keys in reader.keys(states, STATES, kind, "state").items():
            for key, node in reader.keys(keys, _KEYS, f"the {state} state").items():
                value = _KEYS[key].read(reader, node, key)
                if value is not None and key in _FINDERS:
                    try:
                        _FINDERS[key](project, value := project.qualify(value, mod))
                    except Refusal as refusal:
                        reader.document.warn(node, f"{key} is left out: {refusal}")
                        continue
                yield (kind, state, key), value
