"""What one client has been told, and what it is told next."""

from collections import deque

import numpy as np

from venus._features.network.parts import Peer
from venus._features.network.protocol import Kind
from venus._features.network.sharing import messages, poses
from venus._features.network.sharing.catalog import REPEATS, Catalog, Ending
from venus._features.network.sharing.farewells import Farewell
from venus._features.network.sharing.kept import MOST_KEPT
from venus._features.network.sharing.poses import Flags, Ints
from venus._features.network.sharing.sight import Sight
from venus._features.network.sharing.system import Sharing

# In bytes. While more than this waits on the stream, changes pile up in the catalog, where each replaces the last.
_CLOGGED = 16 << 10
# In seconds. A burst, such as joining, holds the next update back for no longer.
_LONGEST_DEBT = 0.2
# Of the budget. Neither poses nor updates can starve the other.
_LEAST_FOR_POSES, _MOST_FOR_POSES = 0.4, 0.9
# In bytes, of a packet beyond its datagram.
_OVERHEAD = 45
# In seconds. A datagram goes at least so often, for the client to set its clock by.
_HEARTBEAT = 0.5
# In metres. An object so far away waits twice as long for its turn.
_FAR = 20.0
# Of objects that it never had. Those of its copies are bounded by the copies.
_MOST_FAREWELLS = 1024


class Viewer:
    def __init__(self, peer: Peer, sharing: Sharing, catalog: Catalog) -> None:
        self.peer, self._sharing, self._catalog = peer, sharing, catalog
        self._credit = 0.0
        """In bytes. Updates wait while it is spent, so that many changes slow each other down and clog nothing."""
        self.events: deque[tuple[int, bytes]] = deque()
        """Each with how many had been emitted before it."""
        self.early = 0
        """How many of those are from before the running scene."""
        self.event_bytes = 0
        self.told = 0
        """The catalog's tick when it was last brought up to date."""
        self._shown: Flags = np.zeros(0, np.bool_)
        self._has_copy: Flags = np.zeros(0, np.bool_)
        self._posted: Ints = np.zeros(0, np.int64)
        self._gone: deque[Ending] = deque()
        self._farewells: list[tuple[messages.Record, bytes]] = []
        """Each with its pose."""
        self._scene: object = None
        self._players: list[int] | None = None
        self._pace = 1.0, False
        self._posted_at, self._bytes_each = -np.inf, 13.0

    def follow(self, sight: Sight) -> None:
        """On each tick, as soon as the catalog is up to date."""
        catalog = self._catalog
        if more := len(catalog.slots) - len(self._shown):
            self._shown, self._has_copy = np.pad(self._shown, (0, more)), np.pad(self._has_copy, (0, more))
            self._posted = np.pad(self._posted, (0, more))
        has_moves = any(each.farewell and each.farewell.moved for each in catalog.ended)
        parents = self._shown_ids() if has_moves else ()
        for ending in catalog.ended:
            row, last = ending.row, ending.farewell
            is_due = self._has_copy[row] if row else catalog.is_of_scene(ending.id)
            if last and (self._shown[row] or self._needs_whole(sight, ending, last)):
                secrets = () if last.owner == self.peer.player else last.secrets
                since, origin = (self.told, None) if self._shown[row] else (0, last.origin)
                moved, pose = [], last.pose if origin or last.has_left else b""
                if last.moved and last.moved[0].parent in parents:
                    moved, pose = [last.moved[0]], last.moved[1]
                if record := last.item.record(since, secrets, origin, moved):
                    self._farewells.append((record, pose))
                is_due = True
            if is_due:
                self._gone.append(ending)
            self._shown[row] = self._has_copy[row] = False

    def flush(self, sight: Sight, budget: int) -> None:
        seen = sight.seen_by(self.peer.player)
        most_owed = _LONGEST_DEBT * self._sharing.settings.send_rate * budget
        self._credit = min(max(self._credit, -most_owed), 0) + budget
        if self._credit > 0 and self.peer.backlog <= _CLOGGED:
            self.catch_up(seen)
        self._post_poses(sight, seen, max(_LEAST_FOR_POSES * budget, _MOST_FOR_POSES * self._credit))

    def catch_up(self, seen: Flags) -> None:
        """Puts every change and event so far on the stream."""
        if not self._sharing.scene:
            return
        if self.early and self._scene:
            self._send_events(self.early)
        self.early = 0
        if self._may_have_news(seen):
            self._send_update(seen)
        if self.events:
            self._send_events(len(self.events))
        self._credit -= self.event_bytes
        self.event_bytes, self.told = 0, self._catalog.tick

    def _shown_ids(self) -> set[int]:
        """Of the objects that it has, with those that have only just ended."""
        ids = self._catalog.ids[: len(self._shown)].copy()
        for ending in self._catalog.ended:
            ids[ending.row] = ending.id
        return set(ids[self._shown].tolist())

    def _needs_whole(self, sight: Sight, ending: Ending, last: Farewell) -> bool:
        """For one that this client has yet to be shown."""
        may_be_in_event = last.item.share.is_mentioned and self.events and self.events[0][0] < ending.after
        if (ending.row and not may_be_in_event) or len(self._farewells) >= _MOST_FAREWELLS:
            return False
        return all(sight.is_near(self.peer.player, *each) for each in last.ranges)

    def _send_events(self, count: int) -> None:
        """An object that was destroyed after an event is still there for it."""
        for _ in range(count):
            self.peer.send(Kind.EVENT, self.events.popleft()[1])
            if not self.early and (gone := self._take_gone()):
                self.peer.send(Kind.GONE, messages.encode(gone))
            self.early = max(self.early - 1, 0)

    def _take_gone(self) -> list[int]:
        """Those that went before the next event."""
        gone = []
        while self._gone and not (self.events and self._gone[0].after > self.events[0][0]):
            gone.append(self._gone.popleft().id)
        return gone

    def _may_have_news(self, seen: Flags) -> bool:
        """Quickly, since on most ticks there is none."""
        catalog, sharing, pace = self._catalog, self._sharing, self._sharing.context.clock.pace
        return (
            self.told != catalog.tick - 1
            or bool(self._gone or self._farewells)
            or seen.tobytes() != self._shown.tobytes()
            or any(map(seen.item, catalog.touched))
            or (self._scene, self._players, self._pace) != (sharing.scene, sharing.players, (pace.scale, pace.paused))
        )

    def _send_update(self, seen: Flags) -> None:
        catalog, sharing, scene = self._catalog, self._sharing, None
        if sharing.scene and sharing.scene != self._scene:
            source, first_id, count = self._scene = sharing.scene
            kept = [each for node, each in sharing.kept.items() if node.kept and not node.doomed][:MOST_KEPT]
            keys = [] if sharing.lost_ids is None else sharing.scene_keys
            scene = messages.Scene(source.name, source.outline, first_id, count, keys, kept)
            self._gone = deque(each for each in self._gone if each.farewell)  # The others are gone by being left out.
            self._has_copy, self._shown = catalog.is_of_scene(catalog.ids), np.zeros_like(seen)
        shown, pace = self._shown, sharing.context.clock.pace
        is_new = seen > shown
        news = (seen & (is_new | (np.maximum(catalog.changed, catalog.posed) > self.told))).nonzero()[0]
        hidden = ((self._has_copy if scene else shown) > seen).nonzero()[0]
        players = None if sharing.players == self._players else sharing.players
        gone = self._take_gone()
        is_news = len(news) or len(hidden) or scene or gone or self._farewells or players is not None
        if not is_news and self._pace == (pace.scale, pace.paused):
            return
        fresh = is_new[news]
        described, posed = fresh | (catalog.changed[news] > self.told), news[fresh | (catalog.posed[news] > self.told)]
        since = np.where(fresh, 0, self.told)[described].tolist()
        changes = zip(news[described].tolist(), since, strict=True)
        records = [record for each in changes if (record := catalog.record(*each, self.peer.player))]
        exact = poses.exact(catalog.ids[posed], catalog.moved[posed] <= catalog.tick - REPEATS, catalog.poses[posed])
        records += [record for record, _ in self._farewells]
        exact += b"".join(pose for _, pose in self._farewells)
        self._farewells.clear()
        self._pace, self._players = (pace.scale, pace.paused), list(sharing.players)
        update = messages.Update(
            catalog.time, scene, players, *self._pace, gone, catalog.ids[hidden].tolist(), records, exact
        )
        self.peer.send(Kind.UPDATE, message := messages.pack(update))
        self._credit -= len(message)
        self._shown, self._has_copy = seen.copy(), self._has_copy | seen

    def _post_poses(self, sight: Sight, seen: Flags, room: float) -> None:
        catalog, movers, bodies = self._catalog, self._catalog.movers, []
        if movers and len(chosen := (seen & self._shown).take(movers.rows).nonzero()[0]):
            if len(chosen) > (most := max(int(room / self._bytes_each), 1)):
                rows = movers.rows[chosen]
                distances = np.sqrt(sight.squared_distances(self.peer.player)[rows].clip(0, (10 * _FAR) ** 2))
                urgency = (catalog.tick - self._posted[rows]) / (_FAR + distances)
                chosen = np.sort(chosen[np.argpartition(-urgency, most)[:most]])
                self._posted[movers.rows[chosen]] = catalog.tick
            # The last is the shortest. Sent first, it shares a packet with what has been posted before.
            bodies = movers.datagrams(chosen)[::-1]
            size = sum(map(len, bodies)) + len(bodies) * (_OVERHEAD + poses.HEAD.size)
            self._bytes_each = min(size / len(chosen), 45)
            self._credit -= size
        elif catalog.time - self._posted_at >= _HEARTBEAT:
            bodies = [b""]
        for body in bodies:
            self._posted_at = catalog.time
            self.peer.post(Kind.POSES, poses.HEAD.pack(catalog.time) + body)

    def has(self, row: int) -> bool:
        return row < len(self._shown) and bool(self._shown[row])
