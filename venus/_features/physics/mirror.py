"""Brings the simulation in line with the scene graph, visiting only the objects that have changed."""

from collections.abc import Callable, Iterable
from itertools import repeat
from operator import attrgetter

import numpy as np
import rapier3d as rapier
from pyglm import glm

from venus._base.limits import FARTHEST
from venus._features.physics import bodies
from venus._features.physics.commands import Commands
from venus._features.physics.components import (
    CAPSULES,
    LARGEST,
    PHYSICAL,
    PHYSICAL_MARK,
    RIGID_BODY,
    SMALLEST,
)
from venus._features.physics.displaced import Displaced
from venus._features.physics.extents import Extents
from venus._features.physics.mounts import Mounts
from venus._features.physics.parts import Parts, is_upright
from venus._features.physics.pieces import Pieces
from venus._features.physics.records import IDENTITY, Body, Entity, Pose, vec, xyz
from venus._scene import bulk, space
from venus._scene.columns import Component
from venus._scene.graph import Graph
from venus._scene.node import Node

_PHYSICAL = frozenset(PHYSICAL)
_KIND, _CHILDREN, _PARENT_SLOT = attrgetter("kind"), attrgetter("children"), attrgetter("parent.slot")
_SLOT = attrgetter("slot")
_LARGEST_SCALE = 1e12
# In metres. Less is a walk by `Translate`, in which what is carried still pushes.
_LEAST_JUMP = 1.0
# Up to so many objects, numpy takes longer than Python.
_FEW = 6
_VELOCITY = RIGID_BODY.offsets["velocity"]


class Mirror:
    def __init__(
        self,
        graph: Graph,
        world: rapier.PhysicsWorld,
        parts: Parts,
        extents: Extents,
        mounts: Mounts,
        warn: Callable[[Node, str], None],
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
        self.unshown: dict[Body, None] = {}
        """Those of them that have gone further since Rapier's tree was last shown them."""
        self.unstepped: dict[Body, None] = {}
        """Kinematic bodies that a query has had made ahead of their first step. They have nowhere to sweep from."""
        self._jumps: dict[Node, glm.dvec3] = {}
        """In one `update`: how far each character or dynamic body has been teleported."""
        self.dynamic: dict[Component, rapier.RigidBody] = {}
        self.extents = extents
        self.queries_are_stale = False
        self.displaced = Displaced(parts.by_handle)
        self._graph, self._world, self._parts, self._warn = graph, world, parts, warn
        self.changed: dict[Node, None] = {}
        self.witness: Callable[[Iterable[Node]], None] | None = None
        """It is told of the objects that are brought in line."""
        self.ground_handle: rapier.RigidBodyHandle | None = None
        self._followed, self._pinned, self._disturbed = mounts.followed, mounts.pinned, mounts.disturbed

    def ground(self) -> rapier.RigidBodyHandle:
        self.ground_handle = self.ground_handle or self._world.add_body(rapier.RigidBody.fixed())
        return self.ground_handle

    def mark(self, node: Node) -> None:
        self.changed[node] = None

    def free_puppets(self) -> None:
        """After a restore: the machine that saved it may not have been the one to simulate them."""
        for body in self.bodies.values():
            if body.kind == "kinematic" != bodies.declared(body.node)[0]:
                self.mark(body.node)

    def body_of(self, node: Node) -> Body | None:
        entity = self.entities.get(node)
        return entity.body if entity else None

    def fetch(self, component: Component, field: str) -> None:
        """One of a dynamic body's two velocities."""
        rigid = self.dynamic.get(component)
        if rigid is not None and field == "velocity":
            cells, at = component.cells, component.start + _VELOCITY
            cells[at], cells[at + 1], cells[at + 2] = rigid.linvel.to_tuple()
        elif rigid is not None:
            component.put(field, vec(rigid.angvel) / bodies.RADIANS)

    def push(self, component: Component, field: str) -> None:
        if (body := self.body_of(component.node)) and body.values is component:
            bodies.push(body, field)
            if self._parts.any_faces:
                self._parts.stir(body.parts)
            if self._parts.pieces.any_seams and body in self._parts.paces.boxes:
                self._parts.paces.check(body)
            self._note_velocity(body)

    def adopt(self, body: Body) -> None:
        self.bodies[body.handle.index] = body
        if body.kind == "dynamic":
            self.dynamic[body.values] = body.rigid

    def moved(self) -> list[int]:
        """The slots of the objects that have moved since the last `update`."""
        return list(filter(self._graph.store.marks[PHYSICAL_MARK].item, self._graph.store.listed_moves()))

    def pending(self) -> Iterable[Node]:
        """What the next `update` will visit."""
        return self._below([*map(self._graph.nodes.__getitem__, self.moved()), *self.changed])

    def update(self) -> None:
        store = self._graph.store
        if not (store.moves.value or self.changed):
            return
        moved = filter(store.marks[PHYSICAL_MARK].item, store.take_moves())
        found = self._below(map(self._graph.nodes.__getitem__, moved))
        changed, self.changed = self._below(self.changed) if self.changed else {}, {}
        nodes = list(found | changed)
        if not nodes:
            return
        if self.witness:
            self.witness(nodes)
        if len(nodes) > 1 and any(map(_PARENT_SLOT, nodes)):
            nodes.sort(key=lambda node: node.depth)  # An object's parts hang on a body above it.
        if self._followed:
            self._disturbed.update(dict.fromkeys(filter(self._followed.__contains__, nodes)))
        entities = self.entities
        self._parts.stir(part for entity in filter(None, map(entities.get, found)) for part in entity.parts.values())
        for node, pose, scale in zip(nodes, *self._poses(nodes), strict=True):
            if node in changed:
                self._reconcile(node, pose, scale)
            elif (entity := entities.get(node)) is None:
                continue
            elif entity.anchor is None and scale == entity.scale:
                _shift(entity, pose, self._parts.pieces)
            else:
                self._move(entity, pose, scale, False)
        self._parts.chunk_shapes.clear()
        self._jumps.clear()
        if self._parts.unweighed:
            self._parts.weigh()
        self.queries_are_stale = True
        for node in nodes if self.displaced.expect(len(nodes)) else ():
            if entity := entities.get(node):
                self.displaced.add(entity.body.parts if entity.body else entity.parts.values())

    def remove(self, node: Node) -> None:
        if node in self._followed:
            self._disturbed[node] = None
        if self.witness:
            self.witness((node,))
        if entity := self.entities.pop(node, None):
            self._parts.clear(entity)
            self.extents[node.slot] = 0
            if entity.body:
                self._remove_body(entity)
            if entity.anchor and entity.anchor.node is not node:
                self.mark(entity.anchor.node)  # Its mass is to be shared out again.

    def _below(self, roots: Iterable[Node]) -> dict[Node, None]:
        """The objects at or below `roots` that have or had a physics component."""
        pending = [root for root in roots if not root.doomed]
        if not any(map(_CHILDREN, pending)):  # One that has none is passed over later.
            return dict.fromkeys(pending)
        physical = self._graph.store.marks[PHYSICAL_MARK]
        found: dict[Node, None] = {}
        pending.reverse()
        visited = set()
        while pending:
            node = pending.pop()
            if node in self.entities or _is_physical(node) or node in self._pinned:
                found[node] = None
            if node.children and node not in visited:
                visited.add(node)
                pending += [
                    child for child in reversed(node.children) if physical.item(child.slot) and not child.doomed
                ]
        return found

    def _poses(self, nodes: list[Node]) -> tuple[Iterable[Pose], Iterable[tuple[float, ...]]]:
        store = self._graph.store
        if len(nodes) <= _FEW:
            poses = [space.pose(store, node.slot) for node in nodes]
            if all(glm.length(place) <= FARTHEST and glm.length(size) <= _LARGEST_SCALE for place, _, size in poses):
                return [Pose(place, turn) for place, turn, _ in poses], [xyz(size) for _, _, size in poses]
        slots = np.fromiter([node.slot for node in nodes], np.intp, len(nodes))
        position, rotation, scale = bulk.world_poses(store, slots)
        within = np.abs(position) <= FARTHEST
        if not within.all():
            for index in np.flatnonzero(~within.all(axis=1)):
                self._warn(
                    nodes[index], f"it is over {FARTHEST:g} m from the origin, so physics keeps it at that distance"
                )
            position = np.nan_to_num(position).clip(-FARTHEST, FARTHEST)
        if not (np.abs(scale) <= _LARGEST_SCALE).all():
            scale = np.nan_to_num(scale).clip(-_LARGEST_SCALE, _LARGEST_SCALE)
        x, y, z, w = rotation.T.tolist()
        places = glm.array.from_bytes(position.tobytes(), glm.dvec3).to_list()
        pairs = zip(places, map(glm.dquat, w, x, y, z), strict=True)
        return map(tuple.__new__, repeat(Pose), pairs), bulk.tuples(scale)

    def _reconcile(self, node: Node, pose: Pose, scale: tuple[float, ...]) -> None:
        if not self._graph.is_live(node) or not (_is_physical(node) or node in self._pinned):
            self.remove(node)
            return
        entity = self.entities.get(node) or self.entities.setdefault(node, Entity(node))
        kind, values = bodies.declared(node)
        if values and kind != "static" and node in self._graph.remote:
            kind, values = "kinematic", bodies.puppet(values, entity.body)
        if (
            not values
            and node in self._pinned
            and not any(self.body_of(each) for each in node.lineage() if each is not node)
        ):
            kind, values = "static", bodies.stand_in(node, entity.body)
        # A new collider on its own, as a shot is.
        if not (values or entity.scale or node.children or _PARENT_SLOT(node)):
            entity.scale, entity.frame = scale, pose
            self._update_parts(entity)
            self.extents[node.slot] = entity.extent
            return
        if entity.body and (entity.body.values is not values or entity.body.kind != kind):
            self._remove_body(entity)
        if entity.body:
            bodies.configure(self._world, entity.body)
        elif values:
            entity.body = bodies.create(self._world, kind, values, pose)
            self.adopt(entity.body)
            _enrol(self.unstepped, entity.body, kind == "kinematic")

        lineage = node.lineage() if node.parent and node.parent.slot else (node,) if entity.body else ()
        above = [body for each in lineage if (body := self.body_of(each))]
        if body := entity.body:
            was_carried = body.is_carried
            body.rank, reports = len(above) - 1, body.values.get("collision_events", False)
            for part in body.parts if was_carried != body.is_carried else ():
                part.set_hooks()
            if reports != body.reports:
                self._strip(body)
            body.reports, self._parts.unweighed[body] = reports, None
            _enrol(self.nested, body, body.rank > 0)
            _enrol(self.characters, body, kind in CAPSULES)
            self._note_velocity(body)
        if entity.anchor is not (anchor := above[0] if above else None):
            self._parts.clear(entity)
            entity.anchor = anchor
        frame = entity.frame
        self._move(entity, pose, scale, True)
        if entity.anchor or entity.frame != frame:
            self._parts.stir(entity.parts.values())
        is_compound = any(map(self._graph.store.marks[PHYSICAL_MARK].item, map(_SLOT, node.children or ())))
        self.extents[node.slot] = 0 if is_compound else entity.extent

    def _note_velocity(self, body: Body) -> None:
        driven = body.kind == "kinematic" and any((*body.values["velocity"], *body.values["angular_velocity"]))
        _enrol(self.driven, body, driven)

    def _move(self, entity: Entity, pose: Pose, scale: tuple[float, ...], remake: bool) -> None:
        if scale != entity.scale:
            if entity.built_from:
                self._parts.clear(entity)
            entity.scale, remake = scale, True
        if body := entity.body:
            if body.kind != "kinematic":
                jump = pose.position - vec(body.rigid.translation) if self.nested and body.kind != "static" else None
                if jump is not None and glm.length(jump) > _LEAST_JUMP:
                    self._jumps[body.node] = jump
                bodies.teleport(body, pose)
                if body.kind == "static" and pose != body.pose:
                    self._parts.watch(body.parts)
            elif pose != body.pose:
                self._sweep(body, pose)
            before, body.pose, entity.frame = body.pose.rotation, pose, IDENTITY
            if (
                body.kind in CAPSULES
                and before != pose.rotation
                and not (is_upright(before) and is_upright(pose.rotation))
            ):
                self._parts.place(entity)
        elif entity.anchor is None:
            if pose != entity.frame:  # A terrain has thousands of parts.
                _shift(entity, pose, self._parts.pieces)
        elif not (frame := self._frame(entity.anchor, pose)).is_near(entity.frame, 1e-6):
            entity.frame = frame
            self._parts.place(entity)
        if remake:
            self._update_parts(entity)

    def _sweep(self, body: Body, to: Pose) -> None:
        if body in self.unstepped:
            bodies.put(body.rigid, to)
            return
        self.unshown[body], start = None, self.sweeps.setdefault(body, body.pose)
        # What is carried goes along with a teleport, and sweeps only the rest of its way.
        if jumps := self._jumps and [self._jumps[each] for each in body.node.lineage() if each in self._jumps]:
            self.sweeps[body] = Pose(start.position + jumps[0], start.rotation)
            bodies.put(body.rigid, self.sweeps[body])

    def _update_parts(self, entity: Entity) -> None:
        if self._parts.update(entity):
            message = f"it is scaled to a size outside {SMALLEST:g} to {LARGEST:g} m, so physics clamps it"
            self._warn(entity.node, message)

    def _frame(self, anchor: Body, pose: Pose) -> Pose:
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
            for field in RIGID_BODY.fetched:
                self.fetch(body.values, field)
            self.dynamic.pop(body.values, None)
            if body.kind in CAPSULES:
                Commands(body.values).show_grounded(False)
            self._world.remove_body(body.handle)
            groups = self.characters, self.driven, self.nested, self.sweeps, self.unshown, self.unstepped
            for group in (*groups, self._parts.unweighed):
                group.pop(body, None)
            self._parts.paces.forget(body)
            del self.bodies[body.handle.index]
            entity.body = None


def _shift(entity: Entity, pose: Pose, pieces: Pieces) -> None:
    """One that has no body."""
    place, turn = pose.position, pose.rotation
    turned, entity.frame = turn != entity.frame.rotation, pose
    for part in entity.parts.values():  # Rapier ignores a value that it has already.
        at = place + turn * part.offset
        part.collider.translation = at.x, at.y, at.z  # type: ignore[assignment]
        if turned:
            part.collider.rotation = space.xyzw(turn)  # type: ignore[assignment]
        if part.piece:
            pieces.put(part)


def _is_physical(node: Node) -> bool:
    return not _PHYSICAL.isdisjoint(map(_KIND, node.components))


def _enrol(group: dict[Body, None], body: Body, member: bool) -> None:
    if member:
        group[body] = None
    else:
        group.pop(body, None)
