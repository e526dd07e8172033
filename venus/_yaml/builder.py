"""Makes the objects that entries describe."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from venus._base.collector import uncollected
from venus._base.errors import Refusal
from venus._scene.component_type import ComponentType, Packed
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.ui_keys import UI_KEYS
from venus._yaml.entry import Entry, ScriptEntry

_Packs = dict[int, tuple[ComponentType, Packed]]
"""By the `id` of a component's values, which those that are written alike share."""


def build(graph: Graph, entries: Iterable[Entry], parent: Node) -> list[tuple[Node, ScriptEntry]]:
    """Returns the scripts that are still to attach, in file order."""
    with uncollected():
        created = _create(graph, entries, parent, 0, {})
        scripts = [(node, script) for node, entry in created for script in entry.scripts]
    graph.built(parent.ui)
    return scripts


def build_whole(
    graph: Graph, entry: Entry, parent: Node, ui_keys: Mapping[str, Any] | None
) -> tuple[Node, list[tuple[Node, ScriptEntry]]]:
    """One entry's object and the scripts that are still to attach. After a Refusal, nothing of it is left."""
    root = graph.create(entry.name, parent, entry.active is not False)
    try:
        _fill(graph, root, entry, entry.owner, {})
        scripts = [(root, script) for script in entry.scripts]
        if entry.children:
            below = _create(graph, entry.children, root, entry.owner, {})
            scripts += [(node, each) for node, child in below for each in child.scripts]
    except Refusal:
        graph.doom(root)
        graph.release([node.slot for node in root.subtree()])
        raise
    for key, value in ui_keys.items() if ui_keys else ():
        graph.set_key(root, key, UI_KEYS[key].type.clamp(value))
    return root, scripts


def scripts_in(entry: Entry) -> Iterator[ScriptEntry]:
    """In the order that building returns them."""
    yield from entry.scripts
    for child in entry.children:
        if child.values:
            yield from scripts_in(child)


def _create(
    graph: Graph, entries: Iterable[Entry], parent: Node, above: int, packs: _Packs
) -> Iterator[tuple[Node, Entry]]:
    """A mod also owns what the prefabs that it places bring, so `above` is the owner of the entry that holds these."""
    for entry in entries:
        node = graph.create(entry.name, parent, entry.active is not False)
        _fill(graph, node, entry, owner := entry.owner or above, packs)
        yield node, entry
        if entry.children:
            yield from _create(graph, entry.children, node, owner, packs)


def _fill(graph: Graph, node: Node, entry: Entry, owner: int, packs: _Packs) -> None:
    # What a mod asks for stays its own, or it could run up another's account with that one's prefabs.
    if owner > 0 and not node.owner:
        graph.set_owner(node, owner)
    # No stamp: placing an object is not a change.
    if entry.position:
        graph.store.position[node.slot] = entry.position
    if entry.rotation:
        graph.store.rotation[node.slot], node.angles = entry.rotation, entry.angles
    if entry.scale:
        graph.store.scale[node.slot] = entry.scale
    if entry.ui_keys:
        node.place = entry.place
    for key, value in entry.ui_keys:
        graph.set_key(node, key, value)
    for tag in entry.tags:
        graph.add_tag(node, tag)
    if entry.packed is None:
        packed_components = []
        for kind, values in entry.components:
            if id(values) not in packs:
                packs[id(values)] = kind, kind.pack(values)
            packed_components.append(packs[id(values)])
        entry.packed = packed_components
    for kind, packed in entry.packed:
        graph.furnish(node, kind, packed, entry.place)
