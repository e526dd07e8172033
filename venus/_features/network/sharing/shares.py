"""What is known of each shared object, and where in the project's files it came from."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from venus._features.network.sharing.components import NETWORKED
from venus._scene.columns import Columns, Component
from venus._scene.graph import Graph
from venus._scene.node import Node


class Source(NamedTuple):
    """A scene's file, as "mod:path", or a prefab's name."""

    is_scene: bool
    name: str


class Share(Struct, eq=False):
    id: int
    """The server's `Node.id`. One build gives ids in a row, so `id - index` tells which build it was part of."""
    node: Node
    head: Component
    """The nearest `networked` at or above it in its file."""
    source: Source
    index: int
    """Its place among the objects of that file, parents first."""

    @property
    def is_head(self) -> bool:
        return self.head.node is self.node


def shares_of(
    nodes: list[Node], first_id: int, source: Source, first_index: int = 0, above: Component | None = None
) -> Iterator[Share]:
    """`nodes` have just been built, and are in file order. `above` is the head of those that have no other."""
    heads: dict[Node | None, Component] = {}
    for offset, node in enumerate(nodes):
        if head := node.component(NETWORKED) or heads.get(node.parent) or above:
            heads[node] = head
            yield Share(first_id + offset, node, head, source, first_index + offset)


def stray_head(graph: Graph) -> Component:
    """For a child that has been taken from its head, and has outlived it."""
    return Columns(NETWORKED).add(graph.trees[False].top, NETWORKED.pack({}))
