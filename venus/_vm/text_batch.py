"""Texts that scripts set one after another, as on a HUD, cross together. `lua/base/text_batch.lua` is the other side.

The first goes by a request, which opens the batch for its field. Lua adds the rest, and Python stores them as soon as
it has control again, for whatever reason. So nothing sees a text that is out of date.
"""

import ctypes
from collections.abc import Iterable

from venus._scene.graph import Graph
from venus._vm.quick import quick
from venus._vm.wire import to_text

_MOST_TEXTS, _MOST_BYTES = 1024, 32_768
# A byte may become a character of four, and wide characters need a longer header.
_MOST_GROWTH = 4 * _MOST_BYTES + 64 * _MOST_TEXTS
_CLOSED = -1


class _Shared(ctypes.Structure):
    _fields_ = (
        ("field", ctypes.c_int32),
        ("count", ctypes.c_int32),
        ("size", ctypes.c_int32),
        ("rows", ctypes.c_int32 * _MOST_TEXTS),
        ("bytes", ctypes.c_ubyte * _MOST_BYTES),  # Each text ends in a zero.
    )


class TextBatch:
    def __init__(self, graph: Graph) -> None:
        self.is_open = False
        self._graph, self._shared = graph, _Shared(_CLOSED)

    def lua_config(self) -> dict[str, int]:
        address = ctypes.addressof(self._shared)
        return {"address": address, "most_texts": _MOST_TEXTS, "most_bytes": _MOST_BYTES, "closed": _CLOSED}

    @quick
    def begin(self, field: float, row: float, text: bytes) -> None:
        """Stores one. A refusal has to come at the script's line, so the batch opens only if there can be none."""
        number = int(field)
        if self._store(number, ((int(row), to_text(text)),)) and self._graph.budget.has_room(_MOST_GROWTH):
            self.is_open, self._shared.field = True, number

    def close(self) -> None:
        shared = self._shared
        if count := shared.count:
            texts = to_text(ctypes.string_at(shared.bytes, shared.size - 1)).split("\0")
            self._store(shared.field, zip(shared.rows[:count], texts, strict=True))
            shared.count = shared.size = 0
        self.is_open, shared.field = False, _CLOSED

    def _store(self, field: int, texts: Iterable[tuple[int, str]]) -> bool:
        """As `Graph.set_field`, with no detour. Gives whether the field's feature need not hear of changes."""
        graph = self._graph
        columns, name = graph.numbered_fields[field]
        at, epoch, translated = columns.places[name][0], graph.store.epoch, graph.translated
        is_direct = columns.kind.direct and columns.kind not in graph.watchers
        for row, text in texts:
            component = columns.components[row]
            assert component is not None
            if component in translated:
                graph.set_field(component, name, text)
            elif text != (before := component.held[at]):
                if growth := text.__sizeof__() - before.__sizeof__():
                    graph.budget.spend(growth, component.node.owner)
                component.held[at] = text
                if is_direct:
                    columns.stamp(component, epoch)
                else:
                    graph.touch_field(component, name)
        return is_direct
