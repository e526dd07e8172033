"""Where to send a user for a mistake in a component that shows only once the game runs."""

from collections.abc import Collection

from venus._base.errors import Place
from venus._base.journal import Journal
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.fields import Placed
from venus._scene.node import Node


def place_of(component: Component, name: str = "") -> Place | None:
    """That of `name`, one of its values, if that is known. Or else its own."""
    return name.place if isinstance(name, Placed) else component.place


def warn_of(journal: Journal, component: Component, message: str, topic: str | None = None) -> None:
    if place := component.place:
        journal.warning(f"{place[0]}:{place[1]}", f"{component.node.path}: {message}", topic)
    else:
        journal.warning(component.node.path, message, topic)


def warn_of_object(journal: Journal, kinds: Collection[ComponentType], topic: str, node: Node, message: str) -> None:
    """At the latest of its components of those types."""
    if own := [each for each in node.components if each.kind in kinds]:
        warn_of(journal, own[-1], message, topic)
    else:
        journal.warning(node.path, message, topic)
