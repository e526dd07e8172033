"""A file of input to play back, for `venus run --input`."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from venus._base.document import Map, Node, Scalar
from venus._base.errors import Problem, Refusal
from venus._base.limits import Limits
from venus._base.project import Project
from venus._base.reader import Reader
from venus._features.input.names import AXES, axis_named, key_named
from venus._scene import fields
from venus._yaml.files import open_document
from venus._yaml.parser import parse

# What each kind of entry may have beside its frame and its own key.
_KINDS = {"pointer": ("at", "delta", "down"), "key": ("down",), "text": (), "axis": ("value",)}
_KEYS = ("frame", *_KINDS, "at", "delta", "down", "value")


class Entry(NamedTuple):
    """A call of the method of `world.input` that `kind` names."""

    kind: str
    subject: str
    options: dict[str, Any]


class InputFile(Struct, frozen=True):
    frames: dict[int, list[Entry]]
    """Each frame's entries, in file order."""
    warnings: tuple[Problem, ...] = ()


def read_input_file(project: Project, path: Path, actions: Collection[str]) -> InputFile:
    """Raises SceneError with every problem that it has."""
    # The project's limits are sized for its scenes, and this file is the host's own.
    document = open_document(project, path, Limits())
    reader = Reader(document)
    frames: dict[int, list[Entry]] = {}
    with document.reading():
        root = parse(document, Limits())
        for node in [] if reader.is_empty(root) else reader.items(root, "an input file"):
            if not isinstance(node, Map):
                reader.wrong(node, "an entry", "a map, as in {frame: 1, key: space}")
                continue
            found = reader.keys(node, _KEYS, "an entry")
            frame = _frame(reader, node, found.pop("frame", None))
            if entry := _entry(reader, node, found, actions):
                frames.setdefault(frame, []).append(entry)
    return InputFile(frames, tuple(document.warnings))


def _frame(reader: Reader, entry: Node, node: Node | None) -> int:
    if node is None:
        reader.problem(entry, "an entry needs a frame")
        return 0
    frame = reader.number(node, "frame")
    if frame is not None and (frame < 1 or frame != int(frame)):
        reader.wrong(node, "frame", "a whole number from 1")
    return int(frame or 0)


def _entry(reader: Reader, node: Node, found: dict[str, Node], actions: Collection[str]) -> Entry | None:
    kinds = [word for word in found if word in _KINDS]
    if len(kinds) != 1:
        got = f", got {' and '.join(kinds)}" if kinds else ""
        reader.problem(node, f"an entry needs exactly one of pointer, key, text and axis{got}")
        return None
    kind = kinds[0]
    subject = _subject(reader, kind, found.pop(kind), actions)
    options: dict[str, Any] = {}
    for word, written in found.items():
        if word not in _KINDS[kind]:
            reader.problem(written, f"{word} does not go with {kind}")
        elif word == "down":
            options[word] = reader.boolean(written, word)
        elif word == "value":
            options[word] = (AXES[subject].values if subject else fields.Number()).read(reader, written, word)
        else:
            options[word] = reader.vector(written, word, "xy", (0, 0))
    if kind == "axis" and "value" not in found:
        reader.problem(node, "an axis entry needs a value")
    return None if subject is None else Entry(kind, subject, options)


def _subject(reader: Reader, kind: str, node: Node, actions: Collection[str]) -> str | None:
    if not isinstance(node, Scalar):
        reader.wrong(node, kind, "text" if kind == "text" else "a name")
        return None
    checks: dict[str, Callable[[str], str]] = {
        "pointer": lambda name: fields.NAME.check(name, "pointer"),
        "key": lambda name: key_named(name, actions),
        "text": str,
        "axis": axis_named,
    }
    try:
        return checks[kind](node.text)
    except Refusal as refusal:
        reader.problem(node, str(refusal))
        return None
