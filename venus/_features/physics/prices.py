"""What two colliders that overlap cost a step, where two plain boxes cost 1."""

import numpy as np

from venus._features.physics.clumps import DENSE, Clumps
from venus._features.physics.footprints import (
    CHARACTER,
    COMPOUND,
    FRINGE,
    MESH,
    MOVES,
    REPORTS,
    SEEKS,
    TRIGGER,
    Numbers,
)
from venus._scene.bulk import Rows, Slots

FREE = 32
"""So many neighbours of a moving collider do not count, unless they lie deep in it. A solid block gives each 26."""
HEAVIEST = 8
"""The weight of a pair with a character, whose every move is worked out in Python."""
GLANCES = 125
"""Rapier looks at every two boxes that overlap, even those that it does not pair. So many looks cost one pair."""
SWEPT = 0.25
"""The weight of a chunk's face that a fast body is only swept past."""
MUCH_LARGER = 3
# What a report of collisions adds to a pair's weight, a trigger's pair weighs, and the seams of a compound multiply.
_REPORT, _SENSING, _MENDED = 3, 0.25, 3
FREE_IN_COMPOUND = 2
_BETWEEN_TRIGGERS = 8
"""So many neighbours is one trigger to another."""
# A character that is a ghost has Python go through the other ghosts, at worst in every cast.
_CHARACTER_GLANCE = 50


def prices(clumps: Clumps, a: Slots, b: Slots) -> tuple[Numbers, Numbers, Numbers]:
    """For two parts of each pair of clumps: how many neighbours that makes, the weight of each, and the looks taken."""
    role = clumps.role
    either, reports = role[a] | role[b], (role[a] & REPORTS > 0).astype(np.int64) + (role[b] & REPORTS > 0)
    senses, characters = either & TRIGGER > 0, either & CHARACTER > 0
    meet = (either & SEEKS > 0) | ((role[a] & MOVES > 0) & (role[b] & REPORTS > 0))
    meet &= (clumps.layer[a] & clumps.mask[b] > 0) & (clumps.layer[b] & clumps.mask[a] > 0)
    meet &= (clumps.body[a] != clumps.body[b]) | (clumps.body[a] < 0)
    touch: np.ndarray = np.ones(len(a), np.bool_)
    faces = np.zeros(len(a))
    if clumps.sweeps:
        common = np.maximum(clumps.bounds[a], clumps.bounds[b])
        touch = (common[:, :3] + common[:, 3:]).max(axis=1) <= 0
        faces += _faces(clumps, b, a, clumps.reach) * SWEPT
    faces[touch] += sum(_faces(clumps, x[touch], y[touch], clumps.bounds) for x, y in ((a, b), (b, a)))
    faces[characters & (either & MESH > 0)] /= HEAVIEST  # Python's share of that does not grow with the triangles.
    units: Numbers = np.where(senses, touch, np.maximum(faces, touch)) * meet.astype(np.float64)
    solid = np.where(characters, HEAVIEST, 1 + _REPORT * reports) * np.where(either & COMPOUND, _MENDED, 1)
    weight = np.where(senses, _SENSING * (1 + reports), solid)
    # Two triggers that overlap make two contacts, and mostly by accident, so they have fewer for free.
    twice = (role[a] & role[b] & TRIGGER > 0) & (reports == 2)
    units[twice], weight[twice] = units[twice] * _BETWEEN_TRIGGERS, _SENSING

    heaped = touch & (np.maximum(clumps.count[a], clumps.count[b]) > DENSE)
    glances = heaped * np.where(characters & meet & ~senses, _CHARACTER_GLANCE, 1.0)
    # Each chunk that a fast body is swept past has Python asked whether it is a ghost.
    passed = (clumps.faces[b] > 0) & meet & ~touch
    return units, weight, glances + (passed & (np.bincount(a, passed, len(role)) > FREE)[a]) * (2 * GLANCES)


def _faces(clumps: Clumps, chunks: Slots, others: Slots, bounds: Rows) -> Numbers:
    """About how many of each chunk's are within the other's bounds."""
    faces, at = np.zeros(len(chunks)), clumps.faces[chunks].nonzero()[0]
    chunks, others = chunks[at], others[at]
    fringe = np.minimum(clumps.size[others] / 10, FRINGE)[:, None]
    common = np.maximum(clumps.bounds[chunks] + FRINGE, bounds[others] - fringe)
    sides = np.sort(-common[:, 3:] - common[:, :3], axis=1).clip(0) / clumps.voxel[chunks, None] + 1
    faces[at] = np.minimum(sides[:, 1] * sides[:, 2] * clumps.density[chunks], clumps.faces[chunks])
    return faces
