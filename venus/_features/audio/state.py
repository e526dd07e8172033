"""What a save has of audio."""

from msgspec import Struct

from venus._features.audio.buses import Volumes


class Mixed(Struct):
    """While no bus is turned down, a save has only the list."""

    looping: list[int]
    buses: Volumes
