"""A project's `venus.yaml`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace

from venus._base.document import List, Map, Node, Scalar
from venus._base.errors import Problem, Refusal, SceneError
from venus._base.limits import Limits
from venus._base.project import SETTINGS, YAML_SUFFIXES, Missing, Project
from venus._base.reader import Reader, describe
from venus._base.wording import did_you_mean, quote
from venus._features.input.names import BUILT_IN, Binding
from venus._yaml.files import open_document
from venus._yaml.parser import parse
from venus._yaml.versions import A_VERSION, version_in

_KEYS = ("limits", "screen", "actions", "version")
_SCREEN = (1280, 720)
_LONGEST_SIDE = 65536


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    warnings: tuple[Problem, ...] = ()
    screen: tuple[float, float] = _SCREEN
    actions: Mapping[str, Binding] = field(default_factory=dict)
    version: str | None = None


def read_settings(project: Project) -> Settings:
    try:
        path = project.find("", SETTINGS, YAML_SUFFIXES)
    except Missing:
        return Settings()
    except Refusal as refusal:
        raise SceneError([Problem(SETTINGS + YAML_SUFFIXES[0], 0, 0, str(refusal))]) from None

    document = open_document(project, path, Limits())
    reader = Reader(document)
    with document.reading():
        found = reader.keys_among_others(parse(document, Limits()), _KEYS, "the settings", "setting")
        limits = _limits(reader, found["limits"]) if "limits" in found else Limits()
        screen = _screen(reader, found["screen"]) if "screen" in found else _SCREEN
        actions = _actions(reader, found["actions"]) if "actions" in found else {}
        version = version_in(found["version"]) if "version" in found else None
        if "version" in found and version is None:  # Only mods need it, so the game still runs.
            document.warn(found["version"], f"version must be {A_VERSION}, got {describe(found['version'])}")
    return Settings(limits, tuple(document.warnings), screen, actions, version)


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


def _screen(reader: Reader, node: Node) -> tuple[float, float]:
    width, height = reader.vector(node, "screen", ("width", "height"), _SCREEN)
    if not all(1 <= side <= _LONGEST_SIDE for side in (width, height)):
        reader.problem(node, f"screen must be from 1 to {_LONGEST_SIDE} pixels each way, got {width:g} by {height:g}")
    return width, height


def _actions(reader: Reader, node: Node) -> dict[str, Binding]:
    if not isinstance(node, Map):
        reader.wrong(node, "actions", "a map, as in {jump: [space]}")
        return {}
    actions = {}
    for key, written in node.pairs:
        name, owner = key.text, f"the action {quote(key.text)}"
        if isinstance(written, Map):
            sides = reader.keys(written, Binding._fields, owner)
            binding = Binding(*(_sources(reader, sides.get(side), owner) for side in Binding._fields))
        else:
            binding = Binding(_sources(reader, written, owner))
        # `left: [a, left]` only widens the name, which needs no warning.
        if name in BUILT_IN and not set(BUILT_IN[name].positive) <= set(binding.positive):
            reader.document.warn(key, f"{owner} hides the key or axis of that name from scripts")
        actions[name] = binding
    return actions


def _sources(reader: Reader, node: Node | None, owner: str) -> tuple[str, ...]:
    """From a list of names, or from one without a list."""
    if node is None or reader.is_empty(node):
        return ()
    sources: list[str] = []
    for item in node.items if isinstance(node, List) else [node]:
        if not isinstance(item, Scalar) or item.null:
            reader.wrong(item, f"an item of {owner}", "the name of a key or an axis")
        elif known := BUILT_IN.get(item.text.lower()):
            sources += known.positive
        else:
            reader.problem(item, f"there is no key or axis {quote(item.text)}{did_you_mean(item.text, BUILT_IN)}")
    return tuple(sources)
