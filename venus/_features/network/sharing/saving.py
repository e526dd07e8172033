"""What a save has of shared objects, so that it can be served as a room."""

from typing import Annotated

from msgspec import Meta, Struct

from venus._base.errors import Refusal
from venus._base.saved_numbers import Count
from venus._features.network.sharing.components import NETWORKED
from venus._features.network.sharing.kept import Kept
from venus._features.network.sharing.shares import Share, Source, stray_head
from venus._features.network.sharing.system import Sharing
from venus._scene.columns import Component

Name = Annotated[str, Meta(max_length=4096)]


class ServedScene(Struct):
    name: Name
    outline: Count
    first_id: Count
    count: Count
    """UI too."""
    keys: list[Count]
    kept: dict[Count, Kept]
    """By slot."""


class SharedState(Struct):
    sources: list[tuple[bool, Name, Count]]
    shares: list[tuple[Count, Count, Count, Count]]
    """Its slot, that of its head or else 0, its source's place in `sources`, and its key."""
    players: Annotated[list[Annotated[int, Meta(ge=1, lt=2**31)]], Meta(max_length=1000)]
    served: ServedScene | None


def capture(sharing: Sharing) -> SharedState:
    shares = sorted(sharing.shares.values(), key=lambda share: share.node.id)
    sources = {source: number for number, source in enumerate(dict.fromkeys(share.source for share in shares))}
    rows = [(each.node.slot, each.head.node.slot, sources[each.source], each.key) for each in shares]
    served = None
    if sharing.role == "server" and sharing.scene:
        (_, name, outline), first_id, _ = sharing.scene
        kept = {node.slot: each for node, each in sharing.kept.items() if not node.doomed}
        served = ServedScene(name, outline, first_id, len(sharing.scene_ids), sharing.scene_keys, kept)
    return SharedState([each[:] for each in sources], rows, sharing.players, served)


def restore(sharing: Sharing, state: SharedState) -> list[Share]:
    graph, shares = sharing.context.graph, dict[int, Share]()
    sharing.players = sorted(set(state.players))
    if sharing.role == "server" and (scene := state.served):
        sharing.scene = Source(True, scene.name, scene.outline), scene.first_id, len(scene.keys)
        sharing.scene_ids, sharing.scene_keys = range(scene.first_id, scene.first_id + scene.count), scene.keys
        sharing.kept = dict(zip(graph.saved_nodes(list(scene.kept)), scene.kept.values(), strict=True))
    for slot, head_slot, source, key in state.shares:
        node, above = graph.saved_nodes((slot, head_slot or slot))
        head: Component | None = above.component(NETWORKED)
        if not head_slot:
            head = stray_head(graph)
        if not head or node.ui or source >= len(state.sources):
            raise Refusal("it is damaged: a shared object is of no file")
        shares[slot] = Share(node.id, node, head, Source(*state.sources[source]), key)
    return list(shares.values())
