"""What became of an object between the last send and its end, which clients would otherwise miss."""

import numpy as np
from msgspec.structs import replace
from pyglm import glm

from venus._features.network.sharing import field_values, poses
from venus._features.network.sharing.components import NETWORKED, synced
from venus._features.network.sharing.items import Item
from venus._features.network.sharing.messages import Doing, Fields, Own, Synced
from venus._features.network.sharing.shares import Share
from venus._features.network.sharing.system import Sharing
from venus._scene import space
from venus._scene.graph import Graph


class Farewell:
    """It is made as the object is doomed. Lua then adds the synced fields."""

    def __init__(self, sharing: Sharing, item: Item, tick: int, epoch: float, above: Share | None) -> None:
        """`epoch` began with the last tick. `above` is its parent, if a client that lacks them both gets that too."""
        self.item, self._tick, self._is_predicted = item, tick, sharing.is_predicted(item.share)
        self.owner: int = item.share.head["owner"]
        self.secrets: tuple[str, ...] = item.share.head["sync_owner"]
        self.origin = item.origin()
        self.pose = b""
        self.ranges: list[tuple[glm.dvec3, float]] = []
        """For a client that lacks it: each place that a player must be near, and how near."""
        node, graph, time = item.share.node, sharing.context.graph, sharing.context.clock.now[3]
        own = item.own or Own(node.name, above.id if above else 0, True, (), False, [])
        self.has_left = bool(item.own) and item.parent is not node.parent
        """Its parent, which may end before it does. It then ends as a root, on a client that lacks the new one."""
        if self.has_left or item.share.is_mentioned or not item.row:
            self._place(graph, item.share, is_root=self.has_left or not own.parent)
        changes = {"name": node.name, "tags": node.tags, "components": field_values.kinds(node)}
        described = item.components
        item.put_own(replace(own, parent=0 if self.has_left else own.parent, **changes), tick)
        self.moved: tuple[Own, bytes] | None = None
        """For a client that has the new one: what to send in addition, and its pose there."""
        if self.has_left and (parent := node.parent) and parent.parent:
            self.moved = replace(own, parent=parent.id, **changes), _pose(graph, item.share, is_root=False)
            item.details["own",] = tick, item.details["own",][1]  # It is news, though it may have been a root before.
        names = synced(item.share.head)
        item.details = {key: each for key, each in item.details.items() if key[0] != "synced" or key[1] in names}
        for key, component in item.components.items():
            if described.get(key) is component and component.columns.stamp_of(component.row) < epoch:
                continue
            item.put(("fields", *key), Fields(*key, field_values.export(component, sharing.id_of)), tick)
            doing = graph.observers[component.kind].doing(component)
            if doing and any(doing) and doing != item.doings.get(key):
                item.put(("doing", *key), Doing(*key, doing, time), tick)

    def put_field(self, name: str, value: bytes) -> None:
        if name:
            self.item.put(("synced", name), Synced(name, value, self._is_predicted), self._tick)
        elif value:
            self.item.put(("switches",), Synced(name, value), self._tick)

    def _place(self, graph: Graph, share: Share, is_root: bool) -> None:
        node, store = share.node, graph.store
        self.pose = _pose(graph, share, is_root)
        heads = [head for each in node.lineage() if (head := each.component(NETWORKED))]
        self.ranges = [(space.pose(store, head.node.slot)[0], head["range"]) for head in heads if head["range"]]
        if share.head["range"] and share.head not in heads:
            self.ranges.append((space.pose(store, node.slot)[0], share.head["range"]))


def _pose(graph: Graph, share: Share, is_root: bool) -> bytes:
    store, slot = graph.store, share.node.slot
    if is_root:
        place, turn, scale = space.pose(store, slot)
        pose = np.array([[*place, *space.xyzw(turn), *scale]])
    else:
        pose = poses.read(store, np.array([slot]))
    return poses.exact(np.array([share.id]), np.array([True]), pose) if np.isfinite(pose).all() else b""


def is_worth_sending(graph: Graph, share: Share) -> bool:
    """Of one that is doomed before its first send."""
    return share.is_mentioned or any(
        any(graph.observers[each.kind].doing(each) or ()) for each in share.node.components
    )
