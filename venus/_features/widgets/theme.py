"""`theme.yaml`: how each type of widget looks and sounds in each state."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from pyglm import glm

from venus._base.assets import find_asset, find_clip
from venus._base.document import Map, Node
from venus._base.errors import GAME, Problem, Refusal, SceneError
from venus._base.journal import Journal
from venus._base.limits import Limits
from venus._base.project import YAML_SUFFIXES, Missing, Project
from venus._base.reader import Reader
from venus._base.wording import choose_from, quote
from venus._features.widgets.components import WIDGETS
from venus._scene.columns import Component
from venus._scene.fields import Asset, Color, FieldType, Number
from venus._yaml.files import open_document
from venus._yaml.parser import parse

STEM, DEFAULT, _STYLES = "theme", "default", "styles"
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

Entries = dict[tuple[str, str, str, str], Any]
"""By style, type, state and key."""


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
        self._look = cache(self._make_look)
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
        self._styles = {style for style, *_ in self._entries if style}

    def report(self, journal: Journal) -> None:
        ignored = [replace(each, message=f"the theme is ignored: {each.message}") for each in self.mistakes_of_mods]
        journal.warnings([*self.warnings, *ignored])
        journal.refused(SceneError(self.errors))

    def objection(self, style: str) -> str | None:
        if not style or style in self._styles:
            return None
        return f"the theme has no style {quote(style)}{choose_from(style, sorted(self._styles))}"

    def look(self, widget: Component, state: str) -> Look:
        style = widget["style"]
        return self._look(style if style in self._styles else "", widget.kind.name, state)

    def _make_look(self, style: str, kind: str, state: str) -> Look:
        look = _BUILT_IN_BY_TYPE.get(kind, _BUILT_IN)
        if state != NORMAL:
            look = _derived(self._look(style, kind, NORMAL), state)._replace(sound=None)
        for source in product(("", style), (DEFAULT, kind)):
            look = look._replace(
                **{key: self._entries[at] for key in _KEYS if (at := (*source, state, key)) in self._entries}
            )
        return look


def read_theme(project: Project, path: Path, warnings: list[Problem]) -> Entries:
    """Raises SceneError if it has a mistake."""
    document = open_document(project, path, _LIMITS)
    with document.reading():
        reader = Reader(document)
        kinds = reader.keys(parse(document, _LIMITS), (*_TYPES, _STYLES), "a theme", "type")
        styles = {"": kinds}
        if isinstance(named := kinds.pop(_STYLES, None), Map):
            styles = {key.text: reader.keys(node, _TYPES, "a style", "type") for key, node in named.pairs} | styles
        elif named:
            reader.wrong(named, _STYLES, "a map")
        entries = dict(pair for style, kinds in styles.items() for pair in _entries(project, reader, style, kinds))
    warnings += document.warnings
    return entries


def _entries(project: Project, reader: Reader, style: str, kinds: Mapping[str, Node]) -> Iterator[tuple[Any, Any]]:
    mod = project.mod_of(reader.document.label)
    for kind, states in kinds.items():
        for state, keys in reader.keys(states, STATES, kind, "state").items():
            for key, node in reader.keys(keys, _KEYS, f"the {state} state").items():
                value = _KEYS[key].read(reader, node, key)
                if value is not None and key in _FINDERS:
                    try:
                        _FINDERS[key](project, value := project.qualify(value, mod))
                    except Refusal as refusal:
                        reader.document.warn(node, f"{key} is left out: {refusal}")
                        continue
                yield (style, kind, state, key), value
