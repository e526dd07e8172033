"""Mends the contacts that a body makes with the hidden edges of a surface that is pieced together.

Rapier looks at each pair of colliders alone, so to it the side of the next tile is a wall and its edge is a kerb.
"""

from collections.abc import Mapping
from math import copysign

import rapier3d as rapier
from pyglm import glm

from venus._features.physics import shapes
from venus._features.physics.components import TERRAIN
from venus._features.physics.parts import Parts
from venus._features.physics.records import Entity, Part, vec, xyz
from venus._features.physics.slabs import FLUSH, PARALLEL, Grid, Slab, Solid
from venus._features.physics.voxels import SIDE
from venus._scene.node import Node

_Context = rapier.ContactModificationContext
# A point on the piece, and one on what touches it.
_Ends = list[tuple[glm.dvec3, glm.dvec3]]
# A normal's part along an axis counts from here.
_LEANS = 1e-4
# With less than this along a surface's normal, a contact has met that surface edge on.
_GLANCING = 0.3


class Seams:
    def __init__(self, parts: Parts, entities: Mapping[Node, Entity]) -> None:
        self._parts, self._pieces, self._entities = parts.by_handle, parts.pieces, entities
        self._solids: dict[Part, Solid] = {}
        """As they are in this step."""

    def step(self, world: rapier.PhysicsWorld) -> None:
        # Only for the step, since Python's collector cannot see a cycle that runs through Rapier.
        world.physics_hooks = self  # type: ignore[assignment]
        try:
            world.step()
        finally:
            world.physics_hooks = None
            self._solids.clear()
        self._pieces.settle()

    def modify_solver_contacts(self, context: _Context) -> None:
        """Rapier calls it for each set of contacts of a watched collider with an awake body."""
        if not context.num_solver_contacts():
            return
        first, second = self._parts[context.collider1], self._parts[context.collider2]
        if not first.alone:
            self._mend(context, first, second, True)
        if not second.alone:
            self._mend(context, second, first, False)

    def _mend(self, context: _Context, piece: Part, other: Part, is_first: bool) -> None:
        if not piece.piece:
            # A terrain's core is for what is buried. Whatever has only sunk in a little is held by the skin.
            if not other.terrain and not self._grid(piece).is_solid(vec(other.collider.translation)):
                context.clear_solver_contacts()
            return
        pieces = self._pieces
        if pieces.stirred:
            pieces.catch_up()
        beside, open_faces = pieces.known.get(piece) or pieces.survey(piece, self._solid)
        if not beside or (context.local_n1 if is_first else context.local_n2).to_tuple() in open_faces:
            return
        normal = vec(context.normal) * (1 if is_first else -1)
        ends = [(vec(each.point), vec(each.point2)) for each in context.solver_contacts]
        ends = ends if is_first else [(theirs, mine) for mine, theirs in ends]
        if not ends:
            return
        solid, groups = self._solid(piece), other.collider.collision_groups
        around = [self._solid(each) for each in beside if groups.test(each.collider.collision_groups)]
        if round_shape := other.collider.shape.as_ball() or other.collider.shape.as_capsule():
            for index in reversed(range(len(ends))):
                if _is_shadowed(solid, around, *ends[index], normal, round_shape.radius):
                    context.remove_solver_contact(index)
        elif flat := _flattened(solid, around, ends, normal):
            _rewrite(context, ends, *flat, is_first)

    def _solid(self, part: Part) -> Solid:
        if part.terrain:
            return self._grid(part)
        return self._solids.get(part) or self._solids.setdefault(part, Slab.of(part.collider))

    def _grid(self, part: Part) -> Grid:
        if not isinstance(grid := self._solids.get(part), Grid):
            entity = self._entities[part.node]
            values = entity.built_from[TERRAIN.name]
            voxel = shapes.Sizer(entity.scale).voxel(values)
            x, y, z = map(round, part.offset / voxel / SIDE)
            grid = self._solids[part] = Grid(part.collider, (x, y, z), voxel, values["boxes"])
        return grid


def _is_shadowed(
    solid: Solid, around: list[Solid], point: glm.dvec3, theirs: glm.dvec3, normal: glm.dvec3, radius: float
) -> bool:
    """Whether a round shape touches an edge that is also part of a nearer piece, whose own contact does the work."""
    if isinstance(solid, Slab) and max(glm.abs(normal * solid.axes)) > 1 - _LEANS**2:
        return False
    centre = theirs + normal * radius
    distance = min([slab.distance(centre) for slab in solid.slabs_at(point)], default=0)
    return any(slab.distance(centre) < distance for each in around for slab in each.slabs_at(point))


def _flattened(
    solid: Solid, around: list[Solid], ends: _Ends, normal: glm.dvec3
) -> tuple[glm.dvec3, list[glm.dvec3 | None]] | None:
    """For a shape with corners: the normal that the whole surface would give, and each point on it, if they differ.

    A point is None if it lies over another piece.
    """
    owners = [[solid] if isinstance(solid, Slab) else solid.slabs_at(point) for point, _ in ends]
    if not all(owners):
        return None
    slabs = [min(each, key=lambda slab: slab.distance(end[0])) for each, end in zip(owners, ends, strict=True)]
    axes = slabs[0].axes
    lean = normal * axes
    for face in sorted(
        (normal for normal, _ in slabs[0].faces()),
        key=lambda face: max([slab.reach(face, theirs) for slab, (_, theirs) in zip(slabs, ends, strict=True)]),
    ):
        if not -_GLANCING < glm.dot(face, normal) < PARALLEL:
            continue
        sides = [
            axes[axis] * copysign(1, lean[axis])
            for axis in range(3)
            if abs(lean[axis]) > _LEANS and abs(glm.dot(axes[axis], face)) < 0.5
        ]
        if hidden := [side for side in sides if _is_hidden(slabs, around, ends, face, side)]:
            rest = normal - sum([side * glm.dot(side, normal) for side in hidden], glm.dvec3())
            return glm.normalize(rest) if glm.dot(face, normal) > _GLANCING else face, [
                None
                if any(slab.reach(side, theirs) < -FLUSH for side in hidden)
                else point + face * slab.reach(face, point)
                for slab, (point, theirs) in zip(slabs, ends, strict=True)
            ]
    return None


def _is_hidden(slabs: list[Slab], around: list[Solid], ends: _Ends, face: glm.dvec3, side: glm.dvec3) -> bool:
    """Whether a face goes on in another piece wherever the contact touches one of its sides."""
    found = False
    for slab, (point, _) in zip(slabs, ends, strict=True):
        if slab.reach(side, point) <= FLUSH:
            past, level = point + side * (2 * FLUSH), point + face * slab.reach(face, point)
            if not any(other.has_face(face, level) for each in around for other in each.slabs_at(past)):
                return False
            found = True
    return found


def _rewrite(context: _Context, ends: _Ends, normal: glm.dvec3, points: list[glm.dvec3 | None], is_first: bool) -> None:
    context.normal = xyz(normal if is_first else -normal)  # type: ignore[assignment]
    for index in reversed(range(len(ends))):
        if (point := points[index]) is None:
            context.remove_solver_contact(index)
            continue
        theirs = ends[index][1]
        gap = glm.dot(theirs - point, normal)
        pair = xyz(theirs - normal * gap), xyz(theirs)
        context.set_solver_contact(index, point=pair[not is_first], point2=pair[is_first], dist=gap)
