"""A server's port: hands each packet to its connection, and keeps strangers from costing players their frame.

A connection is a stranger until the session admits it. Strangers' packets wait, and each frame reads only a few.
"""

import hmac
import ipaddress
import secrets
from collections import Counter, deque

from qh3._hazmat import Buffer
from qh3.quic.configuration import QuicConfiguration
from qh3.quic.packet import QuicHeader, QuicPacketType, encode_quic_retry, pull_quic_header

from venus._features.network.protocol import LARGEST_MESSAGE
from venus._features.network.transport.connection import Connection, Parting, Quic
from venus._features.network.transport.link import Address, Link
from venus._features.network.transport.tls import ID_LENGTH, PACKET

_LONG_HEADER, _PROOF = 0x80, 16
# In a frame: from the port, for one player, and of those that ask for a connection.
_PACKETS, _PACKETS_EACH, _KNOCKS = 2048, 64, 256
# Strangers: how many are kept, are heard in a frame, and may come before each must prove its address.
_MOST, _HEARD, _UNPROVEN = 256, 4, 16
_WAITING_PACKETS, _PATIENCE = 8, 10.0


class Stranger:
    def __init__(self, host: str) -> None:
        self.host = host
        self.packets: list[tuple[bytes, Address]] = []


class Listener:
    def __init__(self, link: Link, configuration: QuicConfiguration) -> None:
        self._link, self._configuration = link, configuration
        self.strangers: dict[Connection, Stranger] = {}
        self._routes: dict[bytes, Connection] = {}
        self._turns: dict[str, deque[Connection]] = {}
        """The strangers that have packets waiting. Hosts take turns, so that one cannot starve the rest."""
        self._hosts: Counter[str] = Counter()
        self._key = secrets.token_bytes(32)

    def receive(self, now: float) -> list[Connection]:
        """Gives the strangers that have been heard."""
        counts: dict[Connection, int] = {}
        knocks = 0
        for packet, source in self._link.receive(_PACKETS):
            if len(packet) <= ID_LENGTH:
                continue
            is_long = packet[0] & _LONG_HEADER
            connection = self._routes.get(packet[6 : 6 + packet[5]] if is_long else packet[1 : 1 + ID_LENGTH])
            if not connection and is_long and len(packet) >= PACKET and knocks < _KNOCKS:
                knocks += 1
                connection = self._answer(packet, source)
            if not connection:
                continue
            if stranger := self.strangers.get(connection):
                self._keep(connection, stranger, packet, source)
            elif (count := counts.get(connection, 0)) < _PACKETS_EACH:
                counts[connection] = count + 1
                connection.receive(packet, source, now)
        return self._hear_strangers(now) if self._turns else []

    def tend_strangers(self, now: float) -> None:
        for connection in list(self.strangers):
            if connection.ending or now - connection.opened > _PATIENCE:
                self.drop(connection, Parting.FOR_NOW)
            else:
                connection.transmit(now)

    def admit(self, connection: Connection) -> None:
        """It is a stranger no more."""
        if stranger := self.strangers.pop(connection, None):
            self._hosts[stranger.host] -= 1
            if not self._hosts[stranger.host]:
                del self._hosts[stranger.host]
            if stranger.packets:
                self._turns[stranger.host].remove(connection)
                if not self._turns[stranger.host]:
                    del self._turns[stranger.host]

    def drop(self, connection: Connection, parting: Parting, reason: str = "") -> None:
        connection.close(parting, reason)
        self.admit(connection)
        for each in connection.ids:
            self._routes.pop(each, None)

    def _keep(self, connection: Connection, stranger: Stranger, packet: bytes, source: Address) -> None:
        if not stranger.packets:
            self._turns.setdefault(stranger.host, deque()).append(connection)
        if len(stranger.packets) < _WAITING_PACKETS:
            stranger.packets.append((packet, source))

    def _hear_strangers(self, now: float) -> list[Connection]:
        heard: list[Connection] = []
        while self._turns and len(heard) < _HEARD:
            host = next(iter(self._turns))
            queue = self._turns.pop(host)
            heard.append(connection := queue.popleft())
            if queue:
                self._turns[host] = queue
            stranger = self.strangers[connection]
            packets, stranger.packets = stranger.packets, []
            for packet, source in packets:
                connection.receive(packet, source, now)
        return heard

    def _answer(self, packet: bytes, source: Address) -> Connection | None:
        try:
            header = pull_quic_header(Buffer(data=packet), ID_LENGTH)
        except ValueError:
            return None
        if header.packet_type != QuicPacketType.INITIAL or header.version not in self._configuration.supported_versions:
            return None
        named, first = header.destination_cid, header.token[_PROOF:]
        is_proven = hmac.compare_digest(header.token, self._token(source, named, first))
        if not is_proven and len(self.strangers) >= _UNPROVEN:
            self._ask_for_proof(header, source)
            return None
        if len(self.strangers) >= _MOST:
            ((crowded, _),) = self._hosts.most_common(1)
            self.drop(next(each for each, its in self.strangers.items() if its.host == crowded), Parting.FOR_NOW)
        quic = Quic(
            configuration=self._configuration,
            original_destination_connection_id=first if is_proven else named,
            retry_source_connection_id=named if is_proven else None,
        )
        connection = Connection(quic, self._link, LARGEST_MESSAGE)
        connection.ids.append(named)
        self._routes.update(dict.fromkeys(connection.ids, connection))
        self.strangers[connection] = stranger = Stranger(_host_of(source))
        self._hosts[stranger.host] += 1
        return connection

    def _ask_for_proof(self, header: QuicHeader, source: Address) -> None:
        """QUIC's Retry, which keeps nothing here, and which a sender with a forged address never sees."""
        assert header.version is not None
        named, first = secrets.token_bytes(ID_LENGTH), header.destination_cid
        token = self._token(source, named, first)
        self._link.send(encode_quic_retry(header.version, named, header.source_cid, first, token), source)

    def _token(self, source: Address, named: bytes, first: bytes) -> bytes:
        return hmac.digest(self._key, repr((source, named, first)).encode(), "sha256")[:_PROOF] + first


def _host_of(source: Address) -> str:
    """One machine may have a whole /64 of IPv6."""
    host: str = source[0]
    return host if "." in host else str(ipaddress.ip_network((host.partition("%")[0], 64), strict=False))
