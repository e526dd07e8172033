"""The factory of handles."""

from venus._base.errors import Refusal
from venus._scene.node import Node
from venus._vm.wire import Reference, Tag
from venus._world.handles.home import Home
from venus._world.handles.objects import Behavior, GameObject, Object, UIObject


class HandleMaker:
    """Turns one world's nodes and references into handles, and back."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def of(self, node: Node) -> GameObject | UIObject:
        return (UIObject if node.ui else GameObject)(self._home, node)

    def wrap(self, reference: Reference) -> object:
        if reference.tag is Tag.Behavior:
            return Behavior(self._home, reference)
        kind = UIObject if reference.tag is Tag.UIObject else GameObject
        return kind(self._home, self._home.graph.nodes.get(reference.place))

    def unwrap(self, value: object) -> Reference | None:
        if not isinstance(value, Object | Behavior):
            return None
        if value._home is not self._home:
            raise Refusal(f"{value!r} belongs to another world")
        if isinstance(value, Behavior):
            alive = self._home.eras.survives(value._era, value._reference.serial, behavior=True)
            return value._reference if alive else Reference(Tag.Behavior, 0)
        return Reference(Tag.UIObject if value._ui else Tag.GameObject, node.slot if (node := value._node) else 0)
