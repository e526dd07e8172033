"""What a host that draws a world reads of it. Nothing is followed until it is first asked for."""

from collections.abc import Iterable
from functools import cached_property
from itertools import count
from numbers import Real
from typing import Any, cast

from venus._base.wording import choose_from, quote
from venus._features.feature import Context, FeatureLookup
from venus._features.physics import Physics
from venus._features.physics.components import PHYSICAL_MARK, TERRAIN
from venus._features.physics.trail import NO_POSES
from venus._features.rendering import cameras
from venus._features.ui import UI
from venus._scene.ui_keys import LARGEST
from venus._world.drawing.camera import view_of
from venus._world.drawing.chunks import Chunks
from venus._world.drawing.data import CameraView, Query, UIItem, VoxelChunk
from venus._world.drawing.draw_list import DrawList
from venus._world.drawing.placers import BlendingPlacer, Placer, ScenePlacer, UIPlacer
from venus._world.drawing.table_updater import TableUpdater
from venus._world.handles import GameObject, HandleMaker


class Scenery:
    def __init__(self, context: Context, feature: FeatureLookup, handles: HandleMaker) -> None:
        self._types, self._clock, self._graph = context.options.types, context.clock, context.graph
        self._layout, self._trail, self._handles = feature(UI).layout, feature(Physics).system.trail, handles
        self._typesetter = feature(UI).typesetter
        self._updaters: dict[str, TableUpdater] = {}
        self._placers: dict[tuple[str, bool], Placer] = {}
        self._queries: dict[tuple[str, bool], Query] = {}
        self._versions = count(1)
        self._chunks = Chunks(self._graph, self._next_version)

    def follow(self, before: "Scenery") -> None:
        """In place of that one, so a host that keeps things by version must meet none of its numbers again."""
        self._versions = before._versions

    def _next_version(self) -> int:
        return next(self._versions)

    @property
    def screen_size(self) -> tuple[float, float]:
        return self._layout.window

    def resize(self, size: Iterable[float]) -> None:
        sides: list[Any] = list(size) if isinstance(size, Iterable) and not isinstance(size, bytes) else []
        if len(sides) != 2 or not all(isinstance(side, Real) and not isinstance(side, bool) for side in sides):
            raise TypeError(f"screen_size must be two numbers, a width and a height, got {size!r}")
        if not all(0 <= side <= LARGEST for side in sides):
            raise ValueError(f"each side of screen_size must be from 0 to {LARGEST:,.0f} pixels, got {size!r}")
        self._layout.window = sides[0], sides[1]

    def query(self, component: str, interpolate: bool) -> Query:
        if not isinstance(component, str):
            raise TypeError(f'query takes the type of a component, such as "mesh", got {component!r}')
        if component not in self._updaters:
            if component not in self._types:
                raise ValueError(f"no component {quote(component)} can be queried{choose_from(component, self._types)}")
            kind = self._types[component]
            self._updaters[component] = TableUpdater(kind, self._graph, self._handles, self._next_version)
        table, key = self._updaters[component].table(), (component, interpolate)
        if key not in self._placers:
            self._placers[key] = self._placer(table.kind.ui, interpolate)
        matrices, last = self._placers[key].matrices(table), self._queries.get(key)
        derived = self._graph.observers[table.kind].derived_columns(table.kind, table.members.slots)
        if last is None or last._table is not table or last.matrices is not matrices or last._derived is not derived:
            last = self._queries[key] = Query(table, matrices, derived)
        return last

    def camera(self) -> CameraView | None:
        node = cameras.primary(self._graph)
        if node is None:
            return None
        store = self._graph.store
        rides = any(store.marks[PHYSICAL_MARK].item(each.slot) for each in node.lineage())
        blended = self._trail.blend(self._clock.step_share) if rides else NO_POSES
        return view_of(store, node, cast(GameObject, self._handles.of(node)), self.screen_size, blended)

    def ui_draw_list(self, interpolate: bool) -> list[UIItem]:
        return self._draw_list.items(interpolate)

    def voxel_chunks(self) -> list[VoxelChunk]:
        return self._chunks.of(self.query(TERRAIN.name, False))

    @cached_property
    def _draw_list(self) -> DrawList:
        return DrawList(self._graph, self._layout, self._handles, self._typesetter)

    def _placer(self, ui: bool, interpolate: bool) -> Placer:
        store = self._graph.store
        if ui:
            return UIPlacer(store, self._layout)
        return BlendingPlacer(store, self._clock, self._trail) if interpolate else ScenePlacer(store)
