"""A client's session: joins, reconnects when the server falls silent, and gives up after the grace."""

import itertools
import secrets

from venus._base.clock import Now
from venus._base.errors import Refusal
from venus._base.project import YAML_SUFFIXES
from venus._features.feature import Context
from venus._features.network.parts import ClientPart
from venus._features.network.protocol import BACKLOG, QUIT, SILENCE, Kind, Malformed
from venus._features.network.sessions.invite import Invite
from venus._features.network.sessions.keyring import Keyring
from venus._features.network.sessions.peer import ConnectedPeer
from venus._features.network.sessions.records import TOKEN, Edition, Hello, Ticket, as_text, decode, encode
from venus._features.network.sessions.session import Session, Status, Survey
from venus._features.network.settings import NetworkSettings
from venus._features.network.transport.connection import Connection, Parting, Quic
from venus._features.network.transport.link import Address, Link
from venus._features.network.transport.tls import client_configuration

_PACKETS = 512
# How long each attempt waits for a first answer. QUIC doubles its waits, so a fresh one is quicker, but on a slow link.
_PATIENCE = (1.0, 1.0, 1.0, 3.0)
_WRONG_CERTIFICATE = "Fingerprints did not match"


class Client(Session[ClientPart]):
    messages_a_frame = 1024

    def __init__(
        self,
        context: Context,
        config: NetworkSettings,
        dialled: tuple[Link, Address],
        survey: Survey,
        invite: Invite,
        keyring: Keyring,
    ) -> None:
        super().__init__(context, config, dialled[0], survey)
        self.status = "joining"
        self.player: int | None = None
        self.players: list[int] = []
        """As the server last said. A part keeps it."""
        self.peer: ConnectedPeer | None = None
        self._server, self._invite, self._keyring = dialled[1], invite, keyring
        self._visit = secrets.token_bytes(TOKEN)
        self._patiences = itertools.cycle(_PATIENCE)
        self._deadline: float | None = None
        self._announced: Status = "offline"
        self._knock()

    def mark_joined(self) -> None:
        if self.peer:
            self._become("joined")

    def close(self) -> None:
        self._end("this client has left")

    def _knock(self) -> None:
        quic = Quic(configuration=client_configuration(self._invite.fingerprint))
        self._connection = Connection(quic, self.link, BACKLOG)
        self._connection.connect(self._server)
        self._patience, self._has_greeted = next(self._patiences), False

    def _receive(self, frame: Now) -> None:
        now, connection = self.now, self._connection
        self._become(self.status, self.reason)
        for packet, source in self.link.receive(_PACKETS):
            if source[:2] == self._server[:2]:
                connection.receive(packet, self._server, now)
        if not self.peer:
            self._shake_hands()
        if self.peer:
            self._read(self.peer, now)
        if self.status != "closed":
            self._settle(now)

    def _send(self, frame: Now) -> None:
        if self.status == "closed":
            return
        is_tick, connection = self._is_tick(frame), self._connection
        if is_tick and self.peer:
            self._flush(self.peer)
        # A long message from the server goes only as fast as it is acknowledged.
        is_receiving = connection.unread or self.status != "joined"
        if is_tick or is_receiving or connection.is_due or self.now >= connection.next_turn:
            connection.transmit(self.now)

    def _shake_hands(self) -> None:
        connection = self._connection
        if not connection.is_secure:
            return
        if not self._has_greeted:
            self._greet()
        try:
            kind = connection.next_kind()
            if kind == Kind.WELCOME:
                self._enter(decode(connection.take_body(), Ticket))
            elif kind == Kind.DIFFERENT:
                self._compare(decode(connection.take_body(), Edition))
            elif kind is not None:
                raise Malformed("it came in place of a welcome")
        except Malformed as error:
            self._warn(None, str(error))
            self._end(f"a malformed message: {error}")

    def _greet(self) -> None:
        keys, self._has_greeted = self._keyring, True
        hello = Hello(self._invite.secret, keys.key, self._visit, self.edition.digest(), keys.ticket, bool(self.player))
        self._connection.send(Kind.HELLO.to_bytes() + encode(hello))

    def _compare(self, server: Edition) -> None:
        """The server's first scene may be a file that this end had no cause to read."""
        unread = [
            name for name in server.files if name not in self.edition.files and name.lower().endswith(YAML_SUFFIXES)
        ]
        if len(unread) == 1 and self.scene is None:
            self.scene = unread[0]
            self.files_edited()
            if self.edition.digest() == server.digest():
                self._greet()
                return
        self._end(self.edition.differences(server))

    def _enter(self, ticket: Ticket) -> None:
        if self.player not in (None, ticket.player):
            raise Malformed("a welcome for another player")
        try:
            self._keyring.keep(ticket)
        except Refusal as refusal:
            self.context.journal.warning("network", str(refusal))
        self.player, self._deadline = ticket.player, None
        self.peer = ConnectedPeer(self._connection, ticket.player, self._visit)
        for part in self.parts:
            part.connected(self.peer)

    def _settle(self, now: float) -> None:
        connection, peer = self._connection, self.peer
        ending = connection.ending
        if peer and peer.dismissal is not None:
            self._end(peer.dismissal)
        elif ending and ending.parting is Parting.FOR_GOOD:
            self._end(as_text(ending.reason) or "the server has thrown this player out")
        elif ending and not connection.is_secure and ending.reason.startswith(_WRONG_CERTIFICATE):
            self._end(f"the server at {self._invite.place} does not have the certificate with the invite's fingerprint")
        elif peer:
            if self._is_lost(peer, now):
                self._disconnect(Parting.FOR_NOW)
                self._deadline = now + self.config.grace
                self._knock()
                self._become("joining" if self.status == "joining" else "reconnecting", self._why_lost(connection))
        elif self._deadline is None:
            self._deadline = now + max(self.config.grace, SILENCE)
        elif now >= self._deadline:
            lost = "the connection is lost: " * bool(self.player)
            self._end(f"{lost}there is no answer from {self._invite.place}")
        elif now - connection.opened >= (self._patience if ending or connection.heard is None else SILENCE):
            connection.close(Parting.FOR_NOW)
            self._knock()

    def _why_lost(self, connection: Connection) -> str:
        return as_text(connection.ending.reason if connection.ending else "") or "the server is silent"

    def _disconnect(self, parting: Parting) -> None:
        self._connection.close(parting)
        peer, self.peer = self.peer, None
        if peer:
            for part in self.parts:
                part.disconnected(peer)

    def _end(self, reason: str) -> None:
        if self.status == "closed":
            return
        self.status, self.reason = "closed", reason
        self.context.runtime.quit_requests += reason == QUIT
        try:
            self._disconnect(Parting.FOR_GOOD)
        finally:
            self.abandon()
        for part in self.parts:
            part.closed()
        self._become("closed", reason)

    def _become(self, status: Status, reason: str | None = None) -> None:
        self.status, self.reason = status, reason
        if status != self._announced:
            self._announced = status
            self.context.engine.announce("venus:net_status", status, reason)

    def _warn(self, peer: ConnectedPeer | None, detail: str) -> None:
        self.context.journal.warning("network", f"the server sent a malformed message: {detail}")
