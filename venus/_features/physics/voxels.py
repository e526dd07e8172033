"""A sparse grid of solid voxels."""

from collections.abc import Iterator
from itertools import product
from typing import Self

import numpy as np
from numpy.typing import NDArray

from venus._base.errors import Refusal
from venus._scene.budget import Measured

Cell = tuple[int, int, int]

SIDE = 16
_REACH = 1_000_000
# What a chunk is charged to the host's memory: its bits, and a typical shape in the simulation.
_CHUNK_BYTES = 8192
EMPTY = bytes(2 * SIDE * SIDE)


class Voxels(Measured):
    """A chunk is a 16-bit row along X for each Y and Z. Chunks are immutable, so copies share them."""

    def __init__(self) -> None:
        self.chunks: dict[Cell, bytes] = {}
        self.edited: dict[Cell, None] = {}
        """The chunks whose voxels or exposed faces have changed since the simulation last looked."""
        self.undrawn: set[Cell] | None = None
        """The same since a host last looked. None stands for all of them."""

    def bytes_held(self) -> int:
        return len(self.chunks) * _CHUNK_BYTES

    def copy(self) -> Self:
        copy = type(self)()
        copy.chunks = dict(self.chunks)
        return copy

    def rows(self) -> list[tuple[int, int, int, bytes]]:
        return [(*cell, bits) for cell, bits in self.chunks.items()]

    @classmethod
    def from_rows(cls, rows: object) -> Self:
        voxels = cls()
        for row in rows if isinstance(rows, list) else [None]:
            match row:
                case [int(x), int(y), int(z), bytes(bits)] if len(bits) == len(EMPTY) and bits != EMPTY:
                    voxels.chunks[within_reach((x, y, z), "a chunk")] = bits
                case _:
                    raise Refusal("a terrain's chunks are damaged")
        return voxels

    def __getitem__(self, at: Cell) -> bool:
        chunk, row, bit = _address(at)
        return bool(memoryview(self.chunks.get(chunk, EMPTY)).cast("H")[row] & bit)

    def __setitem__(self, at: Cell, solid: bool) -> None:
        chunk, bits = self._after(at, solid)
        self._put(chunk, bits, [_address(near)[0] for near in _neighbours(at)])

    def put_chunk(self, cell: Cell, bits: bytes) -> None:
        """For a copy of a server's terrain. No bytes take the chunk away."""
        if len(bits) not in (0, len(EMPTY)):
            raise Refusal("a terrain's chunks are damaged")
        self._put(within_reach(cell, "a chunk"), bits or EMPTY, [cell, *_neighbours(cell)])

    def chunk_growth(self, cell: Cell, bits: bytes) -> int:
        return ((bits not in (b"", EMPTY)) - (cell in self.chunks)) * _CHUNK_BYTES

    def _put(self, chunk: Cell, bits: bytes, affected: list[Cell]) -> None:
        for beside in affected:
            self.edited[beside] = None
            if self.undrawn is not None:
                self.undrawn.add(beside)
        if self.undrawn and len(self.undrawn) > 8 * len(self.chunks) + 64:  # The host may never look again.
            self.undrawn = None
        if bits == EMPTY:
            self.chunks.pop(chunk, None)
        else:
            self.chunks[chunk] = bits

    def growth(self, at: Cell, solid: bool) -> int:
        """How many bytes setting a voxel would add."""
        return self.chunk_growth(*self._after(at, solid))

    def fill(self, low: Cell, high: Cell) -> None:
        xs, ys, zs = chunk_ranges(low, high)
        for chunk in product(xs, ys, zs):
            (x0, x1), (y0, y1), (z0, z1) = (
                (max(low[axis] - chunk[axis] * SIDE, 0), min(high[axis] + 1 - chunk[axis] * SIDE, SIDE))
                for axis in range(3)
            )
            rows = np.frombuffer(self.chunks.get(chunk, EMPTY), np.uint16).reshape(SIDE, SIDE).copy()
            rows[y0:y1, z0:z1] |= (1 << x1) - (1 << x0)
            self.chunks[chunk] = rows.tobytes()

    def _after(self, at: Cell, solid: bool) -> tuple[Cell, bytes]:
        chunk, row, bit = _address(at)
        rows = memoryview(bytearray(self.chunks.get(chunk, EMPTY))).cast("H")
        rows[row] = rows[row] | bit if solid else rows[row] & ~bit
        return chunk, rows.tobytes()


def _address(at: Cell) -> tuple[Cell, int, int]:
    x, y, z = at
    return (x // SIDE, y // SIDE, z // SIDE), y % SIDE * SIDE + z % SIDE, 1 << x % SIDE


def _neighbours(at: Cell) -> tuple[Cell, ...]:
    x, y, z = at
    return (x - 1, y, z), (x + 1, y, z), (x, y - 1, z), (x, y + 1, z), (x, y, z - 1), (x, y, z + 1)


def chunk_ranges(low: Cell, high: Cell) -> list[range]:
    return [range(low[axis] // SIDE, high[axis] // SIDE + 1) for axis in range(3)]


def unpack(bits: bytes) -> NDArray[np.bool_]:
    """Indexed by X, Y and Z."""
    rows = np.frombuffer(bits, np.uint16).reshape(SIDE, SIDE)
    return (rows >> np.arange(SIDE, dtype=np.uint16)[:, None, None] & 1).astype(np.bool_)


def merged(chunk: bytes) -> Iterator[tuple[Cell, Cell]]:
    """Few boxes that cover a chunk's voxels, each as its low corner and its size. The tops come out widest."""
    rows = memoryview(chunk).cast("H").tolist()
    for y, z in product(reversed(range(SIDE)), range(SIDE)):
        at = y * SIDE + z
        while rows[at]:
            lowest = rows[at] & -rows[at]
            run = rows[at] & ~(rows[at] + lowest)
            depth = height = 1
            while z + depth < SIDE and rows[at + depth] & run == run:
                depth += 1
            while height <= y and all(row & run == run for row in rows[at - height * SIDE :][:depth]):
                height += 1
            for down, along in product(range(height), range(depth)):
                rows[at - down * SIDE + along] &= ~run
            yield (lowest.bit_length() - 1, y + 1 - height, z), (run.bit_count(), height, depth)


def within_reach(at: Cell, subject: str) -> Cell:
    if max(map(abs, at)) > _REACH:
        raise Refusal(f"{subject} is past the limit of {_REACH:,} voxels from the origin")
    return at
