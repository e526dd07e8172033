"""The server's account of every shared object, and of when each detail of it last changed.

It is brought up to date once on a send tick, with Python for only the objects that have changed.
"""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from venus._features.network.sharing import chunks, field_values, poses
from venus._features.network.sharing.components import NETWORKED, synced
from venus._features.network.sharing.farewells import Farewell, is_worth_sending
from venus._features.network.sharing.items import Item
from venus._features.network.sharing.layouts import Layouts
from venus._features.network.sharing.messages import Detail, Doing, Fields, Own, Progress, Record, Synced
from venus._features.network.sharing.poses import SCALE, Ints, Movers
from venus._features.network.sharing.shares import Share
from venus._features.network.sharing.system import Sharing
from venus._scene import bulk
from venus._scene.columns import SLOT, Component
from venus._scene.node import Node

REPEATS = 3
"""A pose is posted on so many ticks after its last change, in case of loss. Then it is sent whole, reliably."""
_CHANGE = struct.Struct("=3i")


class Ending(NamedTuple):
    row: int
    """Another may have it already. It is 0 for one that was never sent."""
    id: int
    after: int
    """How many events had been emitted."""
    farewell: Farewell | None


class Catalog:
    # By row. Row 0, and any that is free, has slot 0.
    ids: Ints
    slots: Ints
    parents: Ints
    """The row of its parent, if that is shared."""
    heads: Ints
    """The slot whose place counts for its range."""
    owners: Ints
    changed: Ints
    posed: Ints
    """The last ticks on which a detail changed, and on which its pose had to be sent whole."""
    moved: Ints
    scaled: Ints
    """The last on which its pose changed, and on which its scale did."""

    def __init__(self, sharing: Sharing) -> None:
        self._sharing, self._graph, self._runtime = sharing, sharing.context.graph, sharing.context.runtime
        self.tick, self.time = REPEATS + 1, 0.0
        self.items: list[Item | None] = [None]
        self.by_node: dict[Node, Item] = {}
        self.ended: list[Ending] = []
        """Those that have gone on this tick."""
        self.events = 0
        """How many have been emitted. The server's part counts them."""
        self.touched: list[int] = []
        """The rows that have news for the stream on this tick."""
        self.is_clearing = False
        """While a scene is torn down. Clients have just been brought up to date, so its objects need no farewells."""
        self.movers: Movers | None = None
        self._layouts = Layouts(sharing.context)
        self._free: list[int] = []
        self._new, self._old = dict.fromkeys(sharing.shares.values()), list[Ending]()
        self._fleeting: dict[Node | None, Share] = {}
        """Those that have ended since the last tick, and may be sent whole."""
        self._records: dict[tuple[int, int, bool], Record | None] = {}
        self._scene, self._epoch, self._is_watching = sharing.scene, 0.0, False
        self.ids, self.slots, self.parents, self.heads, self.owners = np.zeros((5, 1), np.int64)
        self.changed, self.posed, self.moved, self.scaled = np.zeros((4, 1), np.int64)
        self.ranges, self._revisions, self.poses = np.zeros(1), np.zeros(1), np.zeros((1, 10))
        self._flags: NDArray[np.uint8] = np.zeros(1, np.uint8)
        self._adrift, self._riding = np.zeros((2, 1), np.bool_)
        """Whether its parent is one that clients do not have, so that it travels as a root."""
        sharing.on_change = self._note

    def update(self, time: float) -> None:
        self.tick, self.time, self.is_clearing = self.tick + 1, time, False
        self._records.clear()
        new, store = self._enrol(), self._graph.store
        revisions, flags = store.revision[self.slots], store.flags[self.slots]
        stale = (revisions != self._revisions) | (flags != self._flags) | (self._scene != self._sharing.scene)
        stale[new] = True
        if self._scene != self._sharing.scene:
            self._layouts.forget_scenes()
        self._revisions, self._flags, self._scene = revisions, flags, self._sharing.scene
        items = [self._item(row) for row in (stale & (self.slots > 0)).nonzero()[0].tolist()]
        for item in dict.fromkeys(items + self._rank(items)):
            self._describe(item)
        self._find_set_fields()
        if self._is_watching:
            self._find_synced_fields()
        self._find_moves(new)
        self.touched = ((self.changed == self.tick) | (self.posed == self.tick)).nonzero()[0].tolist()

    def record(self, row: int, since: int, player: int) -> Record | None:
        """What has changed after a tick. Since 0, that is all."""
        key = row, since, self.owners.item(row) == player
        if key not in self._records:
            item = self._item(row)
            secrets = () if key[2] else item.share.head["sync_owner"]
            self._records[key] = (
                item.record(since, secrets, None)
                if since
                else item.record(0, secrets, item.origin(), self._progress(item))
            )
        return self._records[key]

    def _progress(self, item: Item) -> Iterator[Progress]:
        for key, component in item.components.items():
            if (
                key in item.doings
                and (seconds := self._graph.observers[component.kind].progress(component)) is not None
            ):
                yield Progress(*key, seconds)

    def _item(self, row: int) -> Item:
        item = self.items[row]
        assert item
        return item

    def _note(self, share: Share, exists: bool) -> None:
        if exists:
            self._new[share] = None
            return
        sharing, item, last = self._sharing, self.by_node.pop(share.node, None), None
        self._new.pop(share, None)
        if above := self._fleeting.get(share.node.parent):
            share.is_mentioned |= above.is_mentioned
        if not self.is_clearing and (item or is_worth_sending(self._graph, share)):
            last = Farewell(sharing, item or Item(share, 0), self.tick + 1, self._epoch, above)
            sharing.leaving[share.node] = last.put_field
            if share.is_mentioned or not item:
                self._fleeting[share.node] = share
        if item or last or self.is_of_scene(share.id):
            self._old.append(Ending(item.row if item else 0, share.id, self.events, last))

    def is_of_scene(self, ids: Any) -> Any:
        _, first, count = self._sharing.scene or (None, 0, 0)
        return (ids >= first) & (ids < first + count)

    def _enrol(self) -> list[int]:
        """Gives the new rows."""
        self.ended = self._old
        self._sharing.leaving, self._fleeting = {}, {}
        for row, *_ in self._old:
            if row:
                self.items[row] = None
                self.slots[row] = self.heads[row] = self.parents[row] = self.owners[row] = self.ids[row] = 0
                self.ranges[row] = self.moved[row] = self.scaled[row] = self._adrift[row] = 0
                self._free.append(row)
        if (lack := len(self._new) - len(self._free)) > 0:
            self._grow(max(lack, len(self.items) // 4))
        rows = []
        for share in self._new:
            rows.append(row := self._free.pop())
            self.items[row] = self.by_node[share.node] = Item(share, row)
            self.ids[row], self.slots[row] = share.id, share.node.slot
        self._new, self._old = {}, []
        return rows

    def _grow(self, more: int) -> None:
        self._free[:0] = reversed(range(len(self.items), len(self.items) + more))
        self.items += [None] * more
        for name, column in list(vars(self).items()):
            if isinstance(column, np.ndarray):
                setattr(self, name, np.concatenate([column, np.zeros((more, *column.shape[1:]), column.dtype)]))

    def _put(self, item: Item, key: tuple[Any, ...], detail: Detail) -> bool:
        """Gives whether it is news."""
        if is_news := item.put(key, detail, self.tick):
            self.changed[item.row] = self.tick
        return is_news

    def _rank(self, items: list[Item]) -> list[Item]:
        """Gives those of them and their siblings that have needed a new rank."""
        ranked = []
        for above in dict.fromkeys(self.by_node.get(item.share.node.parent) for item in items):  # type: ignore[arg-type]
            last = 0
            for item in filter(None, map(self.by_node.get, (above and above.share.node.children) or ())):
                if item.rank <= last:
                    item.rank = last + 1
                    ranked.append(item)
                last = item.rank
        return ranked

    def _describe(self, item: Item) -> None:
        node, row = item.share.node, item.row
        parent, above = self._sharing.id_of(node.parent), self.by_node.get(node.parent)  # type: ignore[arg-type]
        is_adrift = self._adrift[row] = self._sharing.is_adrift(node)
        self.parents[row], self._riding[row] = above.row if above else 0, field_values.rides(node)
        active, kinds = self._graph.is_live(node) if is_adrift else node.active, field_values.kinds(node)
        if item.put_own(Own(node.name, parent, active, node.tags, bool(node.kept), kinds, item.rank), self.tick):
            self.changed[row] = self.posed[row] = self.tick
        if switches := self._runtime.call(b"network.switches", node.slot, phase=False):
            self._put(item, ("switches",), Synced("", switches))
        self._govern(item)
        for (_, ordinal), component in item.components.items():
            self._describe_component(item, component, ordinal)

    def _govern(self, item: Item) -> None:
        head, row = item.share.head, item.row
        self.heads[row] = (head.node if head.node in self._sharing.shares else item.share.node).slot
        self.owners[row], self.ranges[row] = head["owner"], head["range"]

    def _describe_component(self, item: Item, component: Component, ordinal: int) -> None:
        kind = component.kind
        key = kind.name, ordinal
        is_news = self._put(item, ("fields", *key), Fields(*key, field_values.export(component, self._sharing.id_of)))
        doing = self._graph.observers[kind].doing(component)
        if doing is not None and doing != item.doings.get(key):
            item.doings[key] = doing
            self._put(item, ("doing", *key), Doing(*key, doing, self.time))
        for name in component.columns.edited_in_place:
            self._describe_chunks(item, component, name)
        if kind is NETWORKED and is_news:
            self._hand_over(item, synced(component))

    def _describe_chunks(self, item: Item, component: Component, name: str) -> None:
        key, now = (component.kind.name, name), component[name].chunks
        last, told = item.chunked.get(key) or (component, chunks.of_file(self._layouts, item.share, component, name))
        if last is not component:  # A client that has attached it anew begins with its file's again.
            item.details |= {each: (self.tick, raw) for each, (_, raw) in item.details.items() if each[1:3] == key}
            self.changed[item.row] = self.tick
        for cell, bits in chunks.differences(told, now):
            self._put(item, ("chunk", *key, cell), chunks.pack(component, name, cell, bits))
        item.chunked[key] = component, dict(now)

    def _hand_over(self, head: Item, names: list[str]) -> None:
        """A new owner is due what was secret, and the old one what it had predicted."""
        for key in [key for key in head.details if key[0] == "synced"]:
            del head.details[key]
        if names or self._is_watching:
            self._is_watching = True
            self._runtime.call(b"network.watch_fields", head.share.node.slot, phase=False)
        for member in self._sharing.members(head.share):
            self._govern(item := self.by_node[member.node])
            self.posed[item.row] = self.tick

    def _find_set_fields(self) -> None:
        graph, since = self._graph, self._epoch
        self._epoch = graph.store.advance()
        for kind in list(graph.types.values()) if since else ():
            columns = graph.columns(kind)
            if not kind.ui and columns.is_stamped_since(since):
                rows = columns.stamped_since(since)
                for row in rows[np.isin(columns.table()[rows, SLOT], self.slots)].tolist():
                    if (component := columns.components[row]) and (item := self.by_node.get(component.node)):
                        self._describe_component(item, component, component.node.all_of(kind).index(component))

    def _find_synced_fields(self) -> None:
        changes, at = self._runtime.call(b"network.changed_fields", phase=False), 0
        while at < len(changes):
            slot, name_size, size = _CHANGE.unpack_from(changes, at)
            middle = at + _CHANGE.size + name_size
            name, at = changes[at + _CHANGE.size : middle].decode(), middle + size
            self._put(self.by_node[self._graph.nodes[slot]], ("synced", name), Synced(name, changes[middle:at]))

    def _find_moves(self, new: list[int]) -> None:
        store, tick = self._graph.store, self.tick
        now = poses.read(store, self.slots)
        if len(adrift := self._adrift.nonzero()[0]):
            world = np.nan_to_num(np.hstack(bulk.world_poses(store, self.slots[adrift])))
            now[adrift] = np.where(world[:, poses.ROTATION].any(axis=1, keepdims=True), world, now[adrift])
        differs, self.poses = np.ascontiguousarray((now != self.poses).T), now
        counts = (self.slots > 0) & ~self._riding
        counts[new] = False
        self.moved[differs.any(axis=0) & counts] = self.scaled[differs[SCALE].any(axis=0) & counts] = tick
        self.posed[(self.moved == tick - REPEATS) | (self.scaled == tick - REPEATS)] = tick
        rows = (self.moved > tick - REPEATS).nonzero()[0]
        self.movers = (
            Movers(rows, self.ids[rows], now.take(rows, 0), self.scaled[rows] > tick - REPEATS) if len(rows) else None
        )
