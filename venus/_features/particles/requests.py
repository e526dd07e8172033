"""What trusted Lua may ask for its particles."""

import numpy as np
from numpy.typing import NDArray


class ParticleRequests:
    def __init__(self) -> None:
        self._memory: dict[bytes, NDArray[np.uint8]] = {}

    def allocate(self, name: bytes, size: int) -> int:
        """Gives the address of zeros, which take no memory until they are written, and none of the Lua heap."""
        self._memory[name] = np.zeros(int(size), np.uint8)
        return self._memory[name].ctypes.data
