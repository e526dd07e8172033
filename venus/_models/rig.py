"""What moves in a model: its nodes, its morph weights and its clips.

A *state* is a column of numbers: each of the ten of a translation, a rotation and a scale for every node in turn, and
then the weights. Many instances are many columns.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from venus._models.curves import Curves, slerp
from venus._models.surfaces import Array

NUMBERS = 10
PARTS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}


class Clip(NamedTuple):
    seconds: float
    curves: list[Curves]
    still_rows: Array
    still_values: Array
    """Of the channels whose keys are all the same, as exporters write many."""


@dataclass(eq=False)
class Rig:
    names: dict[str, int]
    """The first node of each name."""
    levels: list[tuple[Array, Array]]
    """The nodes at each depth below the roots, with their parents."""
    count: int
    """Of nodes."""
    rest: Array
    fixed: Array
    fixed_matrices: Array
    """Of the `fixed` nodes, which have a matrix in place of a state."""
    clips: dict[str, Clip]
    broken: dict[str, str]
    """What is wrong with each clip that cannot be played."""
    problems: list[str]
    size: int
    """In bytes."""

    @cached_property
    def pose_size(self) -> int:
        """The bytes that each instance takes: its pose, and a host's copy."""
        return 2 * 8 * (16 * self.count + len(self.rest) - NUMBERS * self.count)

    def sample(self, name: str | None, times: Array) -> Array:
        """What the clip does not move is at rest, as is all if there is no such clip."""
        state, clip = self.rest.copy(), None if name is None else self.clips.get(name)
        if clip:
            state[clip.still_rows] = clip.still_values
        states = np.repeat(state[:, None], len(times), 1)
        for curves in clip.curves if clip else ():
            states[curves.rows] = curves.sample(times)
        return states

    def blend(self, start: Array, end: Array, shares: Array) -> Array:
        states = np.ascontiguousarray(start + (end - start) * shares)
        turns = PARTS["rotation"]
        self._nodes(states)[turns] = slerp(self._nodes(start)[turns], self._nodes(end)[turns], shares)
        return states

    def weights(self, states: Array) -> Array:
        """A row for each instance."""
        return states[NUMBERS * self.count :].T.copy()

    def matrices(self, states: Array) -> Array:
        """(instances, nodes, 4, 4), in the model's space."""
        numbers = self._nodes(states)
        cells = np.empty((self.count, 3, 4, states.shape[1]))
        x, y, z, w = numbers[PARTS["rotation"]]
        scale = numbers[PARTS["scale"]]
        x2, y2, z2 = x + x, y + y, z + z
        squares = x * x2, y * y2, z * z2
        for i, (a, b2, c2) in enumerate(((y, z2, x2), (z, x2, y2), (x, y2, z2))):
            j, k = (i + 1) % 3, (i + 2) % 3
            shared, opposed = a * b2, w * c2
            cells[:, i, i] = (1 - (squares[j] + squares[k])) * scale[i]
            cells[:, j, k] = (shared - opposed) * scale[k]
            cells[:, k, j] = (shared + opposed) * scale[j]
            cells[:, i, 3] = numbers[i]
        cells[self.fixed] = self.fixed_matrices[:, :3, :, None]
        for nodes, parents in self.levels:
            above, own = cells.take(parents, 0), cells.take(nodes, 0)[:, None]
            placed = above[:, :, 0:1] * own[:, :, 0]
            placed += above[:, :, 1:2] * own[:, :, 1]
            placed += above[:, :, 2:3] * own[:, :, 2]
            placed[:, :, 3] += above[:, :, 3]
            cells[nodes] = placed
        matrices = np.empty((states.shape[1], self.count, 4, 4))
        matrices[:, :, :3], matrices[:, :, 3] = cells.transpose(3, 0, 1, 2), (0, 0, 0, 1)
        return matrices

    def _nodes(self, states: Array) -> Array:
        return states[: NUMBERS * self.count].reshape(NUMBERS, self.count, states.shape[1])
