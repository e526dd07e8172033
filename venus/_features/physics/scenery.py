"""What navigation needs of physics: the colliders that never move by themselves, and a way to walk objects.

The colliders are read from their components and not from Rapier, so mapping changes nothing in the simulation.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from venus._base.clock import FIXED_RATE
from venus._base.limits import FARTHEST
from venus._features.physics import voxels
from venus._features.physics.commands import Commands
from venus._features.physics.components import (
    CHARACTER,
    COLLIDER,
    CONTROLLER,
    FASTEST,
    LARGEST,
    MODELLED,
    PHYSICAL_MARK,
    RIGID_BODY,
    TERRAIN,
)
from venus._features.physics.hits import SOLIDS, Xyz
from venus._features.physics.system import PhysicsSystem
from venus._scene import bulk, space
from venus._scene.bulk import Rows
from venus._scene.graph import Graph
from venus._scene.node import Node

if TYPE_CHECKING:
    from venus._features.physics.mirror import Mirror

_DT = 1 / FIXED_RATE


@dataclass(eq=False)
class Geometry:
    vertices: NDArray[Any]
    triangles: NDArray[Any]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Geometry) and self.vertices is other.vertices


class Static(NamedTuple):
    shape: str
    """A collider's, or "voxels"."""
    matrix: tuple[float, ...]
    """Three rows of four, to the world from a cube of side 2, a round shape, a model or a chunk."""
    data: Any
    """A round shape's radius and half the height of its straight part; a model's geometry; a chunk's bits."""
    owner: int = 0


class Scenery:
    boxes = staticmethod(voxels.merged)

    def __init__(self, graph: Graph, physics: PhysicsSystem, walks: Callable[[Node], bool]) -> None:
        self._graph, self._physics, self._walks = graph, physics, walks
        self._mirror: Mirror | None = None
        self._touched: set[Node] = set()
        self._colliders: dict[Node, Static] = {}
        self._terrains: dict[Node, tuple[tuple[float, ...], dict[voxels.Cell, bytes]]] = {}

    def note(self, nodes: Iterable[Node]) -> None:
        """They may have changed."""
        for node in nodes:
            if not node.doomed or node in self._colliders or node in self._terrains:
                self._touched.add(node)
            else:
                self._touched.discard(node)

    def changes(self) -> list[tuple[Hashable, Static | None]]:
        """Since the last call, in no order. None is for one that has gone."""
        if self._physics.simulation is None:
            return []
        if (mirror := self._physics.simulation.mirror) is not self._mirror:
            self._mirror, mirror.witness = mirror, self.note
            self.note([*self._colliders, *self._terrains])
            self.note([*self._graph.with_component(COLLIDER), *self._graph.with_component(TERRAIN)])
        self.note(mirror.pending())
        touched, self._touched = self._touched, set()
        return [change for node in touched for change in self._changes_of(node)]

    def walkers(self, nodes: list[Node]) -> Walkers:
        return Walkers(self._graph, self._physics, nodes)

    def is_body_in_box(self, node: Node, centre: Xyz, half: Xyz) -> bool:
        """Whether the object is a body that can move, and reaches into an upright box."""
        if self._is_static(node):
            return False
        return node in self._physics.overlap_box(glm.dvec3(*centre), half, glm.dquat(), SOLIDS, False)

    def _changes_of(self, node: Node) -> Iterator[tuple[Hashable, Static | None]]:
        pose = space.pose(self._graph.store, node.slot) if self._is_static(node) else None
        if pose and not (glm.length(pose[0]) <= FARTHEST and math.isfinite(glm.length(pose[2]))):
            pose = None
        static = self._collider(node, *pose) if pose else None
        static = static._replace(owner=node.owner) if static and node.owner else static
        if static != self._colliders.pop(node, None):
            yield node, static
        if static:
            self._colliders[node] = static

        (before, old), matrix, new = self._terrains.pop(node, ((), {})), tuple[float, ...](), {}
        if pose and (terrain := node.component(TERRAIN)) and terrain["mask"]:
            from venus._features.physics.shapes import Sizer

            matrix, new = _matrix(*pose[:2], Sizer(tuple(pose[2])).voxel(terrain)), dict(terrain["boxes"].chunks)
            self._terrains[node] = matrix, new
        changed = {cell for cell, _ in old.items() ^ new.items()} if matrix == before else old.keys() | new.keys()
        for cell in changed:
            chunk = Static("voxels", _of_chunk(matrix, cell), new[cell], node.owner) if cell in new else None
            yield (node, cell), chunk

    def _is_static(self, node: Node) -> bool:
        if not self._graph.is_live(node):
            return False
        for each in node.lineage():
            if self._walks(each):
                return False
            for component in each.components:
                if component.kind.group == RIGID_BODY.group:
                    return component.kind is RIGID_BODY and component["kind"] == "static"
        return True

    def _collider(self, node: Node, place: glm.dvec3, turn: glm.dquat, scale: glm.dvec3) -> Static | None:
        from venus._features.physics.shapes import Sizer

        values = node.component(COLLIDER)
        if not values or values["trigger"] or not values["mask"]:
            return None
        shape, sizer = values["shape"], Sizer(tuple(scale))
        place = glm.clamp(place + turn * (values["center"] * scale), -FARTHEST, FARTHEST)
        if shape == "box":
            halves = [sizer.length(side) / 2 for side in values["size"] * scale]
            return Static(shape, _matrix(place, turn, halves), None)
        if shape in MODELLED:
            arrays = self._physics.modelled.triangles(node)
            stretch = glm.clamp(scale, -LARGEST, LARGEST)
            return Static(shape, _matrix(place, turn, stretch), Geometry(*arrays)) if arrays else None
        if shape == "sphere":
            half, radius = 0.0, sizer.length(values["radius"] * max(map(abs, scale)))
        else:
            half, radius = sizer.capsule(values)
        if shape == "cylinder":
            half = sizer.length(values["height"] * scale.y) / 2
        return Static(shape, _matrix(place, turn, (1, 1, 1)), (radius, half))


class Walkers:
    """Some objects, each with either kind of character or none. It is good until a component comes or goes."""

    def __init__(self, graph: Graph, physics: PhysicsSystem, nodes: list[Node]) -> None:
        self._graph, self._physics, self._nodes = graph, physics, nodes
        self._slots = np.array([node.slot for node in nodes], np.intp)
        self._characters = []
        self.is_character, self.is_dynamic = np.zeros((2, len(nodes)), np.bool_)
        for kind in (CONTROLLER, CHARACTER):
            rows = np.array([each.row if (each := node.component(kind)) else 0 for node in nodes], np.intp)
            if len(which := rows.nonzero()[0]):
                self._characters.append((kind, which, rows[which]))
                self.is_character[which], self.is_dynamic[which] = True, kind is CHARACTER

    def measure(self, sizes: Rows) -> Rows:
        """Gives where their feet are. Puts each character's radius, height, step and slope in its row of `sizes`."""
        feet, _, scale = bulk.world_poses(self._graph.store, self._slots)
        feet, scale = np.fmax(np.fmin(feet, FARTHEST), -FARTHEST), np.fmin(np.abs(scale), FARTHEST)
        for kind, which, rows in self._characters:
            table, at = self._graph.columns(kind).table(), kind.offsets
            sizes[which, 0] = radius = table[rows, at["radius"]] * scale[which, ::2].max(axis=1)
            sizes[which, 1] = height = np.maximum(table[rows, at["height"]] * scale[which, 1], 2 * radius)
            if kind is CONTROLLER:
                sizes[which, 2] = table[rows, at["step_height"]]
            sizes[which, 3] = table[rows, at["max_slope"]]
            feet[which, 1] -= height / 2
        return feet

    def drive(self, velocity: Rows, falls: Rows, steered: NDArray[np.bool_]) -> None:
        """The characters, for the next step. `falls` has the speed at which each controller drops, and is updated."""
        for kind, which, rows in self._characters:
            table, at = self._graph.columns(kind).table(), kind.offsets["move"]
            if kind is CONTROLLER:
                fall = falls[which] * (table[rows, kind.offsets["is_grounded"]] == 0) + self._physics.gravity.y * _DT
                falls[which] = fall = fall.clip(-FASTEST, 0)
                table[rows, at : at + 3] += np.column_stack([velocity[which, 0], fall, velocity[which, 2]]) * _DT
            else:
                table[rows[steered[which]], at : at + 3] = velocity[which[steered[which]]] * (1, 0, 1)

    def lift(self, index: int, metres: float) -> None:
        """A dynamic character, if it is on the ground."""
        commands = Commands(self._nodes[index][CHARACTER])
        if commands.landed:
            commands.put(*commands.move, True, math.sqrt(2 * abs(self._physics.gravity.y) * metres))

    def halt(self) -> None:
        """A dynamic character would walk on."""
        for kind, _, rows in self._characters:
            if kind is CHARACTER:
                self._graph.columns(kind).table()[rows, kind.offsets["move"] : kind.offsets["will_jump"]] = 0

    def place(self, which: NDArray[np.intp], feet: Rows) -> None:
        """Some that are no characters. They are drawn between steps, as bodies are."""
        store, slots = self._graph.store, self._slots[which]
        for index in which[~store.marks[PHYSICAL_MARK][slots]].tolist():
            self._physics.reshaped(self._nodes[index])
        depths = np.array([self._nodes[index].depth for index in which]) if store.parent[slots].any() else 0 * slots
        for depth in np.unique(depths):  # One may ride on another.
            group = slots[depths == depth]
            turns = store.rotation[group]
            self._physics.trail.move(group, feet[depths == depth], bulk.world_poses(store, group)[1])
            store.rotation[group] = turns
        for slot in slots.tolist():
            store.list_move(slot)


def _matrix(place: glm.dvec3, turn: glm.dquat, sizes: Any) -> tuple[float, ...]:
    x, y, z = (axis * size for axis, size in zip(glm.mat3_cast(turn), sizes, strict=True))
    return x.x, y.x, z.x, place.x, x.y, y.y, z.y, place.y, x.z, y.z, z.z, place.z


def _of_chunk(matrix: tuple[float, ...], cell: voxels.Cell) -> tuple[float, ...]:
    moved = list(matrix)
    for at in (0, 4, 8):
        moved[at + 3] += sum(matrix[at + axis] * cell[axis] for axis in range(3)) * voxels.SIDE
    return tuple(moved)
