"""The other end of a connection, as the parts see it, and how much it may be sent."""

from collections import deque

from venus._features.network.protocol import BACKLOG, LARGEST_POST, Kind
from venus._features.network.transport.connection import Connection

# In bytes a second. QUIC holds no datagram back, and too many starve the stream.
_FULL_RATE, _LEAST_RATE = 50_000, 6_000
# A radio loses packets without being full, so only a greater share than this counts as congestion.
_BEARABLE_LOSS, _SAMPLE = 0.2, 40
_LONGEST_REASON = 200
OVERRUN = f"a backlog of over {BACKLOG >> 20} MB"


def as_reason(text: str) -> str:
    """It has to fit one packet, as UTF-8."""
    return text[:_LONGEST_REASON].encode(errors="replace").decode()


class ConnectedPeer:
    def __init__(self, connection: Connection, player: int, visit: bytes) -> None:
        self.connection, self.player, self.visit = connection, player, visit
        self.dismissal: str | None = None
        """Why it is to be thrown out."""
        self.posted = 0
        """Bytes, in this send tick."""
        self.handled: dict[int, deque[float]] = {}
        """When the latest messages were, of each kind that has a rate."""
        self._rate: float = _FULL_RATE
        self._sent = self._lost = 0

    @property
    def rtt(self) -> float:
        return self.connection.rtt

    @property
    def backlog(self) -> int:
        return self.connection.unsent

    def send(self, kind: Kind, body: bytes = b"") -> None:
        if self.dismissal is not None:
            return
        if self.backlog + len(body) >= BACKLOG:
            self.throw_out(OVERRUN)
        else:
            self.connection.send(kind.to_bytes() + body)

    def post(self, kind: Kind, body: bytes = b"") -> None:
        if len(body) > LARGEST_POST:
            raise ValueError(f"a post is limited to {LARGEST_POST:,} bytes, got {len(body):,}")
        self.posted += len(body)
        self.connection.post(kind.to_bytes() + body)

    def throw_out(self, reason: str) -> None:
        if self.dismissal is None:
            self.dismissal = as_reason(reason)

    def budget(self, interval: float) -> int:
        """For a new send tick."""
        connection, self.posted = self.connection, 0
        if connection.is_stalled:
            self._rate = max(self._rate / 2, _LEAST_RATE)
        elif (sent := connection.packets_sent - self._sent) >= _SAMPLE:
            is_congested = connection.packets_lost - self._lost > _BEARABLE_LOSS * sent
            self._rate = max(self._rate * 0.6, _LEAST_RATE) if is_congested else self._rate
            self._sent, self._lost = connection.packets_sent, connection.packets_lost
        else:
            self._rate = min(self._rate + _FULL_RATE / 5 * interval, _FULL_RATE)
        # What is reliable goes first.
        return int(max(self._rate * interval - self.backlog, _LEAST_RATE * interval))
