"""One QUIC connection: messages on one stream, posts in datagrams, and a heartbeat. Nothing received makes it raise."""

import logging
from collections import deque
from collections.abc import Callable
from enum import IntEnum
from types import FunctionType
from typing import Any, NamedTuple

from qh3.quic import events
from qh3.quic.connection import QuicConnection
from qh3.quic.tls_bridge import QuicTlsBridge

from venus._features.network.protocol import BACKLOG, Malformed
from venus._features.network.transport.link import Address, Link

_STREAM, _PREFIX = 0, 4
_HEARTBEAT, _LONGEST_PAUSE = 0.25, 0.1
_MOST_POSTS = 256
# Nothing acknowledges the packet that closes a connection, so it is sent several times.
_FAREWELLS = 3


class Parting(IntEnum):
    """QUIC's application error code."""

    FOR_NOW = 0
    FOR_GOOD = 1


class Ending(NamedTuple):
    parting: Parting
    reason: str


class Quic(QuicConnection):
    # qh3 logs a warning, in the other end's words, whenever that closes a connection. This is the same method with a
    # logger that stays silent, so the host's other uses of qh3 keep theirs.
    _drain_core = FunctionType(
        QuicConnection._drain_core.__code__,
        {**QuicConnection._drain_core.__globals__, "logger": logging.Logger("quic", logging.CRITICAL)},
    )

    def _create_tls(self, remote_source_cid: bytes | None) -> QuicTlsBridge:
        bridge = super()._create_tls(remote_source_cid)
        # It is random, and with it the size of a packet, which would keep a simulated network from repeating.
        bridge.grease_transport_parameter = 27
        bridge.tls.handshake_extensions = [
            (kind, bridge.serialize_transport_parameters()) for kind, _ in bridge.tls.handshake_extensions
        ]
        return bridge


class Connection:
    def __init__(self, quic: Quic, link: Link, largest: int) -> None:
        """`largest` is the limit on a message from the other end."""
        self.quic, self._link, self._largest = quic, link, largest
        self.opened = self._posted = link.now
        self.heard: float | None = None
        """When something last came that only the other end could have made."""
        self.is_secure = False
        """Whether the TLS handshake is complete."""
        self.ending: Ending | None = None
        self.posts: deque[bytes] = deque(maxlen=_MOST_POSTS)
        self.ids: list[bytes] = [quic.host_cid]
        """Those that the other end may address it by."""
        self.is_due = True
        """Whether anything has been queued since `transmit`."""
        self.next_turn = 0.0
        """When to `transmit` at the latest, however rare the send ticks are."""
        self.packets_sent = 0
        self._has_unsent = False
        self._unread = bytearray()
        self._fault: str | None = None

    @property
    def rtt(self) -> float:
        return (self.quic._core and self.quic._core.smoothed_rtt) or 0.0

    @property
    def packets_lost(self) -> int:
        return self.quic._core.loss_total if self.quic._core else 0

    @property
    def is_stalled(self) -> bool:
        """Whether acknowledgements have stopped coming."""
        return bool(self.quic._core and self.quic._core.pto_count > 1)

    @property
    def unsent(self) -> int:
        """It is asked for several times a tick, and only `send` can raise it from 0."""
        size = self._has_unsent and self._call(self.quic.get_send_buffer_size)
        self._has_unsent = bool(size)
        return size or 0

    @property
    def unread(self) -> int:
        return len(self._unread)

    @property
    def has_news(self) -> bool:
        return bool(self.posts or self._unread or self._fault)

    def connect(self, address: Address) -> None:
        self._call(self.quic.connect, address, self._link.now)

    def receive(self, packet: bytes, source: Address, now: float) -> None:
        self._call(self.quic.receive_datagram, packet, source, now)
        while event := self.quic.next_event():
            self.heard = now
            if type(event) is events.DatagramFrameReceived:
                if event.data:
                    self.posts.append(event.data)
            else:
                self._take(event)
        # The event for it comes only after three more round trips.
        if (closed := self.quic._close_event) and not self.ending:
            is_meant = closed.frame_type is None and closed.error_code == Parting.FOR_GOOD
            self.ending = Ending(Parting.FOR_GOOD if is_meant else Parting.FOR_NOW, closed.reason_phrase)

    def next_kind(self) -> int | None:
        """The first byte of the next message, if all of that has come. It may raise Malformed."""
        unread = self._unread
        if self._fault:
            raise Malformed(self._fault)
        if len(unread) < _PREFIX:
            return None
        size = int.from_bytes(unread[:_PREFIX])
        if not 0 < size <= self._largest:
            raise Malformed(f"a message of {size:,} bytes, where the limit is {self._largest:,}")
        return unread[_PREFIX] if len(unread) >= _PREFIX + size else None

    def take_body(self) -> bytes:
        """Of the message that `next_kind` has found."""
        end = _PREFIX + int.from_bytes(self._unread[:_PREFIX])
        body = bytes(self._unread[_PREFIX + 1 : end])
        del self._unread[:end]
        return body

    def send(self, message: bytes) -> None:
        self.is_due = self._has_unsent = True
        self._call(self.quic.send_stream_data, _STREAM, len(message).to_bytes(_PREFIX) + message)

    def post(self, message: bytes) -> None:
        self.is_due, self._posted = True, self._link.now
        self._call(self.quic.send_datagram_frame, message)

    def transmit(self, now: float) -> None:
        if self.is_secure and now - self._posted >= _HEARTBEAT:
            self.post(b"")
        self._call(self._transmit, now, 1)
        # QUIC paces a long message, which would crawl at one burst a tick.
        self.is_due, self.next_turn = False, now + (0 if self.unsent else _LONGEST_PAUSE)

    def close(self, parting: Parting, reason: str = "") -> None:
        """What has been sent gets one chance to arrive first."""
        now = self._link.now
        self._call(self._transmit, now, 1)
        self._call(self.quic.close, parting, None, reason)
        self._call(self._transmit, now, _FAREWELLS)
        self.ending = self.ending or Ending(parting, reason)
        # qh3's objects form a cycle, and the collector cannot see how much native memory that holds.
        self.quic._core = self.quic._tls = None

    def _transmit(self, now: float, times: int) -> None:
        quic = self.quic
        if (timer := quic.get_timer()) is not None and timer <= now:
            quic.handle_timer(now)
        for packet, to in quic.datagrams_to_send(now) * times:
            self.packets_sent += 1
            self._link.send(packet, to)

    def _take(self, event: events.QuicEvent) -> None:
        match event:
            case events.StreamDataReceived(stream_id=0, end_stream=False):
                if len(self._unread) <= BACKLOG + _PREFIX:
                    self._unread += event.data
            case events.StreamDataReceived() | events.StreamReset() | events.StopSendingReceived():
                self._fault = "a stream was opened or closed"
            case events.HandshakeCompleted():
                self.is_secure = True

    def _call(self, method: Callable[..., Any], *arguments: object) -> Any:
        if self.ending:
            return None
        try:
            return method(*arguments)
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A panic in qh3's Rust is no Exception.
            self.ending = Ending(Parting.FOR_NOW, str(error))
            return None
