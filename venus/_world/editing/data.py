"""An object as the plain data that `get` gives, whether it is in a world or in a file."""

import posixpath
from collections.abc import Iterable
from functools import partial
from typing import Any

from venus._scene import space
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.fields import Field, Link
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._scene.script_component import OBJECT, SCRIPT
from venus._scene.ui_keys import UI_KEYS
from venus._world.plain import plain
from venus._yaml.entry import Entry, ScriptEntry

Data = dict[str, Any]


def of_entry(entry: Entry, ui: bool) -> Data:
    if ui:
        keys = {name: key.default for name, key in UI_KEYS.items()} | dict(entry.ui_keys)
    else:
        keys = {
            "position": entry.position or (0, 0, 0),
            "rotation": entry.angles or (0, 0, 0),
            "scale": entry.scale or (1, 1, 1),
        }
    own = {"name": entry.name, "active": entry.active is not False, "tags": entry.tags, **keys}
    components = [
        (kind, {name: kind.fields[name].type.as_written(value) for name, value in (kind.defaults | values).items()})
        for kind, values in entry.components
    ]
    return _whole(own, components, of_scripts(entry.scripts))


def of_node(graph: Graph, node: Node, scripts: list[Data], in_prefab: bool) -> Data:
    store, keys = graph.store, node.keys.snapshot() if node.ui else {}
    if not node.ui:
        keys = {
            "position": store.position[node.slot],
            "rotation": space.angles(space.local_rotation(store, node.slot), node.angles),
            "scale": store.scale[node.slot],
        }
    components = [(each.kind, _of_component(graph, each, in_prefab)) for each in node.components]
    return _whole({"name": node.name, "active": node.active, "tags": node.tags, **keys}, components, scripts)


def of_scripts(scripts: Iterable[ScriptEntry]) -> list[Data]:
    return [
        {
            "script": each.script,
            "params": {key: param.value for key, param in each.params.items() if param.value is not None},
            "enabled": each.enabled is not False,
            "fsm": each.fsm,
        }
        for each in scripts
    ]


def components_in(data: Data, kind: ComponentType) -> list[Data]:
    found = data.get(kind.name, [])
    return found if isinstance(found, list) else [found]


def links_of(graph: Graph, component: Component, field: Field, in_prefab: bool) -> list[Link]:
    """As `of_node` writes them."""
    found: list[Link | None] = []
    current = partial(_current, graph, component.node, field, in_prefab)
    field.type.map(component[field.name], lambda link: found.append(current(link)))
    return [link for link in found if link]


def _of_component(graph: Graph, component: Component, in_prefab: bool) -> Data:
    kind, values = component.kind, graph.get_fields(component) | graph.translated.get(component, {})
    for field in kind.links:
        current = partial(_current, graph, component.node, field, in_prefab)
        values[field.name] = field.type.map(values[field.name], current)
    return {name: kind.fields[name].type.as_written(value) for name, value in values.items()}


def _current(graph: Graph, start: Node, field: Field, in_prefab: bool, link: Link) -> Link | None:
    """With a path that leads to its object now: the one that was written, if that still does."""
    if link.node is None or (link.path and graph.follow_link(start, field, link.path) is link.node):
        return link
    if not (target := link.target):
        return None
    # A prefab's instance may be anywhere, so its paths start at the object.
    return Link(posixpath.relpath(target.path, start.path) if in_prefab else target.path, target)


def _whole(own: Data, components: list[tuple[ComponentType, Data]], scripts: list[Data]) -> Data:
    found: Data = {OBJECT: own}
    for kind, values in components:
        found[kind.name] = [*found.get(kind.name, ()), values] if kind.repeatable else values
    data: Data = plain(found | ({SCRIPT.name: scripts} if scripts else {}))
    return data
