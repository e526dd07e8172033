"""Writes values on one line, as is valid anywhere in a file."""

import re

from venus._world.editing.values import Row, Value, Word

_ESCAPES = {'"': '\\"', "\\": "\\\\"}
_NOT_IN_FLOW = re.compile(r"[,:?\[\]{}\n]")


def scalar(word: Word, style: str = "") -> str:
    """`style` is the quote to prefer."""
    if word.plain and not _NOT_IN_FLOW.search(word.text):
        return word.text or "null"
    if (word.span.style if word.span else style) == "'" and word.text.isprintable():
        return "'" + word.text.replace("'", "''") + "'"
    return '"' + "".join(_ESCAPES.get(each, each) if each.isprintable() else _escape(each) for each in word.text) + '"'


def flow(value: Value, padding: str) -> str:
    if isinstance(value, Word):
        return scalar(value)
    if isinstance(value, Row):
        return "[" + ", ".join([flow(item, padding) for item in value.items]) + "]"
    return braces([f"{scalar(key)}: {flow(item, padding)}" for key, item in value.pairs.values()], padding)


def braces(pairs: list[str], padding: str) -> str:
    return "{" + padding + ", ".join(pairs) + padding + "}" if pairs else "{}"


def literal(word: Word, old: str, newline: str) -> str | None:
    """In place of the `|` block `old`, if the text can be one."""
    header, *below = re.split(r"\r\n?|\n", old)
    lines = word.text.removesuffix("\n").split("\n")
    indent = re.match(r" +", next(filter(str.strip, below), ""))
    if not (indent and lines[0][:1].strip() and lines[-1].strip() and all(map(str.isprintable, lines))):
        return None
    header = re.sub(r"\|[-+\d]*", "|" if word.text.endswith("\n") else "|-", header, count=1)
    return newline.join([header, *(line and indent[0] + line for line in lines)])


def _escape(character: str) -> str:
    return character.encode("unicode_escape").decode()
