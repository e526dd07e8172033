"""Holds a long run of bytes that arrives in pieces, in little memory."""

import zlib
from collections import defaultdict, deque
from collections.abc import Iterator

from venus._base.files import MB


class Spool:
    def __init__(self, room: float) -> None:
        """Past `room` bytes, it compresses what it is given."""
        self.size = 0
        self._room = room
        self._parts = defaultdict[int, deque[tuple[bytes, bool]]](deque)

    def add(self, place: int, data: memoryview) -> None:
        """Places are read in rising order."""
        for start in range(0, len(data), MB):
            piece, squeezed = data[start : start + MB], self.size > self._room
            self._parts[place].append((zlib.compress(piece, level=1) if squeezed else bytes(piece), squeezed))
            self.size += len(piece)

    def drain(self) -> Iterator[bytes]:
        """Each piece is let go as it is given."""
        for place in sorted(self._parts):
            pieces = self._parts.pop(place)
            while pieces:
                piece, squeezed = pieces.popleft()
                yield zlib.decompress(piece) if squeezed else piece
