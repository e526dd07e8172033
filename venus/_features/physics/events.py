"""What a step reports, as the rows that `contacts.lua` reads."""

from array import array
from enum import IntEnum, auto

from pyglm import glm

_ZERO = glm.dvec3()


class Kind(IntEnum):
    # A character's events are named as their callbacks are.
    OnLanded = auto()
    OnLeftGround = auto()
    OnWallHit = auto()
    OnCeilingHit = auto()
    TRIGGER_BEGAN = auto()
    COLLISION_BEGAN = auto()
    COLLISION_MEASURED = auto()
    ENDED = auto()


class Events:
    def __init__(self) -> None:
        self._rows = array("d")

    def add(
        self,
        kind: Kind,
        slot: int = 0,
        normal: glm.dvec3 = _ZERO,
        pair: int = 0,
        other: int = 0,
        point: glm.dvec3 = _ZERO,
        velocity: glm.dvec3 = _ZERO,
        impulse: float = 0,
    ) -> None:
        self._rows.extend((kind, slot, pair, other, impulse, *normal, *point, *velocity))

    def callbacks(self) -> list[tuple[str, tuple[float, ...]]]:
        """With their arguments, if it holds only those of characters."""
        rows = [(Kind(int(self._rows[at])), self._rows[at + 5 : at + 8]) for at in range(0, len(self._rows), 14)]
        return [(kind.name, () if kind is Kind.OnLeftGround else tuple(normal)) for kind, normal in rows]

    def resume(self, other: "Events") -> None:
        """Take over what a step that failed had already reported."""
        self._rows.frombytes(other.take())

    def take(self) -> bytes:
        rows, self._rows = self._rows, array("d")
        return rows.tobytes()
