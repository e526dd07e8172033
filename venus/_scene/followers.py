"""What the graph tells the systems that follow it."""

from typing import Any, Protocol

from venus._scene.component_type import ComponentType
from venus._scene.node import Node


class Follower(Protocol):
    """A system that mirrors some of the objects."""

    def changed(self, node: Node) -> None:
        """Its components, or the activity or the parent of its subtree, changed."""

    def field_changed(self, node: Node, name: str) -> None: ...

    def doomed(self, node: Node) -> None: ...

    def fetch(self, node: Node) -> None:
        """Bring the fields that the system changes by itself up to date."""


class Player(Protocol):
    """The system that plays audio sources."""

    def check(self, clip: str) -> None:
        """Refuses a name that stands for no clip."""

    def attached(self, node: Node) -> None: ...

    def toggled(self, node: Node) -> None:
        """It became active in the hierarchy, or ceased to be, or was doomed."""

    def field_changed(self, node: Node, name: str) -> None: ...

    def stop(self, node: Node) -> None: ...


class Arranger(Protocol):
    """The system that places UI objects, and holds their keys."""

    def set(self, node: Node, key: str, value: Any) -> None: ...

    def place_new(self) -> None:
        """Give new objects their first placement now, so that a script's first change to one is a move."""

    def linked(self, node: Node) -> None:
        """It has become its parent's last child, and may be new."""

    def unlinked(self, node: Node) -> None:
        """It is leaving its parent."""

    def reordered(self, parent: Node) -> None:
        """The order of its children, or the way that it stacks them, changed."""

    def toggled(self, node: Node) -> None:
        """It was activated, deactivated or doomed."""

    def released(self, node: Node) -> None: ...

    def component_changed(self, node: Node, kind: ComponentType) -> None:
        """It gained or lost one."""

    def redraw(self, node: Node) -> None:
        """Its looks changed."""

    def rebase(self, node: Node, parent: Node) -> None:
        """Rewrite its keys so that it keeps its place on the screen under `parent`."""
