"""The counts that `pool.lua` keeps of particles, and the arrays that a host gets of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from venus._base.accounts import RESERVE
from venus._features.feature import Context

MOST_IMAGES = 1024
"""For each account, at once."""


@dataclass(frozen=True, slots=True, eq=False)
class ParticleBatch:
    """The living particles that one instanced call can draw, in the order they were given off."""

    image: str | None
    """An asset's name, or None for a soft dot."""
    additive: bool
    positions: NDArray[np.float32]
    """(N, 3), in the world."""
    sizes: NDArray[np.float32]
    """(N,): widths, in metres."""
    colors: NDArray[np.float32]
    """(N, 4)."""

    def __len__(self) -> int:
        return len(self.sizes)


class Pool:
    """A batch's number is twice its image's, plus 1 if it is additive. Image 0 is the dot."""

    def __init__(self, context: Context) -> None:
        self._runtime, self._clock, self._limit = context.runtime, context.clock, context.options.limits.particles
        accounts = len(context.options.accounts.mods)
        self.images: dict[int, str] = {}
        self.counts = np.zeros(2 * (1 + MOST_IMAGES * accounts), np.int32)
        """Of living particles, by batch."""
        self.used = np.zeros(accounts, np.int32)
        """The same, by account."""
        self._cursors = np.zeros_like(self.counts)

    def for_lua(self) -> dict[str, Any]:
        return {
            "limit": self._limit,
            "of_mods": int(self._limit * (1 - RESERVE)),
            "accounts": len(self.used),
            "counts": self.counts.ctypes.data,
            "used": self.used.ctypes.data,
            "cursors": self._cursors.ctypes.data,
        }

    def batches(self) -> list[ParticleBatch]:
        call, now = self._runtime.call, self._clock.time
        if not (total := int(call(b"particles.sweep", now, phase=False))):
            return []
        numbers = self.counts.nonzero()[0]
        ends = self.counts[numbers].cumsum()
        starts = self._cursors[numbers] = ends - self.counts[numbers]
        block = np.empty(8 * total, np.float32)
        call(b"particles.write", now, block.ctypes.data, phase=False)
        block.flags.writeable = False
        colors, positions, sizes = block[: 4 * total].reshape(-1, 4), block[4 * total : -total], block[-total:]
        return [
            ParticleBatch(
                self.images.get(number // 2), bool(number % 2), positions.reshape(-1, 3)[a:b], sizes[a:b], colors[a:b]
            )
            for number, a, b in zip(numbers.tolist(), starts.tolist(), ends.tolist(), strict=True)
        ]
