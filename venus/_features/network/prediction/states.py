"""All of a predicted object that is compared and rewound, as either end reads it."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import msgspec
from pyglm import glm

from venus._features.feature import Context
from venus._features.network.prediction.surroundings import Characters
from venus._features.network.sharing.shares import Share
from venus._features.network.sharing.system import Sharing
from venus._scene import space
from venus._scene.node import Node
from venus._vm.wire import pack_slots, to_bytes

Fields = tuple[bytes | None, ...]
"""An object's synced fields, and last the states of its machines."""
_FIELDS = msgspec.msgpack.Decoder(list[Fields])


class Transform(NamedTuple):
    """A local one, as the owner has it."""

    position: glm.dvec3
    rotation: glm.dquat
    scale: glm.dvec3


class Platform(NamedTuple):
    """The body that a character last stood on, with its world pose at some step."""

    node: Node
    position: glm.dvec3
    rotation: glm.dquat

    def inward(self, point: glm.dvec3) -> glm.dvec3:
        return glm.conjugate(self.rotation) * (point - self.position)

    def outward(self, point: glm.dvec3) -> glm.dvec3:
        return self.position + self.rotation * point


class State(NamedTuple):
    transform: Transform
    grounded: bool
    surfaces: Sequence[glm.dvec3]
    platform: Platform | None
    fields: Fields


class States:
    def __init__(self, context: Context, sharing: Sharing, characters: Characters) -> None:
        self._store, self._runtime = context.graph.store, context.runtime
        self._sharing, self._characters = sharing, characters
        self._revision = -1
        self._by_owner: dict[int, list[Share]] = {}

    def predicted(self, player: int) -> list[Share]:
        sharing = self._sharing
        if self._revision != sharing.revision:
            self._revision, self._by_owner = sharing.revision, {}
            for share in filter(sharing.is_predicted, sharing.heads()):
                self._by_owner.setdefault(share.head["owner"], []).append(share)
        return self._by_owner.get(player, [])

    def read(self, node: Node, before: State | None, fields: Fields | None = None) -> State:
        """In the air, it keeps the platform that it had `before`."""
        grounded, surfaces, floor = self._characters.footing(node)
        if not grounded and before and before.platform:
            floor = before.platform.node
        platform = self.platform(floor) if floor and not (floor.doomed or self._store.parent.item(node.slot)) else None
        fields = self.fields(node)[0] if fields is None else fields
        return State(self.transform(node), grounded, surfaces, platform, fields)

    def platform(self, node: Node) -> Platform:
        return Platform(node, *self._characters.pose(node))

    def name_of(self, platform: Platform) -> int:
        """The id of one that is shared. A local one has a negative checksum of its path."""
        share = self._sharing.shares.get(platform.node)
        return share.id if share else ~crc32(to_bytes(platform.node.path))

    def platform_named(self, name: int, likely: Platform | None) -> Platform | None:
        """Any but the `likely` one is as it is now."""
        if likely and not likely.node.doomed and self.name_of(likely) == name:
            return likely
        share = self._sharing.by_id.get(name)
        return self.platform(share.node) if share else None

    def fields(self, *nodes: Node) -> list[Fields]:
        """Entering Lua costs more than reading an object's, so it takes many."""
        slots = pack_slots([node.slot for node in nodes])
        return _FIELDS.decode(self._runtime.call(b"network.predicted_fields", slots, phase=False))

    def transform(self, node: Node) -> Transform:
        store, slot = self._store, node.slot
        if store.parent.item(slot) and self._sharing.is_adrift(node):
            return Transform(*space.pose(store, slot))
        return Transform(
            space.local_position(store, slot), space.local_rotation(store, slot), space.local_scale(store, slot)
        )

    def put_transform(self, node: Node, transform: Transform) -> None:
        store, slot = self._store, node.slot
        store.position[slot], store.scale[slot] = tuple(transform.position), tuple(transform.scale)
        store.rotation[slot] = space.xyzw(transform.rotation)
        store.touch(slot)
