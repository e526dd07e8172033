"""What an object did between the last send and its end, such as a burst, which clients would otherwise miss."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from msgspec import Raw
from pyglm import glm

from venus._features.network.sharing import field_values, poses
from venus._features.network.sharing.components import NETWORKED
from venus._features.network.sharing.messages import Detail, Doing, Fields, Origin, Own, Record, encode
from venus._features.network.sharing.shares import Share
from venus._scene import space
from venus._scene.graph import Graph
from venus._scene.node import Node

Doings = Mapping[tuple[str, int], list[Any]]


class Farewell(NamedTuple):
    record: Record
    pose: bytes = b""
    ranges: tuple[tuple[glm.dvec3, float], ...] = ()
    """For one that was never sent: each place that a player must be near, and how near."""


def farewell(
    graph: Graph, share: Share, told: Doings | None, time: float, id_of: Callable[[Node | None], int]
) -> Farewell | None:
    """As it is doomed. With nothing `told`, no client has it, so it comes whole and as a root."""
    node, store, details = share.node, graph.store, list[Detail]()
    for key, component in field_values.numbered(node):
        doing = graph.observers[component.kind].doing(component)
        if doing and any(doing) and doing != (told or {}).get(key):
            details += Fields(*key, field_values.export(component, id_of)), Doing(*key, doing, time)
    if not details:
        return None
    if told is not None:
        return Farewell(Record(share.id, None, Raw(encode(details))))
    own = Own(node.name, 0, True, node.tags, False, [each.kind.name for each in node.components])
    origin = Origin(*share.source, share.index, share.head.node.id)
    place, turn, scale = space.pose(store, node.slot)
    pose = np.array([[*place, *space.xyzw(turn), *scale]])
    if not np.isfinite(pose).all():
        return None
    heads = [head for each in node.lineage() if (head := each.component(NETWORKED))]
    ranges = [(space.pose(store, head.node.slot)[0], head["range"]) for head in heads if head["range"]]
    if share.head["range"] and share.head not in heads:
        ranges.append((place, share.head["range"]))
    exact = poses.exact(np.array([share.id]), np.array([True]), pose)
    return Farewell(Record(share.id, origin, Raw(encode([own, *details]))), exact, tuple(ranges))
