"""What trusted Lua may ask of the scene graph. Objects are slots, and slot 0 is no object."""

from collections.abc import Mapping
from typing import Any

from venus._base.assets import find_asset
from venus._base.errors import Refusal
from venus._base.project import Project
from venus._scene.component_type import ComponentType
from venus._scene.components import AUDIO_SOURCE
from venus._scene.fields import Asset
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._vm.wire import Wire, pack_slots, to_bytes, to_text, unpack_slots


class ObjectRequests:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._nodes = graph.nodes

    def create(self, ui: bool, name: bytes, parent: int) -> int:
        return self._graph.create(to_text(name), self._parent(parent, ui)).slot

    def doom(self, slot: int) -> bytes:
        return pack_slots(self._graph.doom(self._nodes[slot]))

    def doomed(self) -> bytes:
        return pack_slots(self._graph.doomed())

    def release(self, slots: bytes) -> None:
        self._graph.release(unpack_slots(slots))

    def name(self, slot: int) -> bytes:
        return to_bytes(self._nodes[slot].name)

    def rename(self, slot: int, name: bytes) -> None:
        self._graph.rename(self._nodes[slot], to_text(name))

    def path(self, slot: int) -> bytes:
        return to_bytes(self._nodes[slot].path)

    def set_active(self, slot: int, active: bool) -> bytes:
        return pack_slots(self._graph.set_active(self._nodes[slot], active))

    def set_parent(self, slot: int, parent: int, keep_world: bool) -> bytes:
        node = self._nodes[slot]
        return pack_slots(self._graph.set_parent(node, self._parent(parent, node.ui), keep_world))

    def children(self, slot: int) -> bytes:
        node = self._nodes[slot]
        return pack_slots([child.slot for child in node.children or () if node.doomed or not child.doomed])

    def set_sibling_index(self, slot: int, index: int) -> None:
        self._graph.set_sibling_index(self._nodes[slot], int(index))

    def find(self, ui: bool, query: bytes) -> int:
        found = self._graph.trees[ui].find(to_text(query))
        return found.slot if found else 0

    def find_below(self, slot: int, path: bytes) -> int:
        node = self._nodes[slot]
        found = self._graph.trees[node.ui].find_below(node, to_text(path))
        return found.slot if found else 0

    def tagged(self, ui: bool, tag: bytes) -> bytes:
        return pack_slots([node.slot for node in self._graph.trees[ui].tags[to_text(tag)]])

    def has_tag(self, slot: int, tag: bytes) -> bool:
        return to_text(tag) in self._nodes[slot].tags

    def add_tag(self, slot: int, tag: bytes) -> None:
        self._graph.add_tag(self._nodes[slot], to_text(tag))

    def remove_tag(self, slot: int, tag: bytes) -> None:
        self._graph.remove_tag(self._nodes[slot], to_text(tag))

    def _parent(self, slot: int, ui: bool) -> Node:
        return self._nodes[slot] if slot else self._graph.trees[ui].top


class ComponentRequests:
    def __init__(self, graph: Graph, project: Project, types: Mapping[str, ComponentType], wire: Wire) -> None:
        self._project = project
        self._graph = graph
        self._types = types
        self._wire = wire

    def has_component(self, slot: int, name: bytes) -> bool:
        return name.decode() in (self._graph.nodes[slot].components or ())

    def attach_component(self, slot: int, name: bytes, fields: bytes, mod: bytes) -> bytes | None:
        kind, given = self._types[name.decode()], self._wire.decode(fields)
        if given and not isinstance(given, dict):
            raise Refusal(f"fields go by name, as in {{{next(iter(kind.fields), 'name')} = ...}}")
        accepted = {key: kind.field(str(key)).accept(given[key], key) for key in given or ()}
        values = {key: value for key, (value, _) in accepted.items()}
        for key, value in values.items():
            if type(value) is str and isinstance(kind.fields[key].type, Asset):
                values[key] = self._project.qualify(value, to_text(mod))
        self._check_files(kind, values)
        self._graph.add_component(self._graph.nodes[slot], kind, values)
        return _warning(kind, [warning for _, warning in accepted.values()])

    def detach_component(self, slot: int, name: bytes) -> None:
        self._graph.remove_component(self._graph.nodes[slot], self._types[name.decode()])

    def get_field(self, slot: int, name: bytes, field: bytes) -> bytes:
        graph = self._graph
        return self._wire.encode(graph.get_field(graph.nodes[slot], self._types[name.decode()], field.decode()))

    def set_field(self, slot: int, name: bytes, field: bytes, value: bytes, mod: bytes) -> bytes | None:
        kind = self._types[name.decode()]
        declared = kind.fields[field.decode()]
        accepted, warning = declared.accept(self._wire.decode(value), "argument 1")
        if type(accepted) is str and isinstance(declared.type, Asset):
            held = self._graph.nodes[slot].component(kind.name).get(declared.name)
            accepted = self._replacement(held, accepted, to_text(mod))
            self._check_files(kind, {declared.name: accepted})
        self._graph.set_field(self._graph.nodes[slot], kind, declared.name, accepted)
        return _warning(kind, [warning]) if warning else None

    def _replacement(self, held: str | None, name: str, mod: str) -> str:
        """The project's names are bare. Handed back by a mod that has no such file, one stays the project's."""
        qualified = self._project.qualify(name, mod)
        if name == held != qualified:
            try:
                find_asset(self._project, qualified)
            except Refusal:
                return name
        return qualified

    def _check_files(self, kind: ComponentType, values: dict[str, Any]) -> None:
        """Here and not in the graph, because a missing clip refuses a script's call but not a whole layout."""
        if kind is AUDIO_SOURCE and values.get("clip"):
            self._graph.audio.check(values["clip"])


def _warning(kind: ComponentType, warnings: list[str | None]) -> bytes | None:
    """A fade may overshoot without a word, but a size or a speed that physics cannot take is a mistake."""
    return to_bytes("; ".join(filter(None, warnings))) if kind.physical and any(warnings) else None
