"""A project's `venus.yaml`."""

from dataclasses import dataclass, field, fields, replace

from venus._errors import Problem, Refusal, SceneError
from venus._layout.document import Map, Node
from venus._layout.files import open_document
from venus._layout.parser import parse
from venus._layout.reader import Reader
from venus._limits import Limits
from venus._project import SETTINGS, YAML_SUFFIXES, Missing, Project
from venus._wording import did_you_mean, quote

_KEYS = ("limits",)


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    warnings: tuple[Problem, ...] = ()
    screen: tuple[float, float] = (1280, 720)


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
        root = parse(document, Limits())
        if isinstance(root, Map):
            # A project may carry settings for a host or a later version, so these only warn.
            for key, _ in root.pairs:
                if key.text.lower() not in _KEYS:
                    document.warn(key, f"there is no setting {quote(key.text)}{did_you_mean(key.text, _KEYS)}")
            root.pairs = [pair for pair in root.pairs if pair[0].text.lower() in _KEYS]
        found = reader.keys(root, _KEYS, "the settings")
        limits = _limits(reader, found["limits"]) if "limits" in found else Limits()
    return Settings(limits, tuple(document.warnings))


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
