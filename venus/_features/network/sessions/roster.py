"""A server's players: their numbers and keys, and who may have a place."""

import hmac
from dataclasses import dataclass

from venus._base.errors import Refusal
from venus._features.network.sessions.records import TOKEN, Hello, SavedPlayer, ServerState, Ticket

ELSEWHERE = "this player has joined from somewhere else"
GAVE_UP = "the server gave up waiting for this player"
_REMEMBERED = 128


@dataclass(slots=True)
class Seat:
    player: int
    key: bytes
    visit: bytes
    away_since: float = 0
    """It counts only while the player is not connected."""
    is_compared: bool = False
    """Whether this visit's files have matched. They are not compared again, so a hot reload locks nobody out."""


class Roster:
    def __init__(self, state: ServerState, most: int, now: float) -> None:
        self.seats = {number: Seat(number, each.key, each.visit, now) for number, each in sorted(state.players.items())}
        self.next_player = self._first_unsaved = max(state.next_player, max(self.seats, default=0) + 1)
        self._key, self._most = state.key, most
        self._reasons: dict[bytes, str] = {}
        """Why the latest visits ended, for a client that did not hear."""

    def saved(self) -> dict[int, SavedPlayer]:
        return {number: SavedPlayer(seat.key, seat.visit) for number, seat in self.seats.items()}

    def find(self, hello: Hello) -> Seat | None:
        return next((seat for seat in self.seats.values() if hmac.compare_digest(seat.key, hello.key)), None)

    def check(self, hello: Hello, seat: Seat | None) -> None:
        """Raises a Refusal if it can have no place."""
        if hello.visit in self._reasons:
            raise Refusal(self._reasons[hello.visit])
        if seat:
            return
        # One who joined after the room was last written is unknown through no fault of its own.
        if hello.is_reconnect and (self._claim(hello) or 0) < self._first_unsaved:
            raise Refusal(GAVE_UP)
        if len(self.seats) >= self._most:
            raise Refusal("the server is full")

    def add(self, hello: Hello) -> Seat:
        number = self._claim(hello) or self.next_player
        self.next_player = max(self.next_player, number + 1)
        seat = Seat(number, hello.key, hello.visit)
        self.seats = dict(sorted({**self.seats, number: seat}.items()))
        return seat

    def end_visit(self, seat: Seat, reason: str) -> None:
        self._reasons[seat.visit] = reason
        if len(self._reasons) > _REMEMBERED:
            del self._reasons[next(iter(self._reasons))]

    def ticket(self, player: int, key: bytes) -> Ticket:
        return Ticket(player, hmac.digest(self._key, key + player.to_bytes(4), "sha256")[:TOKEN])

    def _claim(self, hello: Hello) -> int | None:
        """The number that it had before, if that is free."""
        if (ticket := hello.ticket) is None or ticket.player in self.seats:
            return None
        return ticket.player if hmac.compare_digest(ticket.proof, self.ticket(ticket.player, hello.key).proof) else None
