"""What trusted Lua may ask about components. One is known by its type's name and its row in that type's columns."""

from functools import lru_cache, partial
from typing import Any

from venus._base.assets import find_asset
from venus._base.errors import Refusal
from venus._base.project import Project
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.fields import Field
from venus._scene.graph import Graph
from venus._scene.node import Node
from venus._vm.quick import quick
from venus._vm.wire import Wire, pack_slots, to_bytes, to_text

_MOST_ASSETS = 4096


class ComponentRequests:
    """Those that change something give a warning or None."""

    def __init__(self, graph: Graph, project: Project, wire: Wire) -> None:
        self._graph, self._project, self._wire = graph, project, wire
        self._fields = graph.numbered_fields
        # Only success is remembered, so a file that appears later is found.
        self._find = lru_cache(_MOST_ASSETS)(lambda kind, name: kind.find(project, name))

    def component_rows(self, slot: int, name: bytes) -> bytes:
        return pack_slots([each.row for each in self._graph.nodes[slot].all_of(self._type(name))])

    def component_row(self, slot: int, name: bytes) -> int:
        """The first's, or 0."""
        found = self._graph.nodes[slot].component(self._type(name))
        return found.row if found else 0

    def attach_component(self, slot: int, name: bytes, fields: bytes, mod: bytes) -> bytes | None:
        kind, given = self._type(name), self._wire.decode(fields)
        if given and not isinstance(given, dict):
            raise Refusal(f"fields go by name, as in {{{next(iter(kind.fields), 'name')} = ...}}")
        accepted = {key: self._accept(kind.field(str(key)), given[key], key) for key in given or ()}
        values = {key: value for key, (value, _) in accepted.items()}
        for key in kind.assets.keys() & values.keys():
            values[key] = self._qualified(kind, kind.fields[key], values[key], None, to_text(mod))
        kind.admit(values, kind.defaults, to_text(mod))
        missing = self._missing_keys(kind, values)
        self._vet(self._graph.nodes[slot], kind, values)
        for other in self._graph.nodes[slot].components:
            self._graph.observers[other.kind].vet_beside(other, kind)
        self._graph.add_component(self._graph.nodes[slot], kind, values)
        return self._warning(kind, [warning for _, warning in accepted.values()], missing)

    def detach_component(self, name: bytes, row: int) -> None:
        self._graph.remove_component(self._component(name, row))

    @quick
    def get_field(self, field: float, row: float) -> bytes:
        component, name = self._field(field, row)
        return self._wire.encode(self._graph.get_field(component, name))

    @quick
    def fetch_field(self, field: float, row: float) -> None:
        columns, name = self._fields[int(field)]
        self._graph.observers[columns.kind].fetch(columns.components[int(row)], name)  # type: ignore[arg-type]

    @quick
    def touch_field(self, field: float, row: float) -> None:
        self._graph.touch_field(*self._field(field, row))

    @quick
    def set_text(self, field: float, row: float, text: bytes) -> None:
        """As `Graph.set_field`, with no detour: labels are set at every frame. Lua has seen that it is short enough."""
        columns, name = self._fields[int(field)]
        component: Any = columns.components[int(row)]
        at, value, graph = columns.places[name][0], text.decode("utf-8", "replace"), self._graph
        if component in graph.translated:
            graph.set_field(component, name, value)
        elif value != (before := component.held[at]):
            if growth := value.__sizeof__() - before.__sizeof__():
                graph.budget.spend(growth, component.node.owner)
            component.held[at] = value
            if columns.kind.direct and columns.kind not in graph.watchers:
                columns.stamp(component, graph.store.epoch)
            else:
                graph.touch_field(component, name)

    def set_field(self, name: bytes, row: int, field: bytes, value: bytes, mod: bytes) -> bytes | None:
        component = self._component(name, row)
        kind = component.kind
        declared = kind.fields[field.decode()]
        accepted, warning = self._accept(declared, self._wire.decode(value), "argument 1")
        if declared.name in kind.assets:
            accepted = self._qualified(kind, declared, accepted, component[declared.name], to_text(mod))
        kind.admit(given := {declared.name: accepted}, component, to_text(mod))
        missing = self._missing_keys(kind, given)
        if declared.vetted:
            self._vet(component.node, kind, given)
        self._graph.set_field(component, declared.name, given[declared.name])
        return self._warning(kind, [warning], missing) if warning or missing or kind.links else None

    def _accept(self, field: Field, value: object, subject: str) -> tuple[Any, str | None]:
        return field.accept(field.type.look_up(value, self._project.settings), subject)

    def _vet(self, node: Node, kind: ComponentType, given: dict[str, Any]) -> None:
        if kind.fits:
            kind.fits(given, ([(each.kind, each) for each in above.components] for above in node.lineage()))
        self._graph.observers[kind].vet(node, kind, given)

    def _type(self, name: bytes) -> ComponentType:
        return self._graph.types[name.decode()]

    def _component(self, name: bytes, row: int) -> Component:
        component = self._graph.columns(self._graph.types[name.decode()]).components[row]
        assert component
        return component

    def _field(self, field: float, row: float) -> tuple[Component, str]:
        columns, name = self._fields[int(field)]
        component = columns.components[int(row)]
        assert component is not None
        return component, name

    def _qualified(self, kind: ComponentType, field: Field, value: Any, held: Any, mod: str) -> Any:
        kept = set(held) if isinstance(held, tuple) else {held}
        return field.type.map(value, partial(self._asset, kind, field.name, kept, mod))

    def _asset(self, kind: ComponentType, field: str, held: set[str], mod: str, name: str) -> str:
        qualified = self._project.qualify(name, mod)
        # The project's names are bare. Handed back by a mod that has no such file, one stays the project's.
        if name in held and name != qualified:
            try:
                find_asset(self._project, qualified)
            except Refusal:
                qualified = name
        if kind.assets[field].must_exist:
            self._find(kind.assets[field], qualified)
        return qualified

    def _missing_keys(self, kind: ComponentType, given: dict[str, Any]) -> list[str]:
        if not kind.message_keys:
            return []
        keys = filter(None, map(given.get, kind.message_keys))
        return list(filter(None, map(self._graph.translator.take_warning, keys)))

    def _warning(self, kind: ComponentType, clamps: list[str | None], missing: list[str]) -> bytes | None:
        warnings = [*filter(None, clamps if kind.warns else ()), *missing]
        if kind.links:
            warnings += [each.message.removeprefix("warning: ") for each in self._graph.resolve_links()]
        return to_bytes("; ".join(warnings)) if warnings else None
