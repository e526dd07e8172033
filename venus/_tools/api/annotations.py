"""Reads the annotations in the trusted Lua.

A `---@class` claims the variable that the next line declares, and the functions written on that variable are its
members: statics with a dot, and methods with a colon. Several blocks, in any files, may add to one class. A
`---@type` on a key of a table is a constant of the last class. A class marked `---@private` is the engine's own.
"""

import re
from collections.abc import Iterator

from venus._tools.api.model import Class, Function, Value
from venus._vm import trusted

_BLOCK = re.compile(r"((?:^ *---.*\n)+) *(.*)", re.MULTILINE)
_VARIABLES = re.compile(r"local ([\w, ]+) =|for (\w+)")
_FUNCTION = re.compile(r"function (\w+)([.:])(\w+)\(")
_KEY = re.compile(r"(\w+) = ")


def read(pattern: str) -> dict[str, Class]:
    """The classes in each file whose dotted name matches."""
    classes: dict[str, Class] = {}
    for name, file in trusted.sources().items():
        if re.search(pattern, name):
            _read_file(file.read_text("utf-8"), classes)
    return classes


class _Block:
    def __init__(self, comment: str) -> None:
        self._lines = [line.strip().removeprefix("---") for line in comment.splitlines()]
        self.doc = " ".join(line for line in self._lines if not line.startswith("@"))

    def tagged(self, tag: str) -> list[str]:
        return [rest for word, _, rest in (line.partition(" ") for line in self._lines) if word == f"@{tag}"]

    def named(self, tag: str) -> Iterator[Value]:
        for text in self.tagged(tag):
            name, _, rest = text.partition(" ")
            kind, doc = _split_type(rest)
            yield Value(name.rstrip("?"), optional(kind) if name.endswith("?") else kind, doc)

    def results(self) -> Iterator[Value]:
        for kind, rest in map(_split_type, self.tagged("return")):
            name, _, doc = rest.partition(" ")
            yield Value(name.strip("#"), kind, doc)


def optional(kind: str) -> str:
    if kind.endswith("?"):
        return kind
    return f"({kind})?" if "|" in kind or kind.startswith("fun") else f"{kind}?"


def _read_file(source: str, classes: dict[str, Class]) -> None:
    owners: dict[str, Class] = {}
    last = None
    for comment, code in _BLOCK.findall(source):
        block = _Block(comment)
        if block.tagged("class") and not block.tagged("private"):
            last = _add_class(block, classes)
            if declared := _VARIABLES.match(code):
                owners.update(dict.fromkeys((declared[1] or declared[2]).split(", "), last))
        elif (found := _FUNCTION.match(code)) and found[1] in owners:
            params, overloads = tuple(block.named("param")), tuple(block.tagged("overload"))
            members = owners[found[1]].methods if found[2] == ":" else owners[found[1]].statics
            members.append(Function(found[3], block.doc, params, tuple(block.results()), overloads))
        elif last and block.tagged("type") and (key := _KEY.match(code)):
            last.constants.append(Value(key[1], block.tagged("type")[0], block.doc))


def _add_class(block: _Block, classes: dict[str, Class]) -> Class:
    name, *parents = re.findall(r"\w+", block.tagged("class")[0])
    entry = classes.setdefault(name, Class(name))
    entry.doc, entry.parents = entry.doc or block.doc, entry.parents or tuple(parents)
    entry.fields += block.named("field")
    entry.operators += block.tagged("operator")
    return entry


def _split_type(text: str) -> tuple[str, str]:
    """A type ends at the first space that is outside brackets and does not lead to a function's result."""
    depth = 0
    for index, character in enumerate(text):
        depth += (character in "([{<") - (character in ")]}>")
        if character == " " and not depth and text[index - 1] != ":":
            return text[:index], text[index + 1 :]
    return text, ""
