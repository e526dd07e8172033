"""The seam between a session, which knows who is connected, and the parts, which know what to say.

`assembly.py` makes the parts. Each hook is called on them in that order, and never from inside a script.
"""

from collections.abc import Callable, Mapping
from typing import ClassVar, Protocol

from venus._base.clock import Now
from venus._features.feature import Step
from venus._features.network.protocol import Kind


class Peer(Protocol):
    """The other end of one connection. A reconnect makes a new one, and what the old had not delivered is lost."""

    player: int
    """On a client, its own number."""
    visit: bytes
    """The same through a client's reconnects, and new when another `join` returns as that player."""

    @property
    def rtt(self) -> float:
        """The smoothed round trip, in seconds."""

    @property
    def backlog(self) -> int:
        """How many bytes from `send` have yet to leave."""

    def send(self, kind: Kind, body: bytes = b"") -> None:
        """Reliable and ordered."""

    def post(self, kind: Kind, body: bytes = b"") -> None:
        """It may be lost or overtaken, but never comes twice. `body` is at most `LARGEST_POST` bytes."""

    def throw_out(self, reason: str) -> None:
        """Ends the connection for good. A script may be running, so the hooks are called later in the frame."""


Handler = Callable[[Peer, bytes], None]
"""Takes a message's body, whether it was sent or posted. It may raise `Malformed`."""


class Part:
    """Every member is optional."""

    rates: ClassVar[Mapping[Kind, int]] = {}
    """The most messages of a kind that one peer gets handled in a second. Any more that it sends wait, in order."""

    def handlers(self) -> Mapping[Kind, Handler]:
        """They run in `Step.INPUT`. A kind that no part takes is malformed."""
        return {}

    def steps(self) -> Mapping[Step, Callable[[Now], object]]:
        """In `INPUT` they come after the messages, and in `END` before `flush`. They stop with the session."""
        return {}

    def connected(self, peer: Peer) -> None:
        """On joining, and again after a reconnect or a room's restart."""

    def disconnected(self, peer: Peer) -> None:
        """Once for each `connected`, before the next for that player, and before it has `left`."""

    def flush(self, peer: Peer, budget: int) -> None:
        """On each send tick, for each peer. `budget` is how many bytes may still be posted, less what others took."""

    def closed(self) -> None:
        """The session has ended. If that is as the world closes, its objects are still there."""


class ServerPart(Part):
    def admitted(self, player: int) -> None:
        """Before its first `connected`. One who has left and returns by name is admitted again, by the same number."""

    def left(self, player: int) -> None:
        """It is no longer among the server's `players`."""

    def tick(self) -> None:
        """Once on each send tick, before any `flush`."""

    def catch_up(self, peer: Peer) -> None:
        """In place of a `flush`, as the scene or the connection is about to end: nothing reliable may wait."""
        self.flush(peer, 0)


class ClientPart(Part):
    """One of them calls the client's `mark_joined`, after each `connected`, once the server's state is in place."""
