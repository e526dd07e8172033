"""Events between the host and scripts. Lua keeps the one order of all listeners, in `lua/channels.lua`."""

import itertools
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from venus._base.errors import Refusal, host_line
from venus._base.journal import Journal
from venus._base.wording import quote
from venus._vm.wire import Wire, to_text


class Subscription:
    """What `World.subscribe` gives. Dropping it does not cancel it."""

    def __init__(self, cancel: Callable[[], None]) -> None:
        self._cancel = cancel

    def cancel(self) -> None:
        """Stop the listener, even for an event that is under way. Harmless twice, or once the world is closed."""
        self._cancel()


class HostEvents:
    def __init__(self, wire: Wire, journal: Journal) -> None:
        self.requests: dict[str, Callable[..., Any]] = {"event": self._deliver, "missed_event": self._miss}
        self._wire = wire
        self._journal = journal
        self._ids = itertools.count(1)
        self._listeners: dict[int, tuple[str, Callable[..., object]]] = {}

    def connect(self, ask: Callable[..., Any]) -> None:
        """To the Lua state that runs the game. Subscriptions outlast one that a restored save replaces."""
        self._ask = ask

    def rejoin(self) -> None:
        """Tell a new Lua state of the listeners."""
        for key, (name, _) in self._listeners.items():
            self._ask("subscribe", key, name)

    def emit(self, name: str, arguments: Sequence[object]) -> None:
        _require_name(name)
        self._emit(name, arguments, by_engine=False)

    def announce(self, name: str, *arguments: object) -> None:
        """Emit one of the engine's own events."""
        self._emit(name, arguments, by_engine=True)

    def subscribe(self, name: str, listener: Callable[..., object]) -> Subscription:
        _require_name(name)
        if not callable(listener):
            raise TypeError(f"a listener must be a function, got {listener!r}")
        key = next(self._ids)
        self._listeners[key] = name, listener
        self._ask("subscribe", key, name)
        return Subscription(partial(self._cancel, key))

    def clear(self) -> None:
        """Let go of the listeners, and of all that they hold."""
        self._listeners.clear()

    def _emit(self, name: str, arguments: Sequence[object], by_engine: bool) -> None:
        if why := self._ask("emit", name, list(arguments), len(arguments), by_engine):
            raise Refusal(why)

    def _cancel(self, key: int) -> None:
        if key in self._listeners:
            self._ask("unsubscribe", key)
            del self._listeners[key]

    def _deliver(self, key: int, arguments: bytes) -> None:
        name, listener = self._listeners[key]
        try:
            listener(*self._wire.decode(arguments))
        except Exception as error:
            place = host_line(error) or f"event {quote(name)}"
            cause = "".join(traceback.format_exception_only(error)).strip()
            self._journal.warning(place, f"{cause} (in a listener of {quote(name)})")

    def _miss(self, key: int, why: bytes) -> None:
        name, _ = self._listeners[key]
        self._journal.warning(f"event {quote(name)}", f"a Python listener missed it: {to_text(why)}")


def _require_name(name: object) -> None:
    if not isinstance(name, str):
        raise TypeError(f"an event's name must be a str, got {name!r}")
