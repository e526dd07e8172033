"""New objects that are not blank: a copy of another, and an instance of a prefab."""

import re
from bisect import bisect_left
from functools import partial
from itertools import count

from venus._scene.fields import NAME, Link
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._world.editing.edits import Presence, place_of
from venus._world.editing.history import History
from venus._yaml.builder import build_whole


def duplicate(history: History, original: Node) -> Node:
    """It follows the original, and what referred to a part of that refers to the same part of the copy."""
    bench, (parent, index) = history.bench, place_of(original)
    graph, name = bench.graph, free_name(bench.graph, original.name, parent)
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
    name = free_name(graph, entry.name, parent)
    with history.transaction() as edits:
        root, _ = build_whole(graph, entry, parent, None)
        edits.append(Presence(root))
        sheet.placed(root, entry, prefab)
        graph.rename(root, name)
        graph.resolve_links()
        graph.built(ui)
    return root


def free_name(graph: Graph, name: str, parent: Node) -> str:
    """One that no child has, since a file refers to objects by their paths."""

    def is_free(name: str) -> bool:
        return all(each.parent is not parent for each in graph.trees[parent.ui].names[name])

    if is_free(name):
        return name
    stem = re.sub(r" [0-9]{1,6}$", "", name)[: NAME.longest - 8]
    # By doubling and halving, so that a thousand copies do not each try a thousand numbers.
    free = next(1 << power for power in count(1) if is_free(f"{stem} {1 << power}"))
    number = bisect_left(range(free), True, free // 2 + 1, key=lambda each: is_free(f"{stem} {each}"))
    return f"{stem} {number}"


def _relinked(copies: dict[Node, Node], link: Link) -> Link:
    return Link(link.path, copies[link.node]) if link.node in copies else link
