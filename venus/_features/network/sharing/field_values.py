"""A component's fields as they travel: as a save has them, but with ids for the objects that they refer to."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from venus._base.errors import Refusal
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.fields import Field, Link
from venus._scene.node import Node


def numbered(node: Node) -> Iterator[tuple[tuple[str, int], Component]]:
    """Each component, by its type's name and how many of that type come before it."""
    counts: dict[str, int] = {}
    for component in node.components:
        name = component.kind.name
        counts[name] = counts.get(name, -1) + 1
        yield (name, counts[name]), component


def kinds(node: Node) -> list[str]:
    return [each.kind.name for each in node.components]


def rides(node: Node) -> bool:
    """Whether each end places it by itself, from its parent's animation."""
    return any(each.kind.name == "bone" for each in node.components)


def shared_fields(component: Component) -> list[Field]:
    """Velocities follow from the transforms, and what is edited in place travels in chunks."""
    in_place = component.columns.edited_in_place
    return [each for each in component.kind.declared if not each.fetched and each.name not in in_place]


def export(component: Component, id_of: Callable[[Node | None], int]) -> dict[str, Any]:
    values = {}
    for field in shared_fields(component):
        value = component[field.name]
        if field in component.kind.links:
            values[field.name] = _plain(field.type.map(value, lambda link: id_of(link.target) or None))
        elif value != field.default:
            values[field.name] = field.type.save(value)
    return values


def load(
    component: Component, values: Mapping[str, Any], node_of: Callable[[int], Node | None]
) -> Iterator[tuple[str, Any]]:
    """Every shared field with its value. It raises a Refusal for one that no file could have."""

    def link(number: object) -> Link | None:
        if type(number) is not int:
            raise Refusal("a reference to an object is damaged")
        return Link("", node) if (node := node_of(number)) else None

    kind: ComponentType = component.kind
    for field in shared_fields(component):
        if field.name not in values:
            yield field.name, field.default
        elif field in kind.links:
            given, is_list = values[field.name], field.type.leaf is not field.type
            if is_list != isinstance(given, list):
                raise Refusal("a reference to an object is damaged")
            linked = field.type.map(given, link)
            yield field.name, field.type.check(list(linked) if is_list else linked, field.name)
        else:
            yield field.name, field.type.load(values[field.name], f"the {field.name} of {kind.name}")


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value
