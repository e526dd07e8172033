"""The server's end of requests: runs each once and in order, and answers when it may."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from venus._base.clock import Now
from venus._base.errors import Refusal
from venus._features.feature import Step
from venus._features.network import Network
from venus._features.network.parts import Handler, Peer, ServerPart
from venus._features.network.protocol import Kind, Malformed
from venus._features.network.requests.asks import FAILED, UNKNOWN
from venus._features.network.requests.messages import WINDOW, Answer, Request
from venus._features.network.requests.receipts import Receipts
from venus._features.network.sessions.server import Server
from venus._features.network.sharing.server import SharingServer
from venus._vm.cpu_clock import start_timing

# A player whose requests take longer than this in one frame then waits, for so many times as long as they took.
_SLOW, _REST = 0.05, 10


@dataclass
class _Line:
    """One connection's."""

    last: int = 0
    waiting: deque[Request] = field(default_factory=deque)
    answers: deque[Answer] = field(default_factory=deque)


class Inbox(ServerPart):
    rates: ClassVar = {Kind.ASK: 60}

    def __init__(self, network: Network, server: Server, sight: SharingServer, receipts: dict[int, Receipts]) -> None:
        self._runtime, self._server, self._sight = network.context.runtime, server, sight
        self.receipts = receipts
        """By player."""
        self.unwritten: dict[int, int] = {}
        """By player, its first durable commit since the room was written. That answer and all after it are held."""
        self._lines: dict[int, _Line] = {}
        self._busy: dict[int, _Line] = {}
        self._resting_until: dict[int, float] = {}
        network.asks.sees = sight.sees

    def handlers(self) -> Mapping[Kind, Handler]:
        return {Kind.ASK: self._take}

    def steps(self) -> Mapping[Step, Callable[[Now], object]]:
        return {Step.RESULTS: self._serve}

    def connected(self, peer: Peer) -> None:
        self._lines[peer.player] = _Line()
        if peer.player not in self.receipts or self.receipts[peer.player].visit != peer.visit:
            self.receipts[peer.player] = Receipts(peer.visit)
            if peer.player in self.unwritten:
                self.unwritten[peer.player] = 1

    def disconnected(self, peer: Peer) -> None:
        del self._lines[peer.player]
        self._busy.pop(peer.player, None)

    def left(self, player: int) -> None:
        for each in (self.receipts, self.unwritten, self._resting_until):
            each.pop(player, None)

    def flush(self, peer: Peer, budget: int) -> None:
        answers = self._lines[peer.player].answers
        if answers and self._sight.caught_up(peer):
            held = self.unwritten.get(peer.player)
            while answers and (held is None or answers[0].number < held):
                peer.send(Kind.ANSWER, answers.popleft().pack())

    def _take(self, peer: Peer, body: bytes) -> None:
        request, line, receipts = Request.unpack(body), self._lines[peer.player], self.receipts[peer.player]
        # The first on a connection may skip some, which a crash has undone since they were answered.
        if request.number <= line.last or (line.last and request.number != line.last + 1):
            raise Malformed("a request is out of order")
        if request.number <= receipts.last and request.number not in receipts.outcomes:
            raise Malformed("a request comes again after its answer")
        if len(line.waiting) + len(line.answers) == WINDOW:
            raise Malformed(f"over {WINDOW} requests are outstanding")
        if why := self._runtime.call(b"network.check_request", request.arguments, phase=False):
            raise Malformed(f"a request's arguments: {why.decode()}")
        line.last, self._busy[peer.player] = request.number, line
        line.waiting.append(request)

    def _serve(self, now: Now) -> None:
        for player, line in list(self._busy.items()):
            if self._server.now < self._resting_until.get(player, 0):
                continue
            self._runtime.publish(now)
            worked, spent = start_timing(), 0.0
            while line.waiting and spent < _SLOW:
                request = line.waiting.popleft()
                line.answers.append(Answer(request.number, self._outcome_of(player, request)))
                spent = worked()
            if spent >= _SLOW:
                self._resting_until[player] = self._server.now + _REST * spent
            if not line.waiting:
                del self._busy[player]

    def _outcome_of(self, player: int, request: Request) -> bytes:
        receipts = self.receipts[player]
        if request.number > receipts.last:
            receipts.add(request.number, FAILED)  # Ctrl-C must not have it run again.
            receipts.outcomes[request.number] = self._run(player, request)
        return receipts.outcomes.get(request.number, FAILED)

    def _run(self, player: int, request: Request) -> bytes:
        if not (target := self._sight.sees(player, request.target)):
            return UNKNOWN
        try:
            served: bytes = self._runtime.call(b"network.serve", player, target.slot, request.name, request.arguments)
        except Refusal:  # There is no memory left.
            return FAILED
        if served[0] and self._server.keeps_room:
            self.unwritten.setdefault(player, request.number)
        return served[1:]
