"""What an undo is made of. Each holds the other side of one change, so the same `swap` undoes it and redoes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import indexOf
from typing import Any, NamedTuple

from venus._scene.component_type import ComponentType
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._vm.runtime import Runtime
from venus._world.editing.sheet import Notes, Sheet

_COLUMNS = ("position", "rotation", "scale")


class State(NamedTuple):
    """All of one object but its place in the tree. Values are as they are stored, so nothing is rounded on the way."""

    name: str
    active: bool
    tags: tuple[str, ...]
    angles: tuple[float, ...] | None
    keys: dict[str, Any]
    components: list[tuple[ComponentType, dict[str, Any]]]
    notes: Notes


@dataclass
class Bench:
    """Reads and sets the objects of an edit world."""

    graph: Graph
    runtime: Runtime
    sheet: Sheet
    returned: set[tuple[bool, str]] = field(default_factory=set)
    """The trees and names that `line_up` has yet to see to."""

    def state_of(self, node: Node) -> State:
        store = self.graph.store
        keys = node.keys.snapshot() if node.ui else {key: getattr(store, key)[node.slot].tolist() for key in _COLUMNS}
        return State(
            node.name, node.active, node.tags, node.angles, keys, self.parts_of(node), self.sheet.notes_of(node)
        )

    def put(self, node: Node, state: State) -> None:
        graph = self.graph
        if state.name != node.name:
            graph.rename(node, state.name)
            self.returned.add((node.ui, node.name))
        retag(graph, node, state.tags)
        node.angles = state.angles
        for key, value in state.keys.items():
            if node.ui:
                graph.set_key(node, key, value)
            else:
                getattr(graph.store, key)[node.slot] = value
        if not node.ui:
            graph.store.touch(node.slot)
        pairs = zip(self.parts_of(node), state.components, strict=False)
        alike = next((at for at, (now, wanted) in enumerate(pairs) if now != wanted), len(state.components))
        for component in reversed(node.components[alike:]):
            graph.remove_component(component)
        for kind, values in state.components[len(node.components) :]:
            graph.add_component(node, kind, values)
        graph.resolve_links()
        if state.active != node.active:
            self.runtime.refresh(graph.set_active(node, state.active))
        self.sheet.put_notes(node, state.notes)

    def line_up(self) -> None:
        """Puts the objects that have their names back among their namesakes, of which `find` gives the oldest."""
        while self.returned:
            ui, name = self.returned.pop()
            names = self.graph.trees[ui].names
            for each in sorted(names[name], key=lambda each: each.id):
                names.put_last(name, each)

    def parts_of(self, node: Node) -> list[tuple[ComponentType, dict[str, Any]]]:
        graph = self.graph
        return [(each.kind, graph.get_fields(each) | graph.translated.get(each, {})) for each in node.components]


@dataclass
class Revision:
    """Of one object's own values."""

    node: Node
    other: State

    def swap(self, bench: Bench) -> None:
        wanted, self.other = self.other, bench.state_of(self.node)
        bench.put(self.node, wanted)


@dataclass
class Move:
    """To another place in the tree."""

    node: Node
    other: tuple[Node, int]

    def swap(self, bench: Bench) -> None:
        (parent, index), self.other = self.other, place_of(self.node)
        bench.runtime.refresh(bench.graph.set_parent(self.node, parent, False))
        bench.graph.set_sibling_index(self.node, index)


class _Gone(NamedTuple):
    node: Node
    slot: int
    parent: Node
    state: State


@dataclass
class Presence:
    """Of a subtree. Its objects come back as the same nodes in the same slots, so handles and references hold."""

    node: Node
    _gone: tuple[int, list[_Gone]] | None = None

    def swap(self, bench: Bench) -> None:
        graph, root = bench.graph, self.node
        if not self._gone:
            nodes = [_Gone(each, each.slot, each.parent or each, bench.state_of(each)) for each in root.subtree()]
            self._gone = place_of(root)[1], nodes
            bench.runtime.refresh(graph.doom(root))
            return
        (index, nodes), self._gone = self._gone, None
        graph.store.offer_next([each.slot for each in nodes])
        for node, _, parent, state in nodes:
            graph.revive(node, parent)
            bench.put(node, state)
            bench.returned.add((node.ui, node.name))
        graph.set_sibling_index(root, index)
        graph.built(root.ui)


Edit = Revision | Move | Presence


def place_of(node: Node) -> tuple[Node, int]:
    assert node.parent and node.parent.children
    return node.parent, indexOf(node.parent.children, node)


def retag(graph: Graph, node: Node, tags: Sequence[str]) -> None:
    for tag in node.tags:
        if tag not in tags:
            graph.remove_tag(node, tag)
    for tag in tags:
        graph.add_tag(node, tag)
    node.tags = tuple(tags)
