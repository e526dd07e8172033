"""A model in the form that a GPU poses: its vertices unplaced, and a table of what moves each of them."""

from msgspec import Struct

from venus._models.surfaces import Array, Surface

MOST_TEXELS = 1 << 24
"""Rows of the table. A 32-bit float counts no further."""
HEADER = 4
"""The last numbers of a vertex's row: the first row and the count of its joints in the table, then of its morphs."""


class Deformable(Struct, frozen=True, eq=False):
    surfaces: list[Surface]
    """Morphed by the weights at rest. A normal of zeros means that the face is flat."""
    table: Array
    """Rows of four. One has two joints, each with its weight. A morph takes two: a move of the position with the
    number of its weight, and a move of the normal."""
    node_count: int
    joints: Array
    """The node of each. A node that carries a mesh with no skin is a joint too."""
    inverse_binds: Array
    rest_weights: Array
    centres: Array
    radii: Array
    """Of a sphere round the vertices that each joint moves, before it has. Below 0 if it moves none."""
    reaches: Array
    """How far each morph moves any vertex."""
