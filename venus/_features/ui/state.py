"""What a save holds of the UI, beyond its objects."""

from typing import Annotated

from msgspec import Meta, Struct

from venus._base.limits import LONGEST_SIDE
from venus._base.saved_numbers import Count, Finite, Point

_Side = Annotated[int, Meta(ge=1, le=LONGEST_SIDE)]


class ScreenState(Struct, omit_defaults=True):
    size: Point
    unreported: dict[Count, tuple[Finite, Finite, Finite, Finite] | None]
    """The rectangle that a script last heard of, for each UI object that has left it or is new."""
    request: tuple[bool, tuple[_Side, _Side] | None, Count] | None = None
    """The fields of the `WindowRequest`, if a script has made one."""
