"""Finds and reads the files in `locale/`."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field

from venus._base.document import Document, Map, Node, Scalar
from venus._base.errors import Problem, Refusal, SceneError
from venus._base.files import is_litter, name_text
from venus._base.limits import Limits
from venus._base.project import YAML_SUFFIXES, Project
from venus._base.reader import Reader
from venus._base.wording import quote
from venus._features.locale.languages import A_LANGUAGE, language_named
from venus._features.locale.messages import Message
from venus._scene.fields import MessageKey
from venus._yaml.files import open_document
from venus._yaml.parser import parse

_LONGEST_KEY = MessageKey().longest
FOLDER = "locale"
# Aliases and nesting may make a file's keys and messages so many times its size, beyond a first allowance.
_MOST_GROWTH, _ALLOWANCE = 16, 1 << 16
# A key called `objects` means nothing here.
_ANY_OBJECTS = 10**8


class File(NamedTuple):
    language: str
    mod: str
    path: Path


class Contents(Struct):
    messages: dict[str, Message] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    """Each costs only its own key, unless the file is not `readable`."""
    readable: bool = True


def find_files(project: Project) -> tuple[list[File], list[Problem]]:
    """In the order of the mods; and a warning for each that is ignored."""
    files, warnings = [], []
    for mod, top in project.folders.items():
        if not (folder := project.files.subfolder(top, FOLDER)):
            continue
        try:
            names = sorted(name for name in project.files.names(folder) if not is_litter(name))
        except OSError as error:
            warnings.append(Problem(project.label(folder), 0, 0, f"warning: cannot list it: {error.strerror}"))
            continue
        for path in (folder / name for name in names):
            try:
                if language := _language_of(project, path):
                    real = project.search(top, f"{folder.name}/{name_text(path.name)}", YAML_SUFFIXES, mod)
                    files.append(File(language, mod, real))
            except Refusal as refusal:
                warnings.append(Problem(project.label(path), 1, 1, f"warning: it is ignored: {refusal}"))
    return files, warnings


def _language_of(project: Project, path: Path) -> str | None:
    if path.suffix.lower() in YAML_SUFFIXES:
        if language := language_named(path.stem):
            return language
        raise Refusal(f"its name must be {A_LANGUAGE}")
    if language_named(path.name.partition(".")[0]) and path.name.lower().endswith((".json", ".yaml.txt")):
        raise Refusal("a language's file is YAML, and its name ends in .yaml")
    is_folder = language_named(path.name) and project.files.is_dir(path)
    if is_folder and any(
        name.lower().endswith(YAML_SUFFIXES) for _, _, names in project.files.walk(path) for name in names
    ):
        raise Refusal(f"a language is one file, as in {FOLDER}/{path.name}.yaml")
    return None


def read_file(project: Project, path: Path, limits: Limits) -> Contents:
    try:
        document = open_document(project, path, replace(limits, scene_size=limits.script_size))
        room = _MOST_GROWTH * len(document.data) + _ALLOWANCE
        values = min(limits.scene_values, room // _MOST_GROWTH)
        root = parse(document, replace(limits, scene_values=values, objects=_ANY_OBJECTS))
        if not isinstance(root, Map) and not (isinstance(root, Scalar) and root.null):
            Reader(document).wrong(root, "a language's file", "a map, as in {play: Play}")
            raise SceneError(document.problems)
        messages = _flatten(document, root, room)
    except SceneError as error:
        return Contents({}, list(error.problems), readable=False)
    return Contents(messages, document.problems + document.warnings)


def _flatten(document: Document, root: Node, room: int) -> dict[str, Message]:
    messages: dict[str, Message] = {}
    pending = [("", *pair) for pair in reversed(root.pairs)] if isinstance(root, Map) else []
    while pending:
        prefix, name, value = pending.pop()
        key = prefix + name.text
        room -= len(key) + (len(value.text) if isinstance(value, Scalar) else 0)
        if room < 0:
            raise document.fatal(name.line, name.column, f"the file grows to over {_MOST_GROWTH} times its size")
        if len(key) > _LONGEST_KEY:
            document.problem(name, f"a key is over the limit of {_LONGEST_KEY:,} characters")
        elif isinstance(value, Map) and _is_unquoted(document, value):
            document.problem(value, f"YAML reads the message {quote(key)} as a map; put it in quotes")
        elif isinstance(value, Map):
            pending += [(f"{key}.", *pair) for pair in reversed(value.pairs)]
        elif not isinstance(value, Scalar):
            document.problem(value, f"the message {quote(key)} must be text, got a list; if it is, put it in quotes")
        elif key in messages:
            document.problem(name, f"duplicate key {quote(key)}; it is already on line {messages[key].place[1]}")
        elif not _is_blank(value):
            messages[key] = Message(key, value.text, document.place(value))
        elif document.text_at(name.line, name.column + len(name.text)).lstrip(": ").startswith("#"):
            document.warn(name, f"the message {quote(key)} has only a comment; if that is its text, put it in quotes")
    return messages


def _is_blank(value: Node) -> bool:
    """Not translated yet. `Null` is a German word."""
    return isinstance(value, Scalar) and value.plain and value.text in ("", "~", "null")


def _is_unquoted(document: Document, value: Map) -> bool:
    """As in `greeting: {name}`, whose key has no colon."""
    return any(
        name.plain
        and _is_blank(inner)
        and document.text_at(name.line, name.column + len(name.text)).lstrip()[:1] != ":"
        for name, inner in value.pairs[:1]
    )
