"""Local objects that have outlived the scene whose file they are from. A client that missed that scene builds them."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from msgspec import Meta, Struct

from venus._base.errors import GAME
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._yaml.builder import build_whole
from venus._yaml.entry import Entry, ScriptEntry

MOST_KEPT = 256
_Name = Annotated[str, Meta(max_length=4096)]


class Kept(Struct, array_like=True):
    scene: _Name
    visit: int
    """The `first_id` that the scene had."""
    is_ui: bool
    name: _Name


def kept_roots(graph: Graph) -> list[Node]:
    return [root for tree in graph.trees for root in tree.top.children or () if root.kept and not root.doomed]


def rebuild(graph: Graph, entries: Iterable[Entry], is_ui: bool, names: list[str]) -> list[tuple[Node, ScriptEntry]]:
    """Gives the scripts that are to attach."""
    scripts = []
    for entry in _named(entries, list(names)):
        root, more = build_whole(graph, entry, graph.trees[is_ui].top, None)
        root.kept = GAME
        scripts += [each for each in more if not each[0].doomed]
    return scripts


def _named(entries: Iterable[Entry], names: list[str]) -> Iterator[Entry]:
    """One for each name. A script may have made a root of a child, but the file's roots come first."""
    others: list[Entry] = []
    for entry in entries:
        if entry.name in names:
            names.remove(entry.name)
            yield entry
        else:
            others += entry.children
    if names and others:
        yield from _named(others, names)
