"""Each terrain's chunks, remade only where it has been edited."""

from collections.abc import Callable, Iterator
from typing import cast

import numpy as np

from venus._features.physics.components import TERRAIN
from venus._features.physics.voxels import SIDE, Cell, Voxels
from venus._scene.bulk import Rows
from venus._scene.columns import Component
from venus._scene.graph import Graph
from venus._world.drawing.data import Query, VoxelChunk
from venus._world.drawing.table import Fields, frozen
from venus._world.handles import GameObject


class _Terrain:
    def __init__(self, handle: GameObject, grid: Voxels, versions: Iterator[int]) -> None:
        self.grid = grid
        self.chunks: dict[Cell, VoxelChunk] = {}
        self._handle, self._versions = handle, versions
        self._matrix = b""
        self._fields = Fields({}, (), ())

    def update(self, values: Component, matrix: Rows) -> None:
        grid, chunks = self.grid, self.chunks
        edited = grid.chunks.keys() | chunks.keys() if grid.undrawn is None or not self._matrix else grid.undrawn
        grid.undrawn = set()
        due: dict[Cell, int] = {}
        places = {name: place for name, place in values.columns.places.items() if name != "boxes"}
        fields = Fields(places, values.cells[values.start : values.start + values.columns.stride], tuple(values.held))
        if matrix.tobytes() != self._matrix or fields != self._fields:
            self._matrix, self._fields = matrix.tobytes(), fields
            due = {cell: chunk.version for cell, chunk in chunks.items()}
        for cell in sorted(edited):
            if cell in grid.chunks:
                due[cell] = next(self._versions)
            else:
                chunks.pop(cell, None)
                due.pop(cell, None)
        if due:
            matrices = _chunk_matrices(matrix, values["voxel_size"], list(due))
            for (cell, version), each in zip(due.items(), matrices, strict=True):
                chunks[cell] = VoxelChunk(self._handle, cell, version, each, self._fields, grid.chunks[cell])


def _chunk_matrices(terrain: Rows, voxel_size: float, cells: list[Cell]) -> Rows:
    local = np.tile(np.diag([voxel_size, voxel_size, voxel_size, 1.0]), (len(cells), 1, 1))
    local[:, :3, 3] = np.array(cells) * (SIDE * voxel_size)
    with np.errstate(all="ignore"):
        matrices: Rows = terrain @ local
    return frozen(matrices)


class Chunks:
    def __init__(self, graph: Graph, next_version: Callable[[], int]) -> None:
        self._nodes = graph.nodes
        self._terrains: dict[GameObject, _Terrain] = {}
        self._versions = iter(next_version, 0)
        self._seen: Query | None = None
        self._chunks: list[VoxelChunk] = []

    def of(self, terrains: Query) -> list[VoxelChunk]:
        if terrains is not self._seen:
            old, self._terrains, self._chunks, self._seen = self._terrains, {}, [], terrains
            for each, matrix in zip(terrains.objects, terrains.matrices, strict=True):
                handle = cast(GameObject, each)
                values = self._nodes[handle._slot][TERRAIN]
                terrain = old.get(handle)
                if terrain is None or terrain.grid is not values["boxes"]:
                    terrain = _Terrain(handle, values["boxes"], self._versions)
                terrain.update(values, matrix)
                self._terrains[handle] = terrain
                self._chunks += terrain.chunks.values()
        return self._chunks.copy()
