"""What `asks.lua` and `serving.lua` ask of Python. Every world has one of these, online or not."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from venus._base.clock import Now
from venus._base.errors import ScriptError
from venus._features.feature import Step
from venus._scene.columns import Component
from venus._scene.node import Node
from venus._vm.wire import to_text

if TYPE_CHECKING:
    from venus._features.network import Network

RESULT, ERROR = b"\0", b"\1"
"""The first byte of an outcome; see `outcomes.lua`."""
FAILED, UNKNOWN = ERROR + b"failed", ERROR + b"unknown"


class Asks:
    """This end's own requests. They take no part in a frame in which none is due."""

    def __init__(self, network: "Network") -> None:
        self._network, self._work = network, network.work[Step.RESULTS]
        self.send: Callable[[int, int, bytes, bytes], None] | None = None
        """A client's, while it has a session. It takes a number for `answer`, a shared id, a name and arguments."""
        self.sees: Callable[[int, int], Node | None] = lambda player, number: None
        """A server's. It gives the object with that shared id, if the player's client has it."""
        self.keeps_room = self.is_unwritten = False
        """The second: whether one of a server's own durable requests has committed since its room was written."""
        self._last = 0
        self._answers: list[tuple[int, bytes]] = []

    def add(self, slot: int, name: bytes, arguments: bytes) -> int | None:
        """Gives its number on a client. Any other end answers for itself."""
        network = self._network
        if not network.sharing.is_client:
            self.wake()
            return None
        self._last += 1
        share = network.sharing.shares.get(network.context.graph.nodes[slot]) if slot else None
        if self.send:
            self.send(self._last, share.id if share else 0, name, arguments)
        else:
            self.answer(self._last, FAILED)
        return self._last

    def answer(self, number: int, outcome: bytes) -> None:
        self._answers.append((number, outcome))
        self.wake()

    def wake(self) -> None:
        if self._settle not in self._work:
            self._work.append(self._settle)

    def rest(self) -> None:
        if not self._answers:
            self._work.remove(self._settle)

    def _settle(self, now: Now) -> None:
        runtime = self._network.context.runtime
        while self._answers:
            runtime.call(b"network.answered", *self._answers.pop(0), phase=False)
        runtime.publish(now)
        runtime.call(b"network.settle_asks", self._network.sharing.player, self.is_unwritten)


class AskRequests:
    def __init__(self, network: "Network") -> None:
        self._network, self._graph = network, network.context.graph
        self._kept: list[tuple[Component, dict[str, Any]]] = []

    def ask(self, slot: int, name: bytes, arguments: bytes) -> int | None:
        return self._network.asks.add(slot, name, arguments)

    def wake_asks(self) -> None:
        self._network.asks.wake()

    def rest_asks(self) -> None:
        self._network.asks.rest()

    def await_room(self) -> bool:
        """Gives whether there is one."""
        asks = self._network.asks
        asks.is_unwritten = asks.keeps_room
        return asks.keeps_room

    def slot_in_sight(self, player: int, number: int) -> int:
        node = self._network.asks.sees(player, number)
        return node.slot if node else 0

    def has_authorize(self) -> bool:
        return self._network.authorize is not None

    def authorize(self, player: int, name: bytes, arguments: bytes) -> bool | None:
        """None if it fails. Any client could cause that, so the host's exception is only logged."""
        context, function = self._network.context, self._network.authorize
        assert function
        try:
            target, *given = context.runtime.wire.decode(arguments)
            return bool(function(player, target, to_text(name), given))
        except Exception as error:
            message = f"{type(error).__name__}: {error}"[:1000]
            context.journal.error(ScriptError("net.authorize", None, None, None, message))
            logging.getLogger("venus").debug("net.authorize raised", exc_info=True)
            return None

    def keep_component(self, kind: bytes, row: int) -> None:
        component = self._graph.columns(self._graph.types[kind.decode()]).components[row]
        assert component
        if not self._kept:
            self._graph.reversals = []
        self._kept.append((component, self._graph.get_fields(component)))
        if component.kind.restarts:
            self._graph.untold[component] = {}

    def release_components(self, commits: bool) -> None:
        kept, self._kept = self._kept, []
        for component, fields in () if commits else reversed(kept):
            # Twice, since one field may bound another. A key goes last, since setting its text clears it.
            for name in 2 * sorted(fields, key=component.kind.message_keys.__contains__):
                if component.row and component[name] != fields[name]:
                    self._graph.set_field(component, name, fields[name])
        reversals, self._graph.reversals = self._graph.reversals or [], None
        for reverse in () if commits else reversed(reversals):
            reverse()
        untold, self._graph.untold = self._graph.untold, {}
        for component, names in untold.items() if commits else ():
            for name in names if component.row else ():
                self._graph.touch_field(component, name)
