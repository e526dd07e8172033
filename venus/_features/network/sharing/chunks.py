"""A value that is edited in place, as a terrain's voxels are, travels as the chunks that differ from its file's."""

import zlib
from collections.abc import Iterator, Mapping
from typing import Protocol

from venus._base.errors import Refusal
from venus._features.network.sharing.layouts import Layouts
from venus._features.network.sharing.messages import Cell, Chunk
from venus._features.network.sharing.shares import Share
from venus._scene.columns import Component
from venus._scene.graph import Graph

Chunks = Mapping[Cell, bytes]
# In bytes, unpacked.
_LARGEST = 4096


class Chunked(Protocol):
    @property
    def chunks(self) -> Chunks: ...
    def chunk_growth(self, cell: Cell, bits: bytes) -> int: ...
    def put_chunk(self, cell: Cell, bits: bytes) -> None: ...


def of_file(layouts: Layouts, share: Share, component: Component, field: str) -> Chunks:
    _, entry = layouts.of(share.source).shared.get(share.key, (0, None))
    given = next((values for kind, values in entry.components if kind is component.kind), {}) if entry else {}
    value: Chunked = given.get(field, component.kind.fields[field].default)
    return value.chunks


def differences(old: Chunks, new: Chunks) -> Iterator[tuple[Cell, bytes]]:
    """One that is gone has no bytes."""
    return ((cell, new.get(cell, b"")) for cell in sorted({cell for cell, _ in old.items() ^ new.items()}))


def pack(component: Component, field: str, cell: Cell, bits: bytes) -> Chunk:
    return Chunk(component.kind.name, field, cell, zlib.compress(bits, 1))


def unpack(chunk: Chunk) -> bytes:
    try:
        return zlib.decompressobj().decompress(chunk.packed, _LARGEST)
    except zlib.error as error:
        raise Refusal(f"a chunk is damaged: {error}") from None


def put(graph: Graph, component: Component, field: str, cell: Cell, bits: bytes) -> None:
    value: Chunked = component[field]
    if value.chunks.get(cell, b"") != bits:
        graph.budget.spend(value.chunk_growth(cell, bits), component.node.owner)
        value.put_chunk(cell, bits)
        graph.touch_field(component, field)
