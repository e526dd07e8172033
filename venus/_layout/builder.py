"""Makes the objects that entries describe."""

from collections.abc import Iterable, Iterator

from venus._layout.scene import Entry, ScriptEntry
from venus._scene.graph import Graph
from venus._scene.node import Node


def build(graph: Graph, entries: Iterable[Entry], parent: Node) -> list[tuple[Node, ScriptEntry]]:
    """Returns the scripts that are still to attach, in file order."""
    scripts = [(node, script) for node, entry in _create(graph, entries, parent) for script in entry.scripts]
    if parent.ui:
        graph.layout.place_new()
    return scripts


def _create(graph: Graph, entries: Iterable[Entry], parent: Node) -> Iterator[tuple[Node, Entry]]:
    store = graph.store
    for entry in entries:
        node = graph.create(entry.name, parent, entry.active)
        # No stamp: placing an object is not a change.
        if entry.position:
            store.position[node.slot] = entry.position
        if entry.rotation:
            store.rotation[node.slot] = entry.rotation
        if entry.scale:
            store.scale[node.slot] = entry.scale
        for key, value in entry.ui_keys:
            graph.layout.set(node, key, value)
        for tag in entry.tags:
            graph.add_tag(node, tag)
        for kind, values in entry.components:
            graph.add_component(node, kind, values)
        yield node, entry
        if entry.children:
            yield from _create(graph, entry.children, node)
