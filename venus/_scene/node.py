"""One object of the scene graph."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any


class Node:
    """Each tree hangs from a nameless node with no parent, so a root object is no special case."""

    __slots__ = (
        "active",
        "angles",
        "children",
        "components",
        "doomed",
        "id",
        "kept",
        "name",
        "parent",
        "slot",
        "tags",
        "ui",
    )

    def __init__(self, id: int, slot: int, name: str, parent: Node | None, ui: bool, active: bool) -> None:
        self.id = id
        """Never reused, unlike the slot."""
        self.slot = slot
        self.name = name
        self.parent = parent
        self.ui = ui
        self.active = active
        self.doomed = False
        self.kept: str | None = None
        """The mod for which a scene load spares it, provided that it is a root."""
        self.tags: tuple[str, ...] = ()
        self.angles: tuple[float, ...] | None = None
        """Its rotation as it was last written. It may have turned since."""
        # Most objects have neither, and an empty dict would be a tenth of their size.
        self.children: dict[Node, None] | None = None
        self.components: dict[str, dict[str, Any]] | None = None

    @property
    def path(self) -> str:
        return "/" + "/".join(reversed([node.name for node in self.lineage()]))

    @property
    def depth(self) -> int:
        """1 for a root object."""
        depth, node = 0, self
        while node.parent:
            depth, node = depth + 1, node.parent
        return depth

    def component(self, name: str) -> dict[str, Any]:
        """A component's fields; empty if the object has no such component."""
        return self.components.get(name, {}) if self.components else {}

    def holdings(self) -> tuple[object, ...]:
        """Its name, its tags and the value of each field."""
        fields = (value for values in (self.components or {}).values() for value in values.values())
        return (self.name, *self.tags, *fields)

    def lineage(self) -> Iterator[Node]:
        """This object, then each of its ancestors."""
        node = self
        while node.parent:
            yield node
            node = node.parent

    def subtree(self) -> Iterator[Node]:
        """This node and all below it, parents first, siblings in order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.children:
                pending += reversed(node.children)

    def height(self) -> int:
        """1 for an object with no children."""
        height, level = 0, [self]
        while level:
            height, level = height + 1, [child for node in level for child in node.children or ()]
        return height
