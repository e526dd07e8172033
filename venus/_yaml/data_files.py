"""Reads a YAML or JSON file as plain data, with values as a script's params have them."""

import json
import re
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, NoReturn

from venus._base.document import Document
from venus._base.limits import Limits
from venus._base.reader import Reader
from venus._scene.fields import LARGEST_WHOLE
from venus._yaml.params import ParamsReader
from venus._yaml.parser import CHARACTERS_PER_VALUE, parse

# LuaJIT's decoder goes no deeper than 100.
_DEEPEST = 64
# A key called `objects` means nothing here.
_ANY_OBJECTS = 10**8
_MOST_DIGITS = 20
_TEXT_OR_CONSTANT = re.compile(r'"(?:[^"\\]++|\\.)*+"|NaN|-?Infinity')


class Data(NamedTuple):
    value: Any
    """A map, if the file has nothing in it. Aliases share their parts, so it must not be changed."""
    size: int
    """In values."""
    is_blank: bool


class _Unplaced(Exception):
    """A mistake in valid JSON, whose reader knows no lines."""


def read_data(document: Document, limits: Limits, most_values: int) -> Data:
    """Raises SceneError. What is only doubtful goes to the document's warnings."""
    depth, most = min(limits.scene_depth, _DEEPEST), max(min(limits.scene_values, most_values), 1)
    limits = replace(limits, scene_depth=depth, scene_values=most, objects=_ANY_OBJECTS)
    with document.reading():
        is_json = document.label.lower().endswith(".json") and document.text.strip()
        value, size = (_read_json if is_json else _read_yaml)(document, limits)
    return Data({} if value is None else value, size, value is None)


def _read_yaml(document: Document, limits: Limits) -> tuple[Any, int]:
    value, size, doubts = ParamsReader(Reader(document)).data(parse(document, limits), "the value")
    document.warnings += doubts
    return value, size


def _read_json(document: Document, limits: Limits) -> tuple[Any, int]:
    """Strictly, since YAML would take a comment or a misspelt `true` for text."""
    text = "\n".join(document.lines)
    try:
        value = json.loads(text, object_pairs_hook=_map, parse_int=_whole, parse_constant=partial(_no_number, text))
        size = _measure(value, limits.scene_depth)
    except json.JSONDecodeError as error:
        raise document.fatal(error.lineno - 1, error.colno - 1, f"this is not JSON: {_cause(error)}") from None
    except (_Unplaced, RecursionError):
        return _read_yaml(document, limits)  # JSON is YAML, whose reader meets the same mistake and has its place.
    if size > limits.scene_values:
        raise document.fatal(0, 0, f"the file is over the limit of {limits.scene_values:,} values")
    return value, size


def _map(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise _Unplaced
    return found


def _whole(text: str) -> int:
    if len(text) > _MOST_DIGITS or abs(number := int(text)) > LARGEST_WHOLE:
        raise _Unplaced
    return number


def _no_number(text: str, word: str) -> NoReturn:
    at = next(found.start() for found in _TEXT_OR_CONSTANT.finditer(text) if found[0] == word)
    raise json.JSONDecodeError(f"it has no {word}", text, at)


def _measure(value: Any, levels: int) -> int:
    kind = type(value)
    if kind is not dict and kind is not list:
        return 1 + len(value) // CHARACTERS_PER_VALUE if kind is str else 1
    if not levels:
        raise _Unplaced
    size = 1 + sum(map(len, value)) // CHARACTERS_PER_VALUE if kind is dict else 1
    return size + sum([_measure(each, levels - 1) for each in (value.values() if kind is dict else value)])


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 2]
    if after.startswith(("//", "/*", "#")):
        return "it has no comments; a .yaml file may"
    if before.endswith(",") and after.startswith(("]", "}")):
        return "take out the comma before this"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
