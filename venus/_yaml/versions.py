"""Versions and ranges of them, read as the text that was typed: 1.10 is no number."""

from typing import TYPE_CHECKING

from venus._base.document import Node, Scalar
from venus._base.reader import Reader

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

A_VERSION = "a version such as 1.2, 1.2.3 or 2.0.0-beta.1"
_LONGEST = 200


def version_in(node: Node) -> str | None:
    """None if it is not one."""
    from packaging.version import Version

    if not isinstance(node, Scalar) or len(node.text) > _LONGEST:
        return None
    try:
        Version(node.text)
    except ValueError:
        return None
    return node.text.strip()


def read_range(reader: Reader, node: Node, subject: str) -> "SpecifierSet":
    """A bare version is the oldest that will do. Nothing, or "*", is any."""
    from packaging.specifiers import SpecifierSet

    if isinstance(node, Scalar) and len(node.text) <= _LONGEST:
        text = "" if node.null or node.text.strip() == "*" else node.text.strip()
        if text and text[0] not in "<>=!~":
            text = ("==" if text.endswith("*") else ">=") + text
        if not text and reader.document.text_at(node.line, node.column).startswith(">"):
            reader.problem(node, 'YAML reads > as the start of a block of text; quote the range, as in ">2"')
        try:
            return SpecifierSet(text, prereleases=True)
        except ValueError:
            pass
    reader.wrong(node, subject, 'a range such as ">=1.2", ">=1.2, <2" or "*"')
    return SpecifierSet()
