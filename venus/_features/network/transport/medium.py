"""Links in memory, on a clock of their own. What becomes of each packet follows from the seed."""

import errno
import heapq
import itertools
import random

from venus._features.network.transport.link import Address, Link

# Absorbs the rounding of a sum of frames, which would otherwise hold a packet back for one more.
_SLACK = 1e-9
_FIRST_PORT, _HOST = 7777, "127.0.0.1"


class Medium:
    def __init__(self, seed: int) -> None:
        self.latency = self.jitter = self.loss = self.duplicate = 0.0
        self.now = 0.0
        self.links: dict[Address, MemoryLink] = {}
        self._random = random.Random(seed)
        self._serials, self._clients = itertools.count(), itertools.count(1)

    def listen(self, host: str, port: int) -> Link:
        """Servers differ only by their ports."""
        port = port or next(each for each in itertools.count(_FIRST_PORT) if (_HOST, each) not in self.links)
        if (_HOST, port) in self.links:
            raise OSError(errno.EADDRINUSE, f"cannot listen on port {port}: it is in use")
        return MemoryLink(self, (_HOST, port))

    def dial(self, host: str, port: int) -> tuple[Link, Address]:
        """Each client is a machine of its own."""
        number = next(self._clients).to_bytes(3)
        return MemoryLink(self, (f"10.{'.'.join(map(str, number))}", 1)), (_HOST, port)

    def carry(self, packet: bytes, source: Address, to: Address) -> None:
        draw = self._random.random
        if draw() < self.loss:
            return
        for _ in range(1 + (draw() < self.duplicate)):
            arrival = self.now + max(self.latency + self.jitter * (2 * draw() - 1), 0)
            if link := self.links.get(to):
                heapq.heappush(link.coming, (arrival, next(self._serials), packet, source))


class MemoryLink(Link):
    def __init__(self, medium: Medium, address: Address) -> None:
        super().__init__(address)
        self._medium = medium
        self.coming: list[tuple[float, int, bytes, Address]] = []
        medium.links[address] = self

    @property
    def now(self) -> float:
        return self._medium.now

    def send(self, packet: bytes, to: Address) -> None:
        self.bytes_sent += len(packet)
        self._medium.carry(packet, self.address, to)

    def receive(self, most: int) -> list[tuple[bytes, Address]]:
        packets: list[tuple[bytes, Address]] = []
        coming, due = self.coming, self.now + _SLACK
        while coming and coming[0][0] <= due and len(packets) < most:
            _, _, packet, source = heapq.heappop(coming)
            packets.append((packet, source))
            self.bytes_received += len(packet)
        return packets

    def close(self) -> None:
        if self._medium.links.get(self.address) is self:
            del self._medium.links[self.address]
        self.coming.clear()
