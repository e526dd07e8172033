"""What moves in a model: its nodes, its morph weights and its clips.

A *state* has ten numbers for each node, which are its translation, rotation and scale, and then the weights.
"""

from functools import cached_property

from msgspec import Struct

from venus._models.curves import Clip
from venus._models.surfaces import Array

NUMBERS = 10
PARTS = {"translation": range(3), "rotation": range(3, 7), "scale": range(7, 10)}


class Rig(Struct, eq=False, dict=True):
    names: dict[str, int]
    """The first node of each name."""
    count: int
    """Of nodes."""
    weight_count: int
    links: Array
    """Each node that has a parent, and that parent. Parents come first."""
    fixed: Array
    """Each node that has a matrix in place of a state, and then its 16 numbers by rows."""
    rest: Clip
    clips: dict[str, Clip]
    broken: dict[str, str]
    """What is wrong with each clip that cannot be played."""
    problems: list[str]
    size: int
    """In bytes."""

    @cached_property
    def pose_size(self) -> int:
        """The bytes that each instance takes: its pose, and a host's copy."""
        return 2 * 8 * (16 * self.count + self.weight_count)

    @cached_property
    def most_lists(self) -> int:
        """Of times, in any clip."""
        return max((each.lists for each in self.clips.values()), default=0)

    @cached_property
    def addresses(self) -> tuple[int, int]:
        return self.links.ctypes.data, self.fixed.ctypes.data
