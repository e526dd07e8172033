"""Brings the simulation in line with the scene graph, visiting only the objects that have changed."""

from collections.abc import Callable, Iterable

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray
from pyglm import glm

from venus._features.physics import bodies, crowds
from venus._features.physics.components import CAPSULES, FARTHEST, LARGEST, PHYSICAL, PHYSICAL_MARK, SMALLEST
from venus._features.physics.parts import Parts
from venus._features.physics.records import IDENTITY, Body, Entity, Pose
from venus._scene import bulk
from venus._scene.graph import Graph
from venus._scene.node import Node

_PHYSICAL = frozenset(PHYSICAL)
_LARGEST_SCALE = 1e12


class Mirror:
    def __init__(
        self, graph: Graph, world: rapier.PhysicsWorld, parts: Parts, warn: Callable[[Node, str], None]
    ) -> None:
        self.entities: dict[Node, Entity] = {}
        self.bodies: dict[int, Body] = {}
        """By the index of their handle."""
        self.characters: dict[Body, None] = {}
        self.driven: dict[Body, None] = {}
        """Kinematic bodies that have been given a velocity."""
        self.nested: dict[Body, None] = {}
        """Bodies that have another above them."""
        self.sweeps: dict[Body, Pose] = {}
        """Kinematic bodies that have a way to go in the next step, and where each set out from."""
        self.queries_are_stale = False
        self._graph, self._world, self._parts, self._warn = graph, world, parts, warn
        self.changed: dict[Node, None] = {}
        self.arrivals: dict[Body, None] = {}
        """Bodies that have been made or teleported since the last step."""
        self.unstamped: list[Node] = []
        """Objects that had moved unseen when the game was saved. A save holds no stamps."""
        self._seen = graph.store.advance()

    def mark(self, node: Node) -> None:
        self.changed[node] = None

    def body_of(self, node: Node) -> Body | None:
        entity = self.entities.get(node)
        return entity.body if entity else None

    def fetch_velocity(self, node: Node) -> None:
        if body := self.body_of(node):
            bodies.fetch_velocity(body)

    def push_velocity(self, node: Node) -> None:
        if body := self.body_of(node):
            bodies.push_velocity(body)
            self._note_velocity(body)

    def ignore_moves(self) -> None:
        """What has been stamped since the last `update` is the simulation's own doing."""
        self._seen = self._graph.store.advance()

    def moved(self) -> list[int]:
        """The slots of the 3D objects that have moved since the last `update`. Any may be physical by the next."""
        nodes = self._graph.nodes
        return [slot for slot in self._stamped().tolist() if slot in nodes and not nodes[slot].ui]

    def update(self) -> None:
        store = self._graph.store
        stamped = self._stamped()
        if len(stamped):
            self.unstamped = []
            self.ignore_moves()
            stamped = stamped[store.marks[PHYSICAL_MARK][stamped]]
        if not (len(stamped) or self.changed):
            return
        changed, self.changed = self._below(self.changed), {}
        # Parents first: an object's parts hang on a body above it.
        nodes = list(self._below(map(self._graph.nodes.__getitem__, stamped.tolist())) | changed)
        nodes.sort(key=lambda node: node.depth)
        for node, pose, scale in zip(nodes, *self._poses(nodes), strict=True):
            if node in changed:
                self._reconcile(node, pose, scale)
            elif entity := self.entities.get(node):
                self._move(entity, pose, scale, False)
        self._parts.weigh()
        self.queries_are_stale = True

    def thin_out(self) -> None:
        """Before a step. A body that is left out comes back when it is next teleported."""
        for index, body in enumerate(crowds.surplus(self.arrivals)):
            body.rigid.is_enabled = False
            if not index:
                self._warn(body.node, crowds.WARNING)
        self.arrivals.clear()

    def remove(self, node: Node) -> None:
        if entity := self.entities.pop(node, None):
            self._parts.clear(entity)
            self._remove_body(entity)
            if entity.anchor and entity.anchor.node is not node:
                self.mark(entity.anchor.node)  # Its mass is to be shared out again.

    def _stamped(self) -> NDArray[np.intp]:
        stamped = self._graph.store.stamped_since(self._seen)
        return np.union1d(stamped, [node.slot for node in self.unstamped]) if self.unstamped else stamped

    def _below(self, roots: Iterable[Node]) -> dict[Node, None]:
        """The objects at or below `roots` that have or had a physics component."""
        physical = self._graph.store.marks[PHYSICAL_MARK]
        found: dict[Node, None] = {}
        pending = [root for root in roots if not root.doomed][::-1]
        visited = set()
        while pending:
            node = pending.pop()
            if node in self.entities or _is_physical(node):
                found[node] = None
            if node.children and node not in visited:
                visited.add(node)
                pending += [
                    child for child in reversed(node.children) if physical.item(child.slot) and not child.doomed
                ]
        return found

    def _poses(self, nodes: list[Node]) -> tuple[list[Pose], list[tuple[float, ...]]]:
        position, rotation, scale = bulk.world_poses(
            self._graph.store, np.array([node.slot for node in nodes], np.intp)
        )
        within = np.abs(position) <= FARTHEST
        if not within.all():
            for index in np.flatnonzero(~within.all(axis=1)):
                self._warn(
                    nodes[index], f"it is over {FARTHEST:g} m from the origin, so physics keeps it at that distance"
                )
            position = np.nan_to_num(position).clip(-FARTHEST, FARTHEST)
        if not (np.abs(scale) <= _LARGEST_SCALE).all():
            scale = np.nan_to_num(scale).clip(-_LARGEST_SCALE, _LARGEST_SCALE)
        poses = [
            Pose(glm.dvec3(*place), glm.dquat(w, x, y, z))
            for place, (x, y, z, w) in zip(position.tolist(), rotation.tolist(), strict=True)
        ]
        return poses, list(map(tuple, scale.tolist()))

    def _reconcile(self, node: Node, pose: Pose, scale: tuple[float, ...]) -> None:
        if not self._graph.is_live(node) or not _is_physical(node):
            self.remove(node)
            return
        entity = self.entities.get(node) or self.entities.setdefault(node, Entity(node))
        kind, values = bodies.declared(node)
        if entity.body and (entity.body.values is not values or entity.body.kind != kind):
            self._remove_body(entity)
        if entity.body:
            bodies.configure(self._world, entity.body)
        elif values:
            entity.body = bodies.create(self._world, kind, values, pose)
            self.bodies[entity.body.handle.index] = entity.body
            self._arrive(entity.body)

        above = [body for each in node.lineage() if (body := self.body_of(each))]
        if body := entity.body:
            body.rank, reports = len(above) - 1, body.values.get("collision_events", False)
            if reports != body.reports:
                self._strip(body)
            body.reports, self._parts.unweighed[body] = reports, None
            _enrol(self.nested, body, body.rank > 0)
            _enrol(self.characters, body, kind in CAPSULES)
            self._note_velocity(body)
        if entity.anchor is not (anchor := above[0] if above else None):
            self._parts.clear(entity)
            entity.anchor = anchor
        self._move(entity, pose, scale, True)

    def _arrive(self, body: Body) -> None:
        if body.simulated or body.kind in CAPSULES:
            body.rigid.is_enabled, self.arrivals[body] = True, None

    def _note_velocity(self, body: Body) -> None:
        driven = body.kind == "kinematic" and any((*body.values["velocity"], *body.values["angular_velocity"]))
        _enrol(self.driven, body, driven)

    def _move(self, entity: Entity, pose: Pose, scale: tuple[float, ...], remake: bool) -> None:
        if scale != entity.scale:
            self._parts.clear(entity)
            entity.scale, remake = scale, True
        if body := entity.body:
            if body.kind != "kinematic":
                if bodies.teleport(body, pose):
                    self._arrive(body)
            elif pose != body.pose:
                self.sweeps.setdefault(body, body.pose)
            turned = body.kind in CAPSULES and pose.rotation != body.pose.rotation
            body.pose, entity.frame = pose, IDENTITY
            if turned:
                self._parts.place(entity)
        else:
            frame = self._frame(entity, pose)
            if not frame.is_near(entity.frame, 1e-9 if entity.anchor is None else 1e-6):
                entity.frame = frame
                self._parts.place(entity)
        if remake and self._parts.update(entity):
            self._warn(
                entity.node, f"it is scaled to a size outside {SMALLEST:g} to {LARGEST:g} m, so physics clamps it"
            )

    def _frame(self, entity: Entity, pose: Pose) -> Pose:
        anchor = entity.anchor
        if anchor is None:
            return pose
        # The simulation has moved most bodies since their `pose` was looked at.
        (seen_from,), _ = (
            self._poses([anchor.node]) if anchor.simulated or anchor.kind in CAPSULES else ([anchor.pose], ())
        )
        return pose.seen_from(seen_from)

    def _strip(self, body: Body) -> None:
        for node in {part.node: None for part in body.parts}:
            self._parts.clear(self.entities[node])

    def _remove_body(self, entity: Entity) -> None:
        if body := entity.body:
            self._strip(body)
            bodies.fetch_velocity(body)
            self._world.remove_body(body.handle)
            for group in (self.characters, self.driven, self.nested, self.sweeps, self._parts.unweighed):
                group.pop(body, None)
            self.arrivals.pop(body, None)
            del self.bodies[body.handle.index]
            entity.body = None


def _is_physical(node: Node) -> bool:
    return not _PHYSICAL.isdisjoint([each.kind for each in node.components])


def _enrol(group: dict[Body, None], body: Body, member: bool) -> None:
    if member:
        group[body] = None
    else:
        group.pop(body, None)
