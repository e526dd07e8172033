"""Mends the contacts that a body makes with the hidden edges of a surface that is pieced together.

Rapier looks at each pair of colliders alone, so to it the side of the next tile is a wall and its edge is a kerb.
"""

import ctypes
from collections.abc import Mapping

import rapier3d as rapier
from pyglm import glm

from venus._features.physics import shapes
from venus._features.physics.components import TERRAIN
from venus._features.physics.edges import Ends, flattened, is_shadowed
from venus._features.physics.parts import Parts
from venus._features.physics.pieces import Bounds, Face, Neighbours, is_clear
from venus._features.physics.rations import Rations
from venus._features.physics.rebounds import Rebounds
from venus._features.physics.records import Body, Entity, Pace, Part, Pose, Standing, vec, xyz
from venus._features.physics.slabs import Convex, Grid, Hull, Slab, Solid
from venus._features.physics.spans import on_body
from venus._features.physics.voxels import SIDE
from venus._scene.node import Node

_Context = rapier.ContactModificationContext
_Shape, _WHOLE_WAY = rapier.SharedShape, rapier.ShapeCastOptions(1, 0, True, False)
_BUSY = 1000
# A box that lies flat leans by less than this from a face.
_LEVEL = 1 - 2e-6
_NO_NEIGHBOURS = Neighbours([], {}, 0)
# The share of its half thickness by which a box may sink in without being stopped short.
_SKIM = 0.25
_SOLVE = rapier.SolverFlags.COMPUTE_IMPULSES


class Seams:
    def __init__(self, parts: Parts, entities: Mapping[Node, Entity], rations: Rations) -> None:
        self._parts, self._pieces, self._entities = parts.by_handle, parts.pieces, entities
        self.calls = 0
        """How many sets of contacts it has been shown."""
        self._rebounds, self._rations = Rebounds(), rations
        # These last for one step.
        self._slabs: dict[Part, Slab] = {}
        self._grids: dict[Part, Grid] = {}
        self._surveyed: set[Part] = set()
        self._sound: set[tuple[Part, Part, tuple[float, ...]]] = set()

    def step(self, world: rapier.PhysicsWorld) -> None:
        # Only for the step, since Python's collector cannot see a cycle that runs through Rapier.
        world.physics_hooks = self  # type: ignore[assignment]
        try:
            world.step()
        finally:
            world.physics_hooks = None
            self._slabs.clear()
            self._grids.clear()
            self._sound.clear()
            self._surveyed.clear()
        self._pieces.settle()
        if self._rebounds.landings:
            self._rebounds.limit()

    def modify_solver_contacts(self, context: _Context) -> None:
        """Rapier calls it for each set of contacts of a watched collider with an awake body."""
        self.calls += 1
        if self.calls == _BUSY:
            _keep_thread_state()
        if not context.num_solver_contacts():
            return
        first, second = self._parts[context.collider1], self._parts[context.collider2]
        if (first.standing or second.standing) and (_is_loose_ghost(first) or _is_loose_ghost(second)):
            return  # There may be a thousand, and one that has passed through a terrain's skin rests on its core.
        if self._pieces.stirred:
            self._pieces.catch_up()
        if not first.alone or (first.hollow and second.pace):
            self._check(context, first, second, True)
        if not second.alone or (second.hollow and first.pace):
            self._check(context, second, first, False)
        if first.faceted and second.faceted and context.restitution and context.num_solver_contacts():
            for piece, box in ((first, second), (second, first)):
                if piece.piece and box.body and box.body.simulated and _stands_still(piece.body):
                    self._rebounds.note(box.body, _normal(context, piece is first), context.restitution)

    def filter_contact_pair(self, context: rapier.PairFilterContext) -> rapier.SolverFlags | None:
        """Rapier calls it for a carried body, and for a skidding box: to find its contacts, and then to sweep it.

        None passes one over.
        """
        box, other = self._parts[context.collider1], self._parts[context.collider2]
        if box.standing is other.standing is Standing.GHOST:
            return None  # Rapier's sweep would not know, and so a chunk that is a ghost asks too.
        if box.body and other.body and (box.body.is_held_by(other.body) or other.body.is_held_by(box.body)):
            return None
        has_seams = other.mesh or (other.piece and (other.terrain or not other.alone))
        if not (box.pace is Pace.SKIDDING and box.body and has_seams):
            return _SOLVE
        if box.standing is Standing.GHOST:
            return _SOLVE
        rigid = box.body.rigid
        arrival = rigid.next_position
        if arrival.translation.to_tuple() == rigid.translation.to_tuple() or (other.body and other.body.simulated):
            return _SOLVE  # It has yet to be moved, so this is no sweep.
        start, pose = self._convex(box), Pose.of(arrival).of_child(on_body(box))
        if other.mesh:
            return None if _skims_mesh(box, start.half, pose, other) else _SOLVE
        end = start.at(pose)
        return None if self._solid(other).is_skimmed(start, end, min(start.half) * _SKIM) else _SOLVE

    def _check(self, context: _Context, piece: Part, other: Part, is_first: bool) -> None:
        """Most contacts need no mending, and this finds so quickly."""
        if not piece.piece:
            # A terrain's core is for what is buried. Whatever has only sunk in a little is held by the skin.
            if not other.terrain and not self._grid(piece).is_solid(vec(other.collider.translation)):
                context.clear_solver_contacts()
            return
        pieces = self._pieces
        mover = other.body if other.body and other.body.simulated else piece.body or other.body
        # A survey is charged once in a step whether or not it is needed, since a restore forgets them all.
        is_first_look = not piece.alone and piece not in self._surveyed
        if is_first_look and mover and not self._rations.take(mover, 1):
            return
        beside, covers, looked_at = (
            _NO_NEIGHBOURS if piece.alone else pieces.known.get(piece) or pieces.survey(piece, self._solid)
        )
        if is_first_look and mover:
            self._surveyed.add(piece)
            self._rations.take(mover, looked_at // 3)
        if piece.terrain:
            if not (beside or other.pace) or self._meets_face(context, piece, other, is_first):
                return
        elif not beside or _meets_bare_face(context, covers, other, is_first):
            return
        if not mover or self._rations.take(mover, 1 + len(beside) // 8):
            self._mend(context, piece, other, beside, is_first)

    def _mend(self, context: _Context, piece: Part, other: Part, beside: list[Part], is_first: bool) -> None:
        normal, ends = _normal(context, is_first), _ends(context, is_first)
        if not ends:
            return
        solid, groups = self._solid(piece), other.collider.collision_groups
        around = [self._solid(each) for each in beside if groups.test(each.collider.collision_groups)]
        if round_shape := other.collider.shape.as_ball() or other.collider.shape.as_capsule():
            for index in reversed(range(len(ends))):
                if is_shadowed(solid, around, *ends[index], normal, round_shape.radius):
                    context.remove_solver_contact(index)
        elif other.faceted and not other.terrain:
            flat = flattened(solid, around + [solid] * piece.terrain, self._convex(other), ends, normal)
            if flat:
                _rewrite(context, ends, *flat, is_first)

    def _meets_face(self, context: _Context, skin: Part, other: Part, is_first: bool) -> bool:
        """Many triangles give the same contact."""
        key = skin, other, context.normal.to_tuple()
        if key not in self._sound and (contacts := context.solver_contacts):
            point = vec(contacts[0].point if is_first else contacts[0].point2)
            if not self._grid(skin).is_on_face(point, _normal(context, is_first), vec(other.collider.translation)):
                return False
            self._sound.add(key)
        return True

    def _solid(self, part: Part) -> Solid:
        return self._grid(part) if part.terrain else self._slab(part)

    def _convex(self, part: Part) -> Convex:
        return self._slab(part) if part.piece else Hull.of(part)

    def _slab(self, part: Part) -> Slab:
        return self._slabs.get(part) or self._slabs.setdefault(part, Slab.of(part.collider))

    def _grid(self, part: Part) -> Grid:
        if (grid := self._grids.get(part)) is None:
            entity = self._entities[part.node]
            values = entity.built_from[TERRAIN.name]
            voxel = shapes.Sizer(entity.scale).voxel(values)
            x, y, z = map(round, part.offset / voxel / SIDE)
            grid = self._grids[part] = Grid(part.collider, (x, y, z), voxel, values["boxes"])
        return grid


def _keep_thread_state() -> None:
    """Rapier steps on a thread of its own, for which Python would make and free a state in every call: 12 µs of 13.

    The few kilobytes are never given back, so only a simulation that makes many calls does this.
    """
    ctypes.pythonapi.PyGILState_Ensure()


def _skims_mesh(box: Part, half: glm.dvec3, arrival: Pose, mesh: Part) -> bool:
    """Whether it gets there with only its skin meeting the mesh."""
    assert mesh.form
    x, y, z = half - min(half) * _SKIM
    inner = box.form.inner if box.form else _Shape.cuboid(x, y, z) if box.piece else _Shape.cylinder(y, x)
    frame = Pose.of(mesh.collider.position)
    start, end = Pose.of(box.collider.position).seen_from(frame), arrival.seen_from(frame)
    way = end.position - start.position
    return not any(
        mesh.form.tree.cast_shape(pose.isometry, xyz(each), inner, _WHOLE_WAY)
        for pose, each in ((start, way), (end, -way))
    )


def _meets_bare_face(context: _Context, covers: dict[Face, list[Bounds]], other: Part, is_first: bool) -> bool:
    face = x, y, z = (context.local_n1 if is_first else context.local_n2).to_tuple()
    if face not in covers:
        if not (other.faceted and max(abs(x), abs(y), abs(z)) > _LEVEL):
            return False
        face = round(x), round(y), round(z)
    if not (other.faceted and covers[face]):
        return True
    contacts = context.solver_contacts
    return not contacts or is_clear((contacts[0].point if is_first else contacts[0].point2).to_tuple(), covers[face])


def _is_loose_ghost(part: Part) -> bool:
    return part.standing is Standing.GHOST and part.body is not None and part.body.simulated


def _stands_still(body: Body | None) -> bool:
    return body is None or (not body.simulated and Pose.of(body.rigid.next_position) == Pose.of(body.rigid))


def _normal(context: _Context, is_first: bool) -> glm.dvec3:
    """Out of the piece."""
    return vec(context.normal) * (1 if is_first else -1)


def _ends(context: _Context, is_first: bool) -> Ends:
    ends = [(vec(each.point), vec(each.point2)) for each in context.solver_contacts]
    return ends if is_first else [(mine, theirs) for theirs, mine in ends]


def _rewrite(context: _Context, ends: Ends, normal: glm.dvec3, points: list[glm.dvec3 | None], is_first: bool) -> None:
    context.normal = xyz(normal if is_first else -normal)  # type: ignore[assignment]
    for index in reversed(range(len(ends))):
        if (point := points[index]) is None:
            context.remove_solver_contact(index)
            continue
        theirs = ends[index][1]
        gap = glm.dot(theirs - point, normal)
        pair = xyz(theirs - normal * gap), xyz(theirs)
        context.set_solver_contact(index, point=pair[not is_first], point2=pair[is_first], dist=gap)
