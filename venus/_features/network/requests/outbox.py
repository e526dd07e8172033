"""A client's requests. Each is kept, and sent again on every new connection, until it has its answer."""

from collections import deque
from collections.abc import Callable, Mapping

from venus._base.clock import Now
from venus._features.feature import Step
from venus._features.network import Network
from venus._features.network.parts import ClientPart, Handler, Peer
from venus._features.network.protocol import Kind, Malformed
from venus._features.network.requests.asks import ERROR, FAILED, RESULT
from venus._features.network.requests.messages import WINDOW, Answer, Request
from venus._features.network.sessions.client import Client


class Outbox(ClientPart):
    def __init__(self, network: Network, client: Client) -> None:
        self._asks, self._sharing, self._client = network.asks, network.sharing, client
        self._waiting: deque[tuple[int, Request]] = deque()
        """Oldest first, each with the number that Lua knows it by."""
        self._last = self._sent = 0
        self._asks.send = self._add

    def handlers(self) -> Mapping[Kind, Handler]:
        return {Kind.ANSWER: self._take}

    def steps(self) -> Mapping[Step, Callable[[Now], object]]:
        return {Step.END: self._send}

    def connected(self, peer: Peer) -> None:
        self._sent = 0

    def closed(self) -> None:
        self._asks.send = None
        while self._waiting:
            self._asks.answer(self._waiting.popleft()[0], FAILED)

    def _add(self, number: int, target: int, name: bytes, arguments: bytes) -> None:
        self._last += 1
        self._waiting.append((number, Request(self._last, target, name, arguments)))

    def _send(self, now: Now) -> None:
        # Until it has joined, the server may not have worked out what it sees.
        if self._waiting and (peer := self._client.peer) and self._client.status == "joined":
            while self._sent < min(len(self._waiting), WINDOW):
                peer.send(Kind.ASK, self._waiting[self._sent][1].pack())
                self._sent += 1

    def _take(self, peer: Peer, body: bytes) -> None:
        number, outcome = Answer.unpack(body)
        if not self._sent or number != self._waiting[0][1].number:
            raise Malformed("an answer to no request")
        if not (outcome[:1] == ERROR or (outcome[:1] == RESULT and self._sharing.is_valid(outcome[1:], False))):
            raise Malformed("an undecodable answer")
        self._sent -= 1
        self._asks.answer(self._waiting.popleft()[0], outcome)
