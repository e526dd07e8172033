"""How many bytes a second one client is sent. Datagrams know no congestion control, and would starve the stream."""

import struct

from venus._features.network.protocol import Malformed

RECEIPT = struct.Struct("<HH")
"""From a client: the number of the latest datagram that it has had, and how many it has had in all. Both wrap."""

_MOST, _LEAST, _GAIN, _CUT = 50_000.0, 8_000.0, 4_000.0, 0.7
# More than this share of so many datagrams is taken for congestion, and less for a noisy link.
_HEAVY_LOSS, _SAMPLE = 0.16, 20
# In seconds. A burst, such as joining, holds the next update back for no longer.
_LONGEST_DEBT = 0.4


class Allowance:
    def __init__(self, interval: float) -> None:
        self.rate, self._interval = _MOST, interval
        self._credit = 0.0
        self._receipt = 0, 0

    def begin_tick(self) -> None:
        self._credit = min(self._credit + self.rate * self._interval, 2 * self.rate * self._interval)

    @property
    def allows_update(self) -> bool:
        return self._credit > 0

    @property
    def for_poses(self) -> float:
        """Updates cannot take it all, and poses leave something for updates."""
        share = self.rate * self._interval
        return max(0.4 * share, 0.85 * min(self._credit, share))

    def spend(self, size: int) -> None:
        self._credit = max(self._credit - size, -_LONGEST_DEBT * self.rate)

    def take_receipt(self, body: bytes) -> None:
        if len(body) != RECEIPT.size:
            raise Malformed("a receipt is damaged")
        receipt = RECEIPT.unpack(body)
        sent, had = ((now - before) & 0xFFFF for now, before in zip(receipt, self._receipt, strict=True))
        if _SAMPLE <= sent < 0x8000:
            self._receipt = receipt
            is_congested = had < (1 - _HEAVY_LOSS) * sent
            self.rate = max(self.rate * _CUT, _LEAST) if is_congested else min(self.rate + _GAIN, _MOST)
