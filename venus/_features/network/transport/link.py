"""What carries packets: a socket, or a place on a simulated network."""

from abc import ABC, abstractmethod
from typing import Any

Address = tuple[Any, ...]
"""As the socket module has it: a numeric host and a port, and more for IPv6."""


class Link(ABC):
    def __init__(self, address: Address) -> None:
        self.address = address
        self.bytes_sent = self.bytes_received = 0

    @property
    @abstractmethod
    def now(self) -> float:
        """In seconds."""

    @abstractmethod
    def send(self, packet: bytes, to: Address) -> None:
        """One that cannot be sent is lost, as any may be."""

    @abstractmethod
    def receive(self, most: int) -> list[tuple[bytes, Address]]:
        """Those that have arrived. It never waits."""

    @abstractmethod
    def close(self) -> None: ...
