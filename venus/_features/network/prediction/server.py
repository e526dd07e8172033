"""The server's part: gives each player's input to its objects, and tells it what became of those that it predicts."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar
from zlib import crc32

from pyglm import glm

from venus._base.clock import FIXED_RATE, Now
from venus._features.feature import Step
from venus._features.network import Network
from venus._features.network.parts import Handler, Peer, ServerPart
from venus._features.network.prediction import messages, samples
from venus._features.network.prediction.jitter_buffer import JitterBuffer
from venus._features.network.prediction.messages import MOST_SURFACES, FieldValue, Heard, Outcome, Rebound, Riding, lean
from venus._features.network.prediction.samples import Feeder, Standstill
from venus._features.network.prediction.states import Fields, State, States
from venus._features.network.protocol import LARGEST_POST, Kind, Malformed
from venus._features.network.sharing.shares import Share
from venus._scene import space

# An object that has been at rest for so many sends is told of only in every so many.
_SETTLED, _SELDOM = 10, 5
# In steps. What only confirms is told no more often: that input has come, and a move that changes no field.
_STRIDE = 6
# In bytes: a field that goes in a datagram as it changes, all such of one object, and a stream that takes no more.
_SMALL, _ALL_SMALL, _CONGESTED = 128, 512, 64 << 10
_BUDGET = 1000
# A field that has changed in more sends than this in a row is not worth the stream's guarantee of order.
_RESTLESS = 4
_FARTHEST_RIDE = 1e6
_UNSCALED = glm.dvec3(1)


@dataclass
class _Told:
    """What one connection has been told of one object."""

    state: State | None = None
    step: int = 0
    unchanged: int = 0
    sent: dict[int, bytes] = field(default_factory=dict)
    """The last `FieldValue` of each field."""
    streaks: dict[int, int] = field(default_factory=dict)
    """In how many sends in a row a field has changed."""


@dataclass
class _Connection:
    peer: Peer
    buffer: JitterBuffer
    told: dict[int, _Told] = field(default_factory=dict)
    serial: int = 0
    acknowledged: int = 0


class ServerPrediction(ServerPart):
    rates: ClassVar = {Kind.INPUT: 100, Kind.REBOUND: 200}

    def __init__(self, network: Network, sees: Callable[[int, int], object]) -> None:
        """`sees` says whether a player has been sent the object of that id."""
        self._sees = sees
        context, (self._seats, characters) = network.context, network.surroundings
        self._clock, self._standstill = context.clock, Standstill(context.clock)
        self._states = States(context, network.sharing, characters)
        self._sources = {*self._seats.keys, *self._seats.levels, *self._seats.wheels}
        self._feeders: dict[int, Feeder] = {}
        self._connections: dict[int, _Connection] = {}

    def handlers(self) -> Mapping[Kind, Handler]:
        return {Kind.INPUT: self._take_input, Kind.REBOUND: self._rebind}

    def steps(self) -> Mapping[Step, Callable[[Now], object]]:
        return {Step.FIXED_BEGIN: lambda _: self._feed(is_step=True), Step.FIXED_END: self._end_steps}

    def connected(self, peer: Peer) -> None:
        if peer.player not in self._feeders:
            self._feeders[peer.player] = Feeder(self._seats, self._seats.add(peer.player))
        self._feeders[peer.player].seat.reset_bindings()
        self._connections[peer.player] = _Connection(
            peer, JitterBuffer(FIXED_RATE // samples.RATE, len(self._seats.levels))
        )

    def disconnected(self, peer: Peer) -> None:
        del self._connections[peer.player]
        self._feeders[peer.player].reset()

    def left(self, player: int) -> None:
        if self._feeders.pop(player, None):
            self._seats.remove(player)

    def closed(self) -> None:
        for player in tuple(self._feeders):
            self.left(player)

    def tick(self) -> None:
        """Before the other parts flush, so that their events and answers find the fields already changed."""
        due = []
        for player, connection in self._connections.items():
            if not 0 < (heard := connection.buffer.heard) - connection.acknowledged < _STRIDE:
                connection.acknowledged = heard
                connection.peer.post(Kind.HEARD, messages.encode(Heard(heard)))
            shares = [share for share in self._states.predicted(player) if self._sees(player, share.id)]
            if shares and (connection.buffer.is_in_step or not self._clock.running):
                due.append((connection, shares))
        firsts = self._states.fields(*(shares[0].node for _, shares in due)) if due else ()
        for (connection, shares), fields in zip(due, firsts, strict=True):
            self._tell_all(connection, shares, fields)

    def _tell_all(self, connection: _Connection, shares: list[Share], fields: Fields) -> None:
        """An owner's first object, which has those `fields`, always has a turn. Its others take turns."""
        connection.serial += 1
        connection.told = {share.id: connection.told.get(share.id) or _Told() for share in shares}
        turn, budget = 1 + connection.serial % len(shares), _BUDGET - self._tell(connection, shares[0], fields)
        for share in shares[turn:] + shares[1:turn]:
            if budget <= 0:
                break
            budget -= self._tell(connection, share)

    def _take_input(self, peer: Peer, body: bytes) -> None:
        buffer = self._connections[peer.player].buffer
        buffer.add(samples.decode(body, self._seats, buffer.heard), self._clock.running)

    def _rebind(self, peer: Peer, body: bytes) -> None:
        rebound = messages.decode(body, Rebound)
        if rebound.action not in self._seats.actions or not self._sources >= {*rebound.positive, *rebound.negative}:
            raise Malformed("a binding with an action or a key that there is not")
        self._feeders[peer.player].seat.bind(rebound.action, rebound.positive, rebound.negative)

    def _feed(self, is_step: bool) -> None:
        for player, feeder in self._feeders.items():
            connection = self._connections.get(player)
            if (taken := connection.buffer.take() if connection else ()) or not feeder.seat.is_settled:
                feeder.feed(taken, is_step)

    def _end_steps(self, frame: Now) -> None:
        for _ in range(self._standstill.steps(frame)):
            self._feed(is_step=False)
        for feeder in self._feeders.values():
            if not feeder.seat.is_settled:
                feeder.seat.frame()

    def _tell(self, connection: _Connection, share: Share, values: Fields | None = None) -> int:
        """Gives how many bytes that took."""
        peer, told, step = connection.peer, connection.told[share.id], connection.buffer.step or 0
        is_steady = told.state and told.state.fields == values and not (told.streaks or connection.buffer.quiet)
        if is_steady and self._clock.running and 0 < step - told.step < _STRIDE:
            return 0
        state = self._states.read(share.node, told.state, values)
        before, told.state, told.step = told.state, state, step
        told.unchanged = told.unchanged + 1 if state == before and connection.buffer.quiet else 0
        if told.unchanged > _SETTLED and told.unchanged % _SELDOM:
            return 0
        position, rotation, scale = state.transform
        if not all(map(math.isfinite, (*position, *space.xyzw(rotation), *scale))):
            return 0
        fields = self._fields(peer, share.id, told, state.fields, before.fields if before else ())
        outcome = Outcome(
            connection.serial,
            step,
            share.id,
            lean(space.xyz(position)),
            lean(space.xyzw(rotation)),
            state.grounded,
            fields,
        )
        if scale != _UNSCALED:
            outcome.scale = space.xyz(scale)
        if state.surfaces:
            outcome.surfaces = tuple(lean(space.xyz(normal)) for normal in state.surfaces[:MOST_SURFACES])
        if state.platform and glm.length(within := state.platform.inward(position)) < _FARTHEST_RIDE:
            outcome.riding = Riding(self._states.name_of(state.platform), space.xyz(within))
        pairs = enumerate(zip(state.fields, before.fields if before else (), strict=False))
        told.streaks = {index: told.streaks.get(index, 0) + 1 for index, (new, old) in pairs if new != old}
        outcome.is_ordered = any(streak <= _RESTLESS for streak in told.streaks.values())
        body = messages.encode(outcome)
        (peer.send if outcome.is_ordered or len(body) > LARGEST_POST else peer.post)(Kind.OUTCOME, body)
        return len(body)

    def _fields(
        self, peer: Peer, share_id: int, told: _Told, values: tuple[bytes | None, ...], before: tuple[bytes | None, ...]
    ) -> list[bytes | int | None]:
        """One that is large, or has ceased to change, goes once by the stream."""
        fields: list[bytes | int | None] = []
        room = _ALL_SMALL
        for index, value in enumerate(values):
            if value is None or (len(value) <= min(_SMALL, room) and before[index : index + 1] != (value,)):
                room -= len(value or b"")
                fields.append(value)
                continue
            if told.sent.get(index) != value and peer.backlog < _CONGESTED:
                told.sent[index] = value
                peer.send(Kind.FIELD_VALUE, messages.encode(FieldValue(share_id, index, value)))
            fields.append(crc32(value))
        return fields
