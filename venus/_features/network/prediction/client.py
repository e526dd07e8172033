"""The client's part: sends the player's input, and keeps the objects that it predicts in line with the server."""

from collections import deque
from collections.abc import Callable, Mapping

from venus._base.clock import Now
from venus._features.feature import Step
from venus._features.network import Network
from venus._features.network.parts import ClientPart, Handler, Peer
from venus._features.network.prediction import messages, samples
from venus._features.network.prediction.messages import FieldValue, Heard, Outcome, Rebound
from venus._features.network.prediction.predictor import Predictor
from venus._features.network.prediction.sampler import Sampler
from venus._features.network.prediction.samples import MOST_UNHEARD, Feeder, Sample, Standstill
from venus._features.network.prediction.surroundings import Sides
from venus._features.network.protocol import Kind
from venus._features.network.sessions.client import Client

_EARLIEST = 0.7
"""As a share of the time between two datagrams. Frames make send ticks uneven."""
_MOST_HURRIED = 8
"""Comparisons in one frame that do not wait for its last message."""


class ClientPrediction(ClientPart):
    """All its steps wait for the first connection, which says who the player is. They go on through a lost one."""

    _feeder: Feeder

    def __init__(self, network: Network, client: Client) -> None:
        self._network, self._client, self._seats = network, client, network.surroundings.seats
        self._clock, self._standstill = network.context.clock, Standstill(network.context.clock)
        self._sampler = Sampler(self._seats)
        self._predictor: Predictor | None = None
        self._unheard: deque[Sample] = deque(maxlen=MOST_UNHEARD)
        self._step = self._hurried = 0
        self._since_post = 0.0
        self._bindings: dict[str, Sides] = {}
        """As the server has been told."""

    def handlers(self) -> Mapping[Kind, Handler]:
        return {Kind.HEARD: self._take_heard, Kind.OUTCOME: self._take_outcome, Kind.FIELD_VALUE: self._take_field}

    def steps(self) -> Mapping[Step, Callable[[Now], object]]:
        return {
            Step.INPUT: self._correct,
            Step.POINTERS: self._gather,
            Step.FIXED_BEGIN: self._begin_step,
            Step.FIXED_END: self._end_steps,
            Step.LAYOUT: self._end_updates,
        }

    def connected(self, peer: Peer) -> None:
        if not self._predictor:
            self._feeder = Feeder(self._seats, self._seats.add(peer.player, is_here=True))
        self._feeder.reset()
        self._sampler.reset()
        self._unheard.clear()
        self._step, self._bindings = 0, {}
        self._predictor = Predictor(self._network, self._feeder.seat, peer.player)

    def closed(self) -> None:
        if self._predictor:
            self._seats.remove(self._predictor.player)
            self._predictor = None

    def flush(self, peer: Peer, budget: int) -> None:
        """Input goes with a send tick where it can, and shares its packet."""
        if self._unheard and self._since_post >= _EARLIEST / samples.RATE:
            self._since_post = 0
            peer.post(Kind.INPUT, samples.encode(list(self._unheard)))

    def _take_heard(self, peer: Peer, body: bytes) -> None:
        heard = messages.decode(body, Heard).step
        while self._unheard and self._unheard[0].step <= heard:
            self._unheard.popleft()

    def _take_outcome(self, peer: Peer, body: bytes) -> None:
        assert self._predictor
        self._predictor.receive(outcome := messages.decode(body, Outcome))
        if outcome.is_ordered and self._hurried < _MOST_HURRIED:
            self._hurried += 1
            self._client.corrections += self._predictor.correct()

    def _take_field(self, peer: Peer, body: bytes) -> None:
        assert self._predictor
        self._predictor.receive_field(messages.decode(body, FieldValue))

    def _correct(self, _: Now) -> None:
        self._hurried = 0
        if self._predictor:
            self._client.corrections += self._predictor.correct()

    def _gather(self, _: Now) -> None:
        if self._predictor:
            if self._bindings != self._seats.rebound:
                self._tell_bindings()
            self._sampler.gather(paused=not self._clock.running)

    def _tell_bindings(self) -> None:
        for action, sides in self._seats.rebound.items():
            if self._bindings.get(action) != sides:
                self._bindings[action] = sides
                self._feeder.seat.bind(action, *sides)
                if self._client.peer:
                    self._client.peer.send(Kind.REBOUND, messages.encode(Rebound(action, *sides)))

    def _begin_step(self, now: Now | None) -> None:
        """With no `now`, game time stands still."""
        if self._predictor:
            self._step += 1
            sample = self._sampler.take(self._step)
            self._unheard.append(sample)
            self._feeder.feed((sample,), is_step=now is not None)
            self._predictor.begin_step(now)

    def _end_steps(self, frame: Now) -> None:
        if self._predictor:
            for _ in range(self._standstill.steps(frame)):
                self._begin_step(None)
            self._feeder.seat.frame()
            self._predictor.begin_updates()

    def _end_updates(self, frame: Now) -> None:
        self._since_post += frame[4]
        is_overdue = self._client.config.send_rate < samples.RATE and self._since_post * samples.RATE > 0.99
        if is_overdue and self._client.peer:
            self.flush(self._client.peer, 0)
        if self._predictor:
            self._predictor.end_updates()
