"""Sets many fields in one call. `batch.lua` is the other side."""

import struct
from typing import Any

from venus._base.errors import Refusal
from venus._base.journal import Journal
from venus._scene.fields import FieldType, OrNothing
from venus._scene.graph import Graph
from venus._scene.sites import warn_of
from venus._scene.ui_keys import UI_KEYS

KEYS = tuple(UI_KEYS.values())
_WRITE = struct.Struct("=6d")


class TweenRequests:
    def __init__(self, graph: Graph, journal: Journal) -> None:
        self._graph, self._journal = graph, journal

    def write(self, batch: bytes) -> None:
        """Each is a field's number and a row, or else the negative of a key's, from 1, and a slot; then four cells."""
        graph = self._graph
        # Sorted, since their order depends on what has come and gone, which a save does not keep.
        for number, row, *cells in sorted(_WRITE.iter_unpack(batch)):
            if number < 0:
                key = KEYS[-int(number) - 1]
                graph.set_key(graph.nodes[int(row)], key.name, _value(key.type, cells))
                continue
            columns, name = graph.numbered_fields[int(number)]
            if component := columns.components[int(row)]:
                kind = columns.places[name][1]
                value = _value(kind, cells)
                try:
                    if columns.kind.fields[name].vetted:  # Between two sound values may lie one that is not.
                        kind.check(value, name)
                except Refusal as refusal:
                    warn_of(self._journal, component, f"a tween has skipped a value: {refusal}", "from tweens")
                else:
                    graph.set_field(component, name, value)


def _value(kind: FieldType, cells: list[float]) -> Any:
    kind = kind.kind if isinstance(kind, OrNothing) else kind
    return kind.clamp(kind.unpack(cells, 0))
