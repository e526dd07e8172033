"""The server's session: admits clients as players, keeps their places while they are away, and sees them off."""

import hmac
import logging
import secrets
import socket
from contextlib import suppress

from msgspec.structs import replace

from venus._base.clock import Now
from venus._base.errors import Refusal
from venus._features.feature import Context
from venus._features.network.parts import ServerPart
from venus._features.network.protocol import Kind, Malformed
from venus._features.network.sessions.invite import Invite
from venus._features.network.sessions.peer import ConnectedPeer, as_reason
from venus._features.network.sessions.records import TOKEN, Hello, ServerState, decode, encode
from venus._features.network.sessions.roster import ELSEWHERE, GAVE_UP, Roster, Seat
from venus._features.network.sessions.session import Session, Survey
from venus._features.network.settings import NetworkSettings
from venus._features.network.transport import tls
from venus._features.network.transport.connection import Connection, Parting
from venus._features.network.transport.link import Link
from venus._features.network.transport.listener import Listener

_log = logging.getLogger("venus")
_CLOSED = "the server has closed"


def new_state() -> ServerState:
    return ServerState(*tls.new_certificate(), secrets.token_bytes(TOKEN), 0, {}, 1)


class Server(Session[ServerPart]):
    messages_a_frame = 64
    player = None

    def __init__(
        self, context: Context, config: NetworkSettings, link: Link, survey: Survey, state: ServerState
    ) -> None:
        """The players of `state` begin as if they had just lost their connections."""
        super().__init__(context, config, link, survey)
        self.status = "serving"
        host, port = link.address[:2]
        self._state = replace(state, port=port)
        host = socket.gethostname() if host in ("0.0.0.0", "::") else host
        self.invite = str(Invite(host, port, tls.fingerprint_of(state.certificate), state.secret))
        self.keeps_room = False
        """If so, its players are to reconnect when it closes, and none leaves."""
        self.peers: dict[int, ConnectedPeer] = {}
        """Those players that are connected."""
        self._listener = Listener(link, tls.server_configuration(state.certificate, state.key))
        self._roster = Roster(state, config.max_players, link.now)
        self._kicked: dict[int, str] = {}

    @property
    def players(self) -> list[int]:
        """In order, with those who are away."""
        return list(self._roster.seats)

    def state(self) -> ServerState:
        return replace(self._state, players=self._roster.saved(), next_player=self._roster.next_player)

    def kick(self, player: int, reason: str) -> None:
        """It leaves later in the frame, so a script may be running."""
        if player in self._roster.seats:
            self._kicked.setdefault(player, as_reason(reason))

    def catch_up(self, peers: list[ConnectedPeer]) -> None:
        """A send out of turn. No script may be running."""
        for part in self.parts if peers else ():
            part.tick()
        for peer in peers:
            for part in self.parts:
                part.catch_up(peer)

    def close(self) -> None:
        if self.status == "closed":
            return
        try:
            with suppress(Refusal):  # With no memory left, a room is still to be written if it can be.
                self.catch_up(list(self.peers.values()))
            if not self.keeps_room:
                for seat in list(self._roster.seats.values()):
                    self._see_off(seat, _CLOSED)
            for seat in self._roster.seats.values():
                self._disconnect(seat, Parting.FOR_NOW, _CLOSED)
            for part in self.parts:
                part.closed()
        finally:
            self.status, self.reason = "closed", _CLOSED
            self.abandon()

    def _receive(self, frame: Now) -> None:
        now = self.now
        for connection in self._listener.receive(now):
            self._hear_stranger(connection)
            connection.transmit(now)
        for peer in list(self.peers.values()):
            if peer.connection.has_news:
                self._read(peer, now)
        self._settle(now)

    def _send(self, frame: Now) -> None:
        now = self.now
        if not self._is_tick(frame):
            for peer in self.peers.values():
                if now >= peer.connection.next_turn:
                    peer.connection.transmit(now)
            return
        for part in self.parts:
            part.tick()
        for peer in (peers := list(self.peers.values())):
            self._flush(peer)
        for peer in peers:  # A loop of its own keeps QUIC's code in the processor's cache.
            peer.connection.transmit(now)
        self._listener.tend_strangers(now)
        self._settle(now)

    def _settle(self, now: float) -> None:
        if kicked := [self.peers[player] for player in self._kicked if player in self.peers]:
            self.catch_up(kicked)
            for each in kicked:
                each.throw_out(self._kicked[each.player])
        for seat in list(self._roster.seats.values()):
            if not (peer := self.peers.get(seat.player)):
                if seat.player in self._kicked or now - seat.away_since >= self.config.grace:
                    self._see_off(seat, self._kicked.get(seat.player, GAVE_UP))
            elif peer.dismissal is not None:
                self._see_off(seat, peer.dismissal)
            elif (ending := peer.connection.ending) and ending.parting is Parting.FOR_GOOD:
                self._see_off(seat, "this player has left")
            elif self._is_lost(peer, now):
                self._disconnect(seat, Parting.FOR_NOW)

    def _hear_stranger(self, connection: Connection) -> None:
        try:
            if connection.is_secure and not connection.ending and (kind := connection.next_kind()) is not None:
                if kind != Kind.HELLO or connection.unsent:
                    raise Malformed("it came in place of a hello")
                self._greet(connection, decode(connection.take_body(), Hello))
        except Malformed as error:
            self.context.journal.warning("network", f"a client sent a malformed message: {error}")
            self._listener.drop(connection, Parting.FOR_GOOD, f"a malformed message: {error}")
        except Refusal as refusal:
            self._listener.drop(connection, Parting.FOR_GOOD, str(refusal))

    def _greet(self, connection: Connection, hello: Hello) -> None:
        if not hmac.compare_digest(hello.secret, self._state.secret):
            raise Refusal("the invite's secret is wrong")
        roster = self._roster
        seat = roster.find(hello)
        roster.check(hello, seat)
        is_compared = seat and seat.visit == hello.visit and seat.is_compared
        if not is_compared and hello.edition != self.edition.digest():
            connection.send(Kind.DIFFERENT.to_bytes() + encode(self.edition))
            return
        is_new = seat is None
        seat = seat or roster.add(hello)
        if seat.visit != hello.visit:
            roster.end_visit(seat, ELSEWHERE)
            self._disconnect(seat, Parting.FOR_GOOD, ELSEWHERE)
        self._disconnect(seat, Parting.FOR_NOW)
        seat.visit, seat.is_compared, seat.away_since = hello.visit, True, self.now
        self._listener.admit(connection)
        peer = ConnectedPeer(connection, seat.player, hello.visit)
        peer.send(Kind.WELCOME, encode(roster.ticket(seat.player, seat.key)))
        for part in self.parts if is_new else ():
            part.admitted(seat.player)
        self.peers[seat.player] = peer
        for part in self.parts:
            part.connected(peer)
        if seat.player in self._kicked:
            peer.throw_out(self._kicked[seat.player])

    def _disconnect(self, seat: Seat, parting: Parting, reason: str = "") -> None:
        if peer := self.peers.pop(seat.player, None):
            seat.away_since = self.now
            self._listener.drop(peer.connection, parting, reason)
            for part in self.parts:
                part.disconnected(peer)

    def _see_off(self, seat: Seat, reason: str) -> None:
        self._disconnect(seat, Parting.FOR_GOOD, reason)
        self._roster.end_visit(seat, reason)
        del self._roster.seats[seat.player]
        self._kicked.pop(seat.player, None)
        for part in self.parts:
            part.left(seat.player)

    def _warn(self, peer: ConnectedPeer, detail: str) -> None:
        _log.warning("network: warning: player %d is disconnected for a malformed message: %s", peer.player, detail)
