"""Tells a contact with a hidden edge of one piece from a contact with a real edge of the whole surface."""

from functools import partial

from pyglm import glm

from venus._features.physics.slabs import FLUSH, Convex, Grid, Slab, Solid

# A point on the piece, and one on what touches it.
Ends = list[tuple[glm.dvec3, glm.dvec3]]
# A normal's part along an axis counts from here.
_LEANS = 1e-4
# With less than this along a surface's normal, a contact has met that surface edge on.
_GLANCING = 0.3


def is_shadowed(
    solid: Solid, around: list[Solid], point: glm.dvec3, theirs: glm.dvec3, normal: glm.dvec3, radius: float
) -> bool:
    """Whether a round shape touches an edge that is also part of a nearer piece, whose own contact does the work."""
    if isinstance(solid, Slab) and max(glm.abs(normal * solid.axes)) > 1 - _LEANS**2:
        return False
    centre = theirs + normal * radius
    distance = min([slab.distance(centre) for slab in solid.slabs_at(point)], default=0)
    return any(slab.distance(centre) < distance for each in around for slab in each.slabs_at(point))


def flattened(
    solid: Solid, around: list[Solid], box: Convex, ends: Ends, normal: glm.dvec3
) -> tuple[glm.dvec3, list[glm.dvec3 | None]] | None:
    """For a shape with flat faces: the normal that the whole surface would give and each point on it, if they differ.

    A point is None if it lies over another piece.
    """
    owners = [[solid] if isinstance(solid, Slab) else solid.slabs_at(point) for point, _ in ends]
    if not all(owners):
        return None
    # Where voxels meet, it is the one that the normal comes out of.
    slabs = [
        min(each, key=lambda slab: slab.distance(end[0] - normal * FLUSH))
        for each, end in zip(owners, ends, strict=True)
    ]
    # The surface is the bare face that the box is least far behind.
    faces = sorted((face for face, _ in slabs[0].faces()), key=partial(slabs[0].depth_of, box))
    face = next((face for face in faces if _is_bare(slabs, around, ends, face)), None)
    if face is None:
        return None
    if isinstance(solid, Grid) and glm.dot(face, normal) < _GLANCING and _is_stray(slabs, box, ends, face, normal):
        return face, [None] * len(ends)
    sides = [side for side in faces if glm.dot(side, normal) > _LEANS and abs(glm.dot(side, face)) < 0.5]
    hidden = [side for side in sides if _is_hidden(slabs, around, ends, face, side)]
    if not hidden:
        return None
    rest = normal - sum([side * glm.dot(side, normal) for side in hidden], glm.dvec3())
    points = [
        None if any(slab.reach(side, theirs) < -FLUSH for side in hidden) else point + face * slab.reach(face, point)
        for slab, (point, theirs) in zip(slabs, ends, strict=True)
    ]
    return glm.normalize(rest) if glm.dot(face, normal) > _GLANCING else face, points


def _is_stray(slabs: list[Slab], box: Convex, ends: Ends, face: glm.dvec3, normal: glm.dvec3) -> bool:
    """Whether a triangle that the box brushes has given a contact that its voxel could not: too deep, or inside."""
    depth = max([glm.dot(point - theirs, normal) for point, theirs in ends])
    if depth > max(slabs[0].depth_of(box, face), 0) + FLUSH:
        return True
    side = max((side for side, _ in slabs[0].faces()), key=partial(glm.dot, normal))
    return all(slab.reach(side, point) > FLUSH for slab, (point, _) in zip(slabs, ends, strict=True))


def _is_bare(slabs: list[Slab], around: list[Solid], ends: Ends, face: glm.dvec3) -> bool:
    for slab, (point, _) in zip(slabs, ends, strict=True):
        inner = slab.within(point, 2 * FLUSH)  # What only borders on the face does not cover it.
        outside = inner + face * (slab.reach(face, inner) + 2 * FLUSH)
        if not any(each.slabs_at(outside) for each in around):
            return True
    return False


def _is_hidden(slabs: list[Slab], around: list[Solid], ends: Ends, face: glm.dvec3, side: glm.dvec3) -> bool:
    """Whether a face goes on in another piece wherever the contact touches one of its sides."""
    found = False
    for slab, (point, _) in zip(slabs, ends, strict=True):
        if slab.reach(side, point) <= FLUSH:
            past, level = point + side * (2 * FLUSH), point + face * slab.reach(face, point)
            if not any(other.has_face(face, level) for each in around for other in each.slabs_at(past)):
                return False
            found = True
    return found
