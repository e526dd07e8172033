"""What trusted Lua may ask of shared objects and players."""

from venus._features.network.sharing.components import NETWORKED, synced
from venus._features.network.sharing.system import Sharing
from venus._scene.node import Node
from venus._scene.sites import warn_of
from venus._vm.quick import quick
from venus._vm.wire import pack_slots, to_bytes, to_text


class SharingRequests:
    def __init__(self, sharing: Sharing) -> None:
        self._sharing, self._nodes = sharing, sharing.context.graph.nodes
        self._characters: tuple[int, dict[int, Node]] = -1, {}

    @quick
    def is_simulated(self, slot: float) -> tuple[float]:
        return (self._sharing.is_simulated(self._nodes[int(slot)]),)

    @quick
    def is_mine(self, slot: float) -> tuple[float]:
        return (self._sharing.is_mine(self._nodes[int(slot)]),)

    def is_predicted(self, slot: int) -> bool:
        share = self._sharing.shares.get(self._nodes[slot])
        return bool(share and self._sharing.is_predicted(share))

    @quick
    def own_player(self) -> tuple[float]:
        return (self._sharing.player,)

    @quick
    def players(self) -> bytes:
        return pack_slots(self._sharing.players)

    @quick
    def character(self, player: float) -> tuple[float]:
        if self._characters[0] != self._sharing.revision:
            self._characters = self._sharing.revision, self._sharing.characters()
        node = self._characters[1].get(player)  # type: ignore[call-overload]
        return (node.slot if node else 0,)

    @quick
    def id_of(self, slot: float) -> tuple[float]:
        """One that has just been doomed still has its id, for the last fields of those that end with it."""
        if share := self._sharing.shares.get(node := self._nodes[int(slot)]):
            share.is_mentioned = True
        return (share.id if share else node.id * (node in self._sharing.leaving),)

    @quick
    def slot_of(self, number: float) -> tuple[float]:
        share = self._sharing.by_id.get(int(number))
        return (share.node.slot if share else 0,)

    @quick
    def synced_names(self, slot: float) -> bytes:
        component = self._nodes[int(slot)].component(NETWORKED)
        return to_bytes("\0".join(synced(component))) if component else b""

    def warn_of_field(self, slot: int, message: bytes) -> None:
        warn_of(self._sharing.context.journal, self._nodes[slot][NETWORKED], to_text(message))

    def switched(self, slot: int) -> None:
        if self._nodes[slot] in self._sharing.shares:
            self._sharing.context.graph.store.revise(slot)

    def is_leaving(self, slot: int) -> bool:
        return self._nodes[slot] in self._sharing.leaving

    def last_field(self, slot: int, name: bytes, value: bytes) -> None:
        self._sharing.leaving[self._nodes[slot]](name.decode(), value)

    def send_event(self, player: int, event: bytes) -> None:
        """Player 0 is everyone."""
        self._sharing.send_event(player, event)

    def kick(self, player: int, reason: bytes) -> None:
        self._sharing.kick(player, to_text(reason))

    def quit_for(self, player: int) -> None:
        from venus._features.network.protocol import QUIT  # A game that is offline loads none of it.

        self._sharing.kick(player, QUIT)
