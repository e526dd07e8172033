"""The moment of the server's time that a client shows."""

from collections import deque

_SENDS_BEHIND = 3
# It runs at most this much fast or slow, unless it is out by more seconds than this.
_DRIFT, _JUMP = 0.05, 0.25


class Timeline:
    def __init__(self, interval: float) -> None:
        self.interval, self.time = interval, 0.0
        self._leads: deque[tuple[float, float]] = deque(maxlen=256)
        """When each message came, and how far the server's time was ahead of that."""
        self._lead: float | None = None

    def reset(self) -> None:
        """A room's time goes back when it is restored."""
        self._leads.clear()

    def hear(self, server_time: float, now: float) -> None:
        self._leads.append((now, server_time - now))
        while self._leads[0][0] < now - 1:
            self._leads.popleft()

    def advance(self, now: float, dt: float) -> None:
        if self._leads:
            wanted = max(lead for _, lead in self._leads)  # The message that was held up least.
            if self._lead is None or abs(wanted - self._lead) > _JUMP:
                self._lead = wanted
            self._lead += min(max(wanted - self._lead, -_DRIFT * dt), _DRIFT * dt)
            self.time = now + self._lead - _SENDS_BEHIND * self.interval
