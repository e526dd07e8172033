"""What a server remembers of each player's requests, so that none runs twice."""

from typing import Annotated

from msgspec import Meta, Struct

from venus._features.network.requests.messages import WINDOW


class Receipts(Struct):
    visit: bytes
    """Whose numbers they are: a player who returns by name counts from 1 again."""
    last: Annotated[int, Meta(ge=0)] = 0
    """The highest number that has run."""
    outcomes: Annotated[dict[int, bytes], Meta(max_length=WINDOW)] = {}
    """By number, oldest first."""

    def add(self, number: int, outcome: bytes) -> None:
        self.last, self.outcomes[number] = number, outcome
        if len(self.outcomes) > WINDOW:
            del self.outcomes[next(iter(self.outcomes))]
