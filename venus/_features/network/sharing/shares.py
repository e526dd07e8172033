"""What is known of each shared object, and where in the project's files it came from."""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import Any, NamedTuple

from msgspec import Struct

from venus._base.errors import GAME
from venus._features.network.sharing.components import NETWORKED
from venus._scene.columns import Columns, Component
from venus._scene.graph import Graph
from venus._scene.node import Node


class Source(NamedTuple):
    """A scene's file, as "mod:path", or a prefab's name."""

    is_scene: bool
    name: str
    outline: int
    """A digest of its keys and heads when it was built. An object can outlast an edit of its file."""


def label_of(source: str) -> str:
    """What messages call a file of that name."""
    return source.removeprefix(f"{GAME}:")


class Share(Struct, eq=False):
    id: int
    """The server's `Node.id`. One build gives ids in a row, in file order."""
    node: Node
    head: Component
    """The nearest `networked` at or above it in its file."""
    source: Source
    key: int
    """A digest of its path in that file."""
    is_mentioned: bool = False
    """Whether a value that refers to it has been sent."""

    @property
    def is_head(self) -> bool:
        return self.head.node is self.node


def keys_of(siblings: Iterable[Any], is_prefab: bool = False, above: int = 0) -> Iterator[int]:
    """In file order, for entries or for the objects just built of them. A prefab's root may have any name."""
    repeats: dict[str, int] = {}
    for each in siblings:
        name = "" if is_prefab else each.name
        repeats[name] = repeats.get(name, 0) + 1
        yield (key := _digest((above, repeats[name], name)))
        if each.children:
            yield from keys_of(each.children, False, key)


def outline_of(keys: list[int], are_heads: Iterable[bool]) -> int:
    return _digest([-key if is_head else key for key, is_head in zip(keys, are_heads, strict=True)])


def survey(roots: list[Node], is_prefab: bool = False) -> tuple[list[int], int]:
    """The keys and the outline of objects that have just been built."""
    keys = list(keys_of(roots, is_prefab))
    return keys, outline_of(keys, (bool(node.component(NETWORKED)) for root in roots for node in root.subtree()))


def _digest(value: object) -> int:
    return int.from_bytes(blake2b(ascii(value).encode(), digest_size=6).digest())


def shares_of(
    nodes: list[Node], keys: list[int], first_id: int, source: Source, above: Component | None = None
) -> Iterator[Share]:
    """`nodes` have just been built, and are in file order. `above` is the head of those that have no other."""
    heads: dict[Node | None, Component] = {}
    for number, (node, key) in enumerate(zip(nodes, keys, strict=True), first_id):
        if head := node.component(NETWORKED) or heads.get(node.parent) or above:
            heads[node] = head
            yield Share(number, node, head, source, key)


def stray_head(graph: Graph) -> Component:
    """For a child that has been taken from its head, and has outlived it."""
    return Columns(NETWORKED).add(graph.trees[False].top, NETWORKED.pack({}))
