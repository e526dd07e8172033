"""Links over real sockets."""

import socket
import sys
import time
from contextlib import suppress

from venus._base.errors import Refusal
from venus._base.wording import quote
from venus._features.network.transport.link import Address, Link

_LARGEST_PACKET = 1500
# Holds a frame's packets from a full server's players. The system may grant less.
_BUFFER = 2 << 20


class UdpLink(Link):
    def __init__(self, address: Address) -> None:
        self._socket = socket.socket(socket.AF_INET6 if ":" in address[0] else socket.AF_INET, socket.SOCK_DGRAM)
        with suppress(OSError):
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER)
        try:
            if address[0] == "::":  # Systems differ on whether that takes in IPv4.
                self._socket.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
            if sys.platform == "win32":  # Or another program could bind the port too, and take its packets.
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
            self._socket.setblocking(False)
            self._socket.bind(address)
        except OSError:
            self._socket.close()
            raise
        super().__init__(self._socket.getsockname())
        self._opened = time.perf_counter()

    @property
    def now(self) -> float:
        return time.perf_counter() - self._opened

    def send(self, packet: bytes, to: Address) -> None:
        with suppress(OSError):
            self.bytes_sent += self._socket.sendto(packet, to)

    def receive(self, most: int) -> list[tuple[bytes, Address]]:
        packets, read = [], self._socket.recvfrom
        for _ in range(most):
            try:
                packets.append(read(_LARGEST_PACKET))
            except BlockingIOError:
                break
            except OSError:  # Windows reports here that an earlier packet met a closed port, or that this is too large.
                continue
        self.bytes_received += sum(len(packet) for packet, _ in packets)
        return packets

    def close(self) -> None:
        self._socket.close()


class Sockets:
    """The real network. `Medium` has the same methods."""

    def listen(self, host: str, port: int) -> Link:
        try:
            return UdpLink(_resolve(host, port))
        except OSError as error:
            raise OSError(error.errno, f"cannot listen on port {port} of {host}: {error.strerror}") from None

    def dial(self, host: str, port: int) -> tuple[Link, Address]:
        """Also gives the address to send to."""
        address = _resolve(host, port)
        is_ipv6 = ":" in address[0]
        loopback, anywhere = ("::1", "::") if is_ipv6 else ("127.0.0.1", "0.0.0.0")
        return UdpLink((loopback if address[0] == loopback else anywhere, 0)), address


def _resolve(host: str, port: int) -> Address:
    """IPv4 if the name has both."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)
    except (OSError, ValueError):
        raise Refusal(f"cannot find the host {quote(host)}") from None
    return min(found, key=lambda each: each[0] != socket.AF_INET)[4]
