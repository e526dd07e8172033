"""The colliders that are not where Rapier's tree has them. Refreshing that costs as much as the whole level."""

from collections.abc import Collection
from typing import Any

import rapier3d as rapier

from venus._features.physics.records import Part

_FEWEST = 24


class Displaced:
    """While they are few, queries test copies of them in a world of their own."""

    def __init__(self, every: Collection[object]) -> None:
        self.are_many = False
        """Whether only a refresh will do."""
        self.parts: dict[Part, rapier.ColliderHandle | None] = {}
        self.originals: dict[rapier.ColliderHandle, Part] = {}
        """By the handle of the copy."""
        self._every = every
        self._due: dict[Part, None] = {}
        self._world = rapier.PhysicsWorld()
        self._colliders, self._tree = self._world.colliders, self._world.query_pipeline

    def expect(self, count: int) -> bool:
        """Gives whether that many more can be added. The limit evens out the costs of the two ways."""
        if (total := len(self.parts) + count) > _FEWEST and total * total > 2 * len(self._every):
            self.are_many = True
        return not self.are_many

    def add(self, parts: Collection[Part], at_any_cost: bool = False) -> None:
        for part in parts if at_any_cost or self.expect(len(parts)) else ():
            self._due[part] = None
            if part not in self.parts:
                self.parts[part] = None

    def discard(self, part: Part) -> None:
        self._due.pop(part, None)
        if copy := self.parts.pop(part, None):
            self._world.remove_collider(copy)
            del self.originals[copy]

    def clear(self) -> None:
        if self.parts:
            self._world.clear()
            self.parts.clear()
            self.originals.clear()
            self._due.clear()
        self.are_many = False

    def pipeline(self) -> rapier.QueryPipeline:
        if self._due:
            world = self._world
            for part in self._due:
                collider, body = part.collider, part.body
                if (handle := self.parts[part]) is None:
                    handle = self.parts[part] = world.add_collider(rapier.Collider.new(collider.shape))
                    self.originals[handle] = part
                if body:
                    frame = body.pose.isometry if body.kind == "kinematic" else body.rigid.position
                pose = frame * collider.position_wrt_parent if body else collider.position
                copy: Any = self._colliders[handle]
                copy.translation, copy.rotation = pose.translation.to_tuple(), pose.rotation.quaternion
            self._due.clear()
            world.update_query_pipeline()
        return self._tree
