"""What the server has found out about one shared object, detail by detail."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from msgspec import Raw

from venus._features.network.sharing import chunks, field_values
from venus._features.network.sharing.messages import Detail, Origin, Own, Record, encode
from venus._features.network.sharing.shares import Share
from venus._scene.columns import Component
from venus._scene.node import Node


@dataclass(eq=False, slots=True)
class Item:
    share: Share
    row: int
    """In the catalog. It is 0 for one that ended before its first send."""
    rank: int = 0
    own: Own | None = None
    parent: Node | None = None
    components: dict[tuple[str, int], Component] = field(default_factory=dict)
    """These two are as of `own`."""
    details: dict[tuple[Any, ...], tuple[int, Raw]] = field(default_factory=dict)
    """Each with the tick on which it changed."""
    doings: dict[tuple[str, int], list[Any]] = field(default_factory=dict)
    chunked: dict[tuple[str, str], tuple[Component, chunks.Chunks]] = field(default_factory=dict)
    """By type and field, the component that had it last and what clients have been told."""

    def put(self, key: tuple[Any, ...], detail: Detail, tick: int) -> bool:
        """Gives whether it is news."""
        raw, before = Raw(encode(detail)), self.details.get(key)
        if before and before[1] == raw:
            return False
        self.details[key] = tick, raw
        return True

    def put_own(self, own: Own, tick: int) -> bool:
        """As `put`. What was known of the components that it has lost goes."""
        self.own, self.parent = own, self.share.node.parent
        self.components = components = dict(field_values.numbered(self.share.node))
        for key in [key for key in self.details if key[0] in ("fields", "doing") and key[1:] not in components]:
            del self.details[key]
            self.doings.pop(key[1:], None)
        return self.put(("own",), own, tick)

    def origin(self) -> Origin:
        share = self.share
        return Origin(*share.source, share.key, share.head.node.id)

    def record(
        self, since: int, secrets: Iterable[str], origin: Origin | None, more: Iterable[Detail] = ()
    ) -> Record | None:
        """What has changed after a tick, if anything has."""
        hidden = [("synced", name) for name in secrets]
        details = [raw for name, (tick, raw) in self.details.items() if tick > since and name not in hidden]
        return Record(self.share.id, origin, Raw(encode([*details, *more]))) if details else None
