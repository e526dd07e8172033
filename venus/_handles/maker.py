"""Where handles come from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from venus._errors import Refusal
from venus._handles.behavior import Behavior
from venus._handles.objects import GameObject, Object, UIObject
from venus._scene.node import Node
from venus._scripting.wire import Reference, Tag

if TYPE_CHECKING:
    from venus._world import World


class HandleMaker:
    """Turns one world's nodes and references into handles, and back."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.cuts: list[tuple[int, int]] = []
        """For each restored save, the first object id and the first behavior serial that it does not account for."""

    def cut(self, object_id: int, serial: int) -> None:
        self.cuts.append((object_id, serial))

    def survives(self, era: int, number: int, behavior: bool) -> bool:
        """Whether a handle that was made after `era` restores still means the same, though numbers are given again."""
        return all(number < cut[behavior] for cut in self.cuts[era:])

    def of(self, node: Node) -> GameObject | UIObject:
        return (UIObject if node.ui else GameObject)(self._world, node)

    def wrap(self, reference: Reference) -> object:
        if reference.tag is Tag.Behavior:
            return Behavior(self._world, reference)
        kind = UIObject if reference.tag is Tag.UIObject else GameObject
        return kind(self._world, self._world._graph.nodes.get(reference.place))

    def unwrap(self, value: object) -> Reference | None:
        if not isinstance(value, Object | Behavior):
            return None
        if value._world is not self._world:
            raise Refusal(f"{value!r} belongs to another world")
        if isinstance(value, Behavior):
            alive = self.survives(value._era, value._reference.serial, behavior=True)
            return value._reference if alive else Reference(Tag.Behavior, 0)
        return Reference(Tag.UIObject if value._ui else Tag.GameObject, node.slot if (node := value._node) else 0)

    def parent_node(self, parent: Object | None, ui: bool) -> Node:
        if parent is None:
            return self._world._graph.trees[ui].top
        kind = UIObject if ui else GameObject
        if not isinstance(parent, kind):
            raise TypeError(f"the parent must be a {kind.__name__} or None, got {parent!r}")
        if parent._world is not self._world or not (node := parent._node):
            raise Refusal("the parent was destroyed, or belongs to another world")
        return node
