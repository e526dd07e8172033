"""A project's `venus.yaml`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

from msgspec import Struct, field

from venus._base.document import Node, Scalar
from venus._base.errors import Problem, Refusal, SceneError
from venus._base.limits import Limits
from venus._base.project import SETTINGS, YAML_SUFFIXES, Missing, Project, relative_name
from venus._base.reader import Reader, describe
from venus._yaml.files import open_document
from venus._yaml.parser import parse
from venus._yaml.presentation import KEYS, Presentation, read_presentation
from venus._yaml.versions import A_VERSION, version_in

SettingReader = Callable[[Reader, Node], Any]
ModSettingReader = Callable[[Reader, Node, str, Any], Any]
"""Also takes the mod's id and the setting so far, or None, and gives it with the mod's part. A problem only warns."""


class Settings(Struct, frozen=True):
    limits: Limits = field(default_factory=Limits)
    warnings: tuple[Problem, ...] = ()
    version: str | None = None
    others: Mapping[str, Any] = field(default_factory=dict)
    """Those that features have declared and the file or a mod has."""
    unchecked: tuple[str, ...] = ()
    """The labels of the folders and files that `venus check` leaves alone."""
    presentation: Presentation = field(default_factory=Presentation)


def read_settings(project: Project, readers: Mapping[str, SettingReader]) -> Settings:
    try:
        path = project.find("", SETTINGS, YAML_SUFFIXES)
    except Missing:
        return Settings()
    except Refusal as refusal:
        raise SceneError([Problem(SETTINGS + YAML_SUFFIXES[0], 0, 0, str(refusal))]) from None

    document = open_document(project, path, Limits())
    reader = Reader(document)
    with document.reading():
        found = reader.keys_among_others(
            parse(document, Limits()), ("limits", *readers, "version", "check", *KEYS), "the settings", "setting"
        )
        limits = _limits(reader, found["limits"]) if "limits" in found else Limits()
        others = {key: read(reader, found[key]) for key, read in readers.items() if key in found}
        version = version_in(found["version"]) if "version" in found else None
        if "version" in found and version is None:  # Only mods need it, so the game still runs.
            document.warn(found["version"], f"version must be {A_VERSION}, got {describe(found['version'])}")
        unchecked = tuple(_unchecked(reader, found["check"])) if "check" in found else ()
        presentation = read_presentation(document, found)
    return Settings(limits, tuple(document.warnings), version, others, unchecked, presentation)


def _unchecked(reader: Reader, node: Node) -> Iterator[str]:
    listed = reader.keys(node, ("exclude",), "check").get("exclude")
    for item in [listed] if isinstance(listed, Scalar) else reader.items(listed, "exclude"):
        if (name := reader.text(item, "an item of exclude", "a folder's path")) is not None:
            try:
                yield relative_name(name.lstrip("/\\"))
            except Refusal as refusal:
                reader.problem(item, str(refusal))


def _limits(reader: Reader, node: Node) -> Limits:
    limits = Limits()
    for name, written in reader.keys(node, [limit.name for limit in fields(Limits)], "limits").items():
        value = reader.number(written, name)
        if value is not None:
            try:
                limits = replace(limits, **{name: int(value) if value == int(value) else value})  # type: ignore[arg-type]
            except Refusal as refusal:
                reader.problem(written, str(refusal))
    return limits
