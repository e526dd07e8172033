"""The names of languages, and which one stands in for which."""

import re

from venus._base.document import Node, Scalar
from venus._base.reader import Reader, describe

DEFAULT = "en"
A_LANGUAGE = "a language's code, such as de, pt-BR or en-pirate"
_CODE = re.compile(r"[a-z]{2,3}(?:[-_][a-z0-9]{1,8}){0,6}", re.ASCII | re.IGNORECASE)


def language_named(name: object) -> str | None:
    """In BCP 47's spelling, so that `DE_at` is `de-AT`. None if it is no such code."""
    if not (isinstance(name, str) and _CODE.fullmatch(name)):
        return None
    first, *rest = re.split("[-_]", name.lower())
    return "-".join([first, *({2: part.upper(), 4: part.title()}.get(len(part), part) for part in rest)])


def lineage(language: str) -> list[str]:
    """`zh-Hant-TW`, `zh-Hant`, `zh`."""
    parts = language.split("-")
    return ["-".join(parts[:count]) for count in range(len(parts), 0, -1)]


def read_language(reader: Reader, node: Node) -> str:
    if isinstance(node, Scalar) and (language := language_named(node.text)):
        return language
    reader.document.warn(node, f"language must be {A_LANGUAGE}, got {describe(node)}")
    return DEFAULT
