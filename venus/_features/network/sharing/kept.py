"""Local objects that have outlived the scene whose file they are from."""

from typing import Annotated

from msgspec import Meta, Struct

from venus._scene.graph import Graph
from venus._scene.node import Node

MOST_KEPT = 256
_Name = Annotated[str, Meta(max_length=4096)]
_Id = Annotated[int, Meta(ge=0, lt=1 << 48)]


class Kept(Struct, array_like=True):
    scene: _Name
    first_id: _Id
    count: _Id
    """These two are of that scene's objects, UI too."""
    index: _Id
    """Its place among them."""
    name: _Name


def kept_roots(graph: Graph) -> list[Node]:
    return [root for root in graph.roots() if root.kept and not root.doomed]
