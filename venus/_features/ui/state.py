"""What a save holds of the UI, beyond its objects."""

from msgspec import Struct

from venus._base.saved_numbers import Count, Finite, Point


class ScreenState(Struct):
    size: Point
    unreported: dict[Count, tuple[Finite, Finite, Finite, Finite] | None]
    """The rectangle that a script last heard of, for each UI object that has left it or is new."""
