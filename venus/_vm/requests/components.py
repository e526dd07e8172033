"""What trusted Lua may ask about components. One is known by its type's name and its row in that type's columns."""

from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.field_writer import FieldWriter
from venus._scene.graph import Graph
from venus._vm.quick import quick
from venus._vm.wire import Wire, pack_slots, to_bytes, to_text


class ComponentRequests:
    """Those that change something give a warning or None."""

    def __init__(self, graph: Graph, writer: FieldWriter, wire: Wire) -> None:
        self._graph, self._writer, self._wire = graph, writer, wire
        self._fields = graph.numbered_fields

    def component_rows(self, slot: int, name: bytes) -> bytes:
        return pack_slots([each.row for each in self._graph.nodes[slot].all_of(self._type(name))])

    def component_row(self, slot: int, name: bytes) -> int:
        """The first's, or 0."""
        found = self._graph.nodes[slot].component(self._type(name))
        return found.row if found else 0

    def attach_component(
        self, slot: int, name: bytes, fields: bytes, mod: bytes, file: bytes, line: int
    ) -> bytes | None:
        kind, given = self._type(name), self._wire.decode(fields)
        return _encoded(
            self._writer.attach(self._graph.nodes[slot], kind, given, to_text(mod), (to_text(file), line, 0))
        )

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

    def set_field(
        self, name: bytes, row: int, field: bytes, value: bytes, mod: bytes, file: bytes, line: int
    ) -> bytes | None:
        component = self._component(name, row)
        declared, place = component.kind.fields[field.decode()], (to_text(file), line, 0) if file else None
        return _encoded(
            self._writer.write(component, declared, self._wire.decode(value), "argument 1", to_text(mod), place)
        )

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


def _encoded(warning: str | None) -> bytes | None:
    return to_bytes(warning) if warning else None
