"""A world's answers to a host that draws it. Nothing is followed until it is first asked for."""

from collections.abc import Iterable
from functools import cached_property
from itertools import count
from numbers import Real
from typing import Any, cast

from venus._base.wording import choose_from, quote
from venus._features.physics.components import TERRAIN
from venus._features.physics.trail import NO_POSES
from venus._features.rendering import cameras
from venus._features.ui.components import LARGEST
from venus._vm.runtime import Options
from venus._world.drawing.camera import view_of
from venus._world.drawing.chunks import Chunks
from venus._world.drawing.data import CameraView, Query, UIItem, VoxelChunk
from venus._world.drawing.draw_list import DrawList
from venus._world.drawing.placers import BlendingPlacer, Placer, ScenePlacer, UIPlacer
from venus._world.drawing.table_updater import Roster
from venus._world.handles import GameObject, HandleMaker
from venus._world.systems import Systems


class Scenery:
    def __init__(self, options: Options, systems: Systems, handles: HandleMaker) -> None:
        self._types, self._systems, self._handles = options.types, systems, handles
        self._graph = systems.graph
        self._rosters: dict[str, Roster] = {}
        self._placers: dict[tuple[str, bool], Placer] = {}
        self._queries: dict[tuple[str, bool], Query] = {}
        self._versions = count(1)
        self._chunks = Chunks(systems.graph, self._next_version)

    def follow(self, before: "Scenery") -> None:
        """In place of that one, so a host that keeps things by version must meet none of its numbers again."""
        self._versions = before._versions

    def _next_version(self) -> int:
        return next(self._versions)

    @property
    def screen_size(self) -> tuple[float, float]:
        return self._systems.layout.screen

    def resize(self, size: Iterable[float]) -> None:
        sides: list[Any] = list(size) if isinstance(size, Iterable) and not isinstance(size, bytes) else []
        if len(sides) != 2 or not all(isinstance(side, Real) and not isinstance(side, bool) for side in sides):
            raise TypeError(f"screen_size must be two numbers, a width and a height, got {size!r}")
        if not all(0 <= side <= LARGEST for side in sides):
            raise ValueError(f"each side of screen_size must be from 0 to {LARGEST:,.0f} pixels, got {size!r}")
        self._systems.layout.screen = sides[0], sides[1]

    def query(self, component: str, interpolate: bool) -> Query:
        if not isinstance(component, str):
            raise TypeError(f'query takes the type of a component, such as "mesh", got {component!r}')
        if component not in self._rosters:
            if component not in self._types:
                raise ValueError(f"no component {quote(component)} can be queried{choose_from(component, self._types)}")
            self._rosters[component] = Roster(self._types[component], self._graph, self._handles, self._next_version)
        table, key = self._rosters[component].table(), (component, interpolate)
        if key not in self._placers:
            self._placers[key] = self._placer(table.kind.ui, interpolate)
        matrices, last = self._placers[key].matrices(table), self._queries.get(key)
        if last is None or last._table is not table or last.matrices is not matrices:
            last = self._queries[key] = Query(table, matrices)
        return last

    def camera(self) -> CameraView | None:
        node = cameras.primary(self._graph)
        if node is None:
            return None
        store, systems = self._graph.store, self._systems
        rides = any(store.physical.item(each.slot) for each in node.lineage())
        blended = systems.physics.trail.blend(systems.clock.step_share) if rides else NO_POSES
        return view_of(store, node, cast(GameObject, self._handles.of(node)), self.screen_size, blended)

    def ui_draw_list(self) -> list[UIItem]:
        return self._draw_list.items()

    def voxel_chunks(self) -> list[VoxelChunk]:
        return self._chunks.of(self.query(TERRAIN.name, False))

    @cached_property
    def _draw_list(self) -> DrawList:
        return DrawList(self._graph, self._systems.layout, self._handles)

    def _placer(self, ui: bool, interpolate: bool) -> Placer:
        systems, store = self._systems, self._graph.store
        if ui:
            return UIPlacer(self._graph, systems.layout)
        return BlendingPlacer(store, systems.clock, systems.physics.trail) if interpolate else ScenePlacer(store)
