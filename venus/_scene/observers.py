"""What the graph tells the features that follow it. Each method does nothing by default."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.node import Node

RECENT = 1.0
"""In seconds. A copy leaves out something brief, such as a sound, that began longer ago."""


class ComponentObserver:
    """The feature that declared a type of component."""

    def vet(self, node: Node, kind: ComponentType, given: Mapping[str, Any]) -> None:
        """A script is about to attach one with those fields, or set a `vetted` one. It may raise a Refusal."""

    def attached(self, component: Component) -> None: ...

    def changed(self, component: Component, field: str) -> None:
        """Not called for what a script writes to a `direct` type's columns. It must not call Lua, nor must `fetch`."""

    def toggled(self, component: Component) -> None:
        """Its object became active in the hierarchy, or ceased to be, or was doomed."""

    def removed(self, component: Component) -> None:
        """It was detached, or its doomed object has ended."""

    def handed_over(self, component: Component) -> None:
        """Its object has joined `Graph.remote`, or left it."""

    def doing(self, component: Component) -> list[Any] | None:
        """What it is doing beyond its fields, as plain data, for a copy on another machine. A change stamps its row."""
        return None

    def imitate(self, component: Component, doing: list[Any], before: list[Any] | None, age: float) -> None:
        """Has a copy do what began so many seconds ago. `doing` may be forged, and so may raise a Refusal."""

    def progress(self, component: Component) -> float | None:
        """How many seconds it is into that, if the time since it began does not tell."""
        return None

    def seek(self, component: Component, seconds: float) -> None:
        """Gives a copy that `progress`, after `imitate`."""

    def fetch(self, component: Component, field: str) -> None:
        """Bring one of its `fetched` fields up to date, with `Component.put`."""

    def bytes_held(self, component: Component) -> int:
        """What it has spent of `host_memory` for that one, beyond its fields, and gives back when that goes."""
        return 0

    def derived_columns(self, kind: ComponentType, slots: NDArray[Any]) -> Mapping[str, NDArray[Any]] | None:
        """What a query of those objects has beyond their fields. It is the same mapping while they do not change."""
        return None


class KeyObserver(ComponentObserver):
    """The feature that translates the fields that are message keys."""

    def take_warning(self, key: str) -> str | None:
        """Any that is due for a key, for a caller who has a better place to give it."""
        return None


class TreeObserver:
    """One that has added itself to the `observers` of the 3D tree or of the UI tree."""

    def linked(self, node: Node) -> None:
        """It has become its parent's last child, and may be new."""

    def unlinked(self, node: Node) -> None:
        """It is leaving its parent."""

    def reordered(self, parent: Node) -> None:
        """The order of its children changed."""

    def switched(self, node: Node) -> None:
        """Whether it is `shown` may have changed."""

    def doomed(self, nodes: list[Node]) -> None:
        """A subtree, parents first."""

    def released(self, node: Node) -> None:
        """It has ended, and is about to lose its slot."""

    def built(self) -> None:
        """New objects are in place, so any change to them from now on is a move."""

    def key_changed(self, node: Node, key: str) -> None:
        """One of a UI object's `keys` did."""

    def keep_in_place(self, node: Node, parent: Node) -> None:
        """Rewrite a UI object's `keys`, so that it stays where it is on the screen under `parent`."""
