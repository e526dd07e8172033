"""New objects that are not blank: a copy of another, and an instance of a prefab."""

import re
from functools import partial
from itertools import count

from venus._scene.fields import NAME, Link
from venus._scene.node import Node
from venus._world.editing.edits import Presence, place_of
from venus._world.editing.history import History
from venus._yaml.builder import build_whole


def duplicate(history: History, original: Node) -> Node:
    """It follows the original, and what referred to a part of that refers to the same part of the copy."""
    bench, (parent, index) = history.bench, place_of(original)
    graph, name = bench.graph, free_name(original.name, parent)
    with history.transaction():
        copies = {original: graph.create(name, parent)}
        history.created(root := copies[original])
        for node in list(original.subtree())[1:]:
            copies[node] = graph.create(node.name, copies[node.parent or node])
        for node, copy in copies.items():
            state = bench.state_of(node)
            for kind, values in state.components:
                for field in kind.links:
                    values[field.name] = field.type.map(values[field.name], partial(_relinked, copies))
            bench.put(copy, state._replace(name=copy.name))
        bench.sheet.copied(copies)
        graph.set_sibling_index(root, max(index + 1, bench.sheet.inherited_below(parent)))
        graph.built(root.ui)
    return root


def place(history: History, prefab: str, parent: Node | None) -> Node:
    """Without a parent, the prefab decides the tree."""
    graph, sheet = history.bench.graph, history.bench.sheet
    ui, entry = sheet.instance_of(prefab, parent.ui if parent else None)
    parent = parent or graph.trees[ui].top
    name = free_name(entry.name, parent)
    with history.transaction() as edits:
        root, _ = build_whole(graph, entry, parent, None)
        edits.append(Presence(root))
        sheet.placed(root, entry, prefab)
        graph.rename(root, name)
        graph.resolve_links()
        graph.built(ui)
    return root


def free_name(name: str, parent: Node) -> str:
    """One that no child has, since a file refers to objects by their paths."""
    taken = {child.name for child in parent.children or ()}
    if name not in taken:
        return name
    stem = re.sub(r" [0-9]{1,6}$", "", name)[: NAME.longest - 8]
    return next(each for number in count(2) if (each := f"{stem} {number}") not in taken)


def _relinked(copies: dict[Node, Node], link: Link) -> Link:
    return Link(link.path, copies[link.node]) if link.node in copies else link
