"""What one client has been told, and what it is told next."""

import numpy as np

from venus._features.network.parts import Peer
from venus._features.network.protocol import Kind
from venus._features.network.sharing import messages, poses
from venus._features.network.sharing.allowance import Allowance
from venus._features.network.sharing.catalog import REPEATS, Catalog
from venus._features.network.sharing.poses import Flags, Ints
from venus._features.network.sharing.sight import Sight
from venus._features.network.sharing.system import Sharing

# In bytes. While more than this waits on the stream, changes pile up in the catalog, where each replaces the last.
_CLOGGED = 16 << 10
# In bytes, of a packet beyond its datagram.
_OVERHEAD = 45
# In seconds. A datagram goes at least so often, for the client to set its clock by.
_HEARTBEAT = 0.5
# In metres. An object so far away waits twice as long for its turn.
_FAR = 20.0


class Viewer:
    def __init__(self, peer: Peer, sharing: Sharing, catalog: Catalog) -> None:
        self.peer, self._sharing, self._catalog = peer, sharing, catalog
        self.allowance = Allowance(1 / sharing.settings.send_rate)
        self.events: list[bytes] = []
        self.event_bytes = 0
        self.told = 0
        """The catalog's tick when it was last brought up to date."""
        self._shown: Flags = np.zeros(0, np.bool_)
        self._has_copy: Flags = np.zeros(0, np.bool_)
        self._posted: Ints = np.zeros(0, np.int64)
        self._gone: list[int] = []
        self._scene: object = None
        self._players: list[int] | None = None
        self._pace = 1.0, False
        self._datagrams, self._posted_at, self._bytes_each = 0, -np.inf, 13.0

    def follow(self) -> None:
        """On each tick, as soon as the catalog is up to date."""
        catalog = self._catalog
        if more := len(catalog.slots) - len(self._shown):
            self._shown, self._has_copy = np.pad(self._shown, (0, more)), np.pad(self._has_copy, (0, more))
            self._posted = np.pad(self._posted, (0, more))
        for row, number in catalog.ended:
            if self._has_copy[row] or not row:
                self._gone.append(number)
            self._shown[row] = self._has_copy[row] = False

    def flush(self, sight: Sight, budget: int) -> None:
        seen = sight.seen_by(self.peer.player)
        self.allowance.begin_tick()
        if self._sharing.scene and self.allowance.allows_update and self.peer.backlog <= _CLOGGED:
            self._send_update(seen)
            for event in self.events:
                self.peer.send(Kind.EVENT, event)
            self.allowance.spend(self.event_bytes)
            self.events, self.event_bytes, self.told = [], 0, self._catalog.tick
        self._post_poses(sight, seen, min(budget, self.allowance.for_poses))

    def _send_update(self, seen: Flags) -> None:
        catalog, sharing, scene = self._catalog, self._sharing, None
        if sharing.scene and sharing.scene != self._scene:
            source, first_id, count = self._scene = sharing.scene
            scene, self._gone = messages.Scene(source.name, first_id, count), []
            self._has_copy, self._shown = catalog.is_of_scene(catalog.ids), np.zeros_like(seen)
        shown, pace = self._shown, sharing.context.clock.pace
        is_new = seen > shown
        news = (seen & (is_new | (np.maximum(catalog.changed, catalog.posed) > self.told))).nonzero()[0]
        hidden = ((self._has_copy if scene else shown) > seen).nonzero()[0]
        players = None if sharing.players == self._players else sharing.players
        if not (len(news) or len(hidden) or scene or self._gone or players is not None):
            if self._pace == (pace.scale, pace.paused):
                return
        fresh = is_new[news]
        described, posed = fresh | (catalog.changed[news] > self.told), news[fresh | (catalog.posed[news] > self.told)]
        since = np.where(fresh, 0, self.told)[described].tolist()
        records = [catalog.record(*each, self.peer.player) for each in zip(news[described].tolist(), since, strict=True)]
        exact = poses.exact(catalog.ids[posed], catalog.moved[posed] <= catalog.tick - REPEATS, catalog.poses[posed])
        self._pace, self._players = (pace.scale, pace.paused), list(sharing.players)
        update = messages.Update(
            catalog.time, scene, players, *self._pace, self._gone, catalog.ids[hidden].tolist(), records, exact
        )
        self.peer.send(Kind.UPDATE, message := messages.pack(update))
        self.allowance.spend(len(message))
        self._shown, self._has_copy, self._gone = seen.copy(), self._has_copy | seen, []

    def _post_poses(self, sight: Sight, seen: Flags, room: float) -> None:
        catalog, movers, bodies = self._catalog, self._catalog.movers, []
        if movers and len(chosen := (seen & self._shown)[movers.rows].nonzero()[0]):
            if len(chosen) > (most := max(int(room / self._bytes_each), 1)):
                rows = movers.rows[chosen]
                distances = np.sqrt(np.minimum(sight.squared_distances(self.peer.player)[rows], (10 * _FAR) ** 2))
                urgency = (catalog.tick - self._posted[rows]) / (_FAR + distances)
                chosen = np.sort(chosen[np.argpartition(-urgency, most)[:most]])
            self._posted[movers.rows[chosen]] = catalog.tick
            bodies = list(movers.datagrams(chosen))
            size = sum(map(len, bodies)) + len(bodies) * (_OVERHEAD + poses.HEAD.size)
            self._bytes_each = min(size / len(chosen), 45)
            self.allowance.spend(size)
        elif catalog.time - self._posted_at >= _HEARTBEAT:
            bodies = [b""]
        for body in bodies:
            self._datagrams, self._posted_at = (self._datagrams + 1) & 0xFFFF, catalog.time
            self.peer.post(Kind.POSES, poses.HEAD.pack(self._datagrams, catalog.time) + body)

    def has(self, row: int) -> bool:
        return row < len(self._shown) and bool(self._shown[row])
