"""Making, finding and moving objects."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike
from pyglm import glm

from venus._features.physics import Physics
from venus._features.physics.hits import SOLIDS
from venus._scene import space
from venus._scene.node import Node
from venus._world.handles import GameObject, UIObject, parent_node
from venus._world.handles.batches import Batches
from venus._world.handles.transform import to_vector
from venus._world.instantiating import instantiate
from venus._world.members.base import Members, checked_number

if TYPE_CHECKING:
    from venus._world.records import RaycastHit


class ObjectMembers(Members):
    def create(self, name: str, parent: GameObject | None = None) -> GameObject:
        return GameObject(self._engine.home, self._create(name, parent, ui=False))

    def create_ui(self, name: str, parent: UIObject | None = None) -> UIObject:
        return UIObject(self._engine.home, self._create(name, parent, ui=True))

    @property
    def roots(self) -> list[GameObject | UIObject]:
        """The objects that have no parent, in order: the 3D tree's, then the UI's."""
        roots = self._engine.game.graph.roots()
        return [self._engine.handles.of(node) for node in roots if not node.doomed]

    def find(self, query: str) -> GameObject | UIObject | None:
        """An object by name or by "/path", active or not. 3D objects come before UI objects."""
        if not isinstance(query, str):
            raise TypeError(f"find takes a name or a path, got {query!r}")
        scene, ui = self._engine.game.graph.trees
        node = scene.find(query) or ui.find(query)
        return self._engine.handles.of(node) if node else None

    def find_all(self, tag: str | None = None) -> list[GameObject | UIObject]:
        """Those with a tag in the order that they got it, or else all, parents first. 3D objects come before UI."""
        if not isinstance(tag, str | None):
            raise TypeError(f"a tag must be a str, got {tag!r}")
        trees = self._engine.game.graph.trees
        nodes = (node for tree in trees for node in (tree.top.subtree() if tag is None else tree.tags[tag]))
        return [self._engine.handles.of(node) for node in nodes if node.slot and not node.doomed]

    def instantiate(
        self,
        prefab: str,
        position: Iterable[float] | None = None,
        rotation: Iterable[float] | None = None,
        parent: GameObject | UIObject | None = None,
        params: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> GameObject | UIObject:
        """As `Prefab.Instantiate`: the position and rotation are local to the parent, and params go by script."""
        self._engine.home.changes += 1
        self._require_open()
        return instantiate(self._engine, prefab, position, rotation, parent, params)

    def set_positions(self, objects: Iterable[GameObject], array: ArrayLike) -> None:
        """Place many objects in the world's space, from an N x 3 array. Stale handles are passed over."""
        self._require_open()
        self._batches.set("position", objects, array)

    def set_rotations(self, objects: Iterable[GameObject], array: ArrayLike) -> None:
        """As `set_positions`, from an N x 4 array of quaternions as x, y, z, w."""
        self._require_open()
        self._batches.set("rotation", objects, array)

    def raycast(
        self, origin: Iterable[float], direction: Iterable[float], max_distance: float | None = None
    ) -> RaycastHit | None:
        """The first collider along a ray, as `Physics.Raycast` finds it with no options."""
        self._require_open()
        start, way = to_vector(origin), to_vector(direction)
        reach = math.inf if max_distance is None else float(checked_number(max_distance, "max_distance"))
        if not reach >= 0:
            raise ValueError(f"max_distance must be 0 or more, got {max_distance!r}")
        if not (largest := max(map(abs, way))):
            return None
        way = glm.normalize(way / largest)
        self._engine.home.changes += 1  # Physics takes in what has moved, which a run without this call would not.
        if not (hit := self._feature(Physics).system.raycast(space.xyz(start), space.xyz(way), reach, SOLIDS)):
            return None
        from venus._world.records import RaycastHit

        slot, distance, *normal = hit
        found = GameObject(self._engine.home, self._engine.game.graph.nodes.get(slot))
        return RaycastHit(found, start + way * distance, glm.dvec3(*normal), distance)

    @cached_property
    def _batches(self) -> Batches:
        return Batches(self._engine.home)

    def _create(self, name: str, parent: GameObject | UIObject | None, ui: bool) -> Node:
        self._engine.home.changes += 1
        self._require_open()
        home = self._engine.home
        node = home.graph.create(name, parent_node(home, parent, ui))
        if home.edit:
            home.editor().created(node)
        return node
