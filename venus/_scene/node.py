"""One object of the scene graph."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from venus._base.errors import Place
    from venus._scene.columns import Component
    from venus._scene.component_type import ComponentType
    from venus._scene.siblings import Siblings


class Node:
    """Each tree hangs from a nameless node with no parent, so a root object is no special case."""

    __slots__ = (
        "active",
        "angles",
        "children",
        "components",
        "doomed",
        "hidden",
        "id",
        "kept",
        "keys",
        "name",
        "owner",
        "parent",
        "place",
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
        self.hidden = False
        """By its `shown_in`. Change it with `Graph.set_hidden`."""
        self.doomed = False
        self.owner = 0
        """The account that it is on. Change it with `Graph.set_owner`."""
        self.kept: str | None = None
        """The mod for which a scene load spares it, provided that it is a root."""
        self.tags: tuple[str, ...] = ()
        self.angles: tuple[float, ...] | None = None
        """Its rotation as it was last written. It may have turned since."""
        self.keys: Component
        """A UI object's values of `UI_KEYS`, which the layout gives it. Change them with `Graph.set_key`."""
        self.place: Place | None
        """The file, line and column that last gave a UI object a size, for a warning about that."""
        # Most objects have none, and an empty dict would be a tenth of their size.
        self.children: dict[Node, None] | Siblings[Node] | None = None
        self.components: tuple[Component, ...] = ()
        """In the order they were attached."""

    @property
    def shown(self) -> bool:
        """Whether its own `active` is on and nothing hides it, whatever holds for its ancestors."""
        return self.active and not self.hidden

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

    def component(self, kind: ComponentType) -> Component | None:
        """Its first of that type."""
        for each in self.components:
            if each.kind is kind:
                return each
        return None

    def __getitem__(self, kind: ComponentType) -> Component:
        """As `component`, for one that it must have."""
        if found := self.component(kind):
            return found
        raise KeyError(kind.name)

    def all_of(self, kind: ComponentType) -> list[Component]:
        return [each for each in self.components if each.kind is kind]

    def holdings(self) -> list[object]:
        """What counts towards the `host_memory` limit."""
        return [*self.own_holdings(), *[value for each in self.components for value in each.held]]

    def own_holdings(self) -> tuple[object, ...]:
        """The same, less its components'."""
        return (self.name, *self.tags, *self.keys.held) if self.ui else (self.name, *self.tags)

    def lineage(self) -> Iterator[Node]:
        """This object, then each of its ancestors."""
        node = self
        while node.parent:
            yield node
            node = node.parent

    def lineage_components(self) -> Iterator[list[tuple[ComponentType, Component]]]:
        """As a type's `placement` takes them."""
        return ([(each.kind, each) for each in node.components] for node in self.lineage())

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


class Handle:
    """What a host holds in place of a node."""

    __slots__ = ()

    @property
    def _node(self) -> Node | None:
        raise NotImplementedError
