"""The server's part: it builds each player's character, and keeps every client's copies up to date."""

from venus._base.errors import Refusal
from venus._features.network.parts import Peer, ServerPart
from venus._features.network.protocol import BACKLOG
from venus._features.network.sessions.server import Server
from venus._features.network.sharing.catalog import Catalog
from venus._features.network.sharing.sight import Sight
from venus._features.network.sharing.system import Sharing
from venus._features.network.sharing.viewer import Viewer
from venus._scene.node import Node

# In bytes, from one send to the next. Far more would fill every client's backlog at once.
_MOST_EMITTED = BACKLOG // 4


class SharingServer(ServerPart):
    def __init__(self, sharing: Sharing, server: Server) -> None:
        sharing.become("server")
        sharing.players, sharing.kick, sharing.send_event = sorted(server.players), server.kick, self._send_event
        self._sharing, self._server, self._catalog = sharing, server, Catalog(sharing)
        self._viewers: dict[int, Viewer] = {}
        self._arriving: dict[int, list[tuple[int, bytes]]] = {}
        """The events for each player who has been admitted and is about to be connected."""
        self._sight: Sight | None = None
        self._emitted = 0
        sharing.on_leave = self._leave_scene
        sharing.context.stage.on_clear.append(self._begin_scene)

    def sees(self, player: int, number: int) -> Node | None:
        """The object with that id, unless it is out of the player's range."""
        share, viewer = self._sharing.by_id.get(number), self._viewers.get(player)
        item = share and self._catalog.by_node.get(share.node)
        return item.share.node if item and viewer and viewer.has(item.row) else None

    def caught_up(self, peer: Peer) -> bool:
        """In a `flush`: whether every change and event so far is on its stream."""
        return self._viewers[peer.player].told == self._catalog.tick

    def admitted(self, player: int) -> None:
        self._arriving[player] = []
        self._sharing.add_player(player)

    def connected(self, peer: Peer) -> None:
        viewer = self._viewers[peer.player] = Viewer(peer, self._sharing, self._catalog)
        for event in self._arriving.pop(peer.player, ()):
            _queue(viewer, event)

    def disconnected(self, peer: Peer) -> None:
        del self._viewers[peer.player]

    def left(self, player: int) -> None:
        self._arriving.pop(player, None)
        self._sharing.remove_player(player)

    def tick(self) -> None:
        self._emitted = 0
        self._catalog.update(self._sharing.context.clock.now[3])
        self._sight = Sight(self._catalog, self._sharing.context.graph.store)
        for viewer in self._viewers.values():
            viewer.follow(self._sight)

    def flush(self, peer: Peer, budget: int) -> None:
        assert self._sight
        self._viewers[peer.player].flush(self._sight, budget)

    def catch_up(self, peer: Peer) -> None:
        assert self._sight
        self._viewers[peer.player].catch_up(self._sight.seen_by(peer.player))

    def closed(self) -> None:
        self._sharing.unhook()

    def _leave_scene(self) -> None:
        self._server.catch_up(list(self._server.peers.values()))
        self._catalog.is_clearing = True

    def _begin_scene(self) -> None:
        self._catalog.is_clearing = False
        for viewer in self._viewers.values():
            viewer.early = len(viewer.events)

    def _send_event(self, player: int, event: bytes) -> None:
        if self._emitted + len(event) > _MOST_EMITTED:
            raise Refusal(f"events are over the limit of {_MOST_EMITTED >> 20} MB from one send to the next")
        self._emitted += len(event)
        numbered = self._catalog.events, event
        self._catalog.events += 1
        for number, viewer in self._viewers.items():
            if player in (0, number):
                _queue(viewer, numbered)
        for number, events in self._arriving.items():
            if player in (0, number):
                events.append(numbered)


def _queue(viewer: Viewer, event: tuple[int, bytes]) -> None:
    if viewer.event_bytes > BACKLOG:
        return
    viewer.events.append(event)
    viewer.event_bytes += len(event[1])
    if viewer.event_bytes > BACKLOG:
        viewer.peer.throw_out(f"its backlog is over the limit of {BACKLOG >> 20} MB")
