"""Events between scripts, and to and from the host."""

import inspect
from collections.abc import Callable, Sequence
from typing import Self

from venus._base.errors import Refusal
from venus._features.events.subscriptions import EventRequests, Listeners
from venus._features.feature import Context, Feature
from venus._scene.node import Node


class Events(Feature):
    events = ("venus:scene_loaded", "venus:reloaded", "venus:save_loaded")
    """Those that the world itself announces."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._listeners = Listeners()

    def requests(self) -> Sequence[object]:
        return (EventRequests(lambda: self._listeners, self.context.runtime.wire, self.context.journal),)

    def emit(self, name: str, arguments: Sequence[object]) -> None:
        _require_name(name)
        if why := self.context.runtime.ask("events.emit", name, list(arguments), len(arguments)):
            raise Refusal(why)

    def send_from_host(self, node: Node | None, name: str, arguments: Sequence[object]) -> None:
        _require_name(name)
        slot = node.slot if node else 0
        if why := self.context.runtime.ask("events.send_from_host", slot, name, list(arguments), len(arguments)):
            raise Refusal(why)

    def bubble(self, node: Node, name: str, *arguments: object) -> None:
        """One of the engine's own, to an object, to each of its ancestors and then to the host."""
        self.context.runtime.ask("events.bubble", [each.slot for each in node.lineage()], name, *arguments)

    def subscribe(self, name: str, listener: Callable[..., object]) -> int:
        """Gives the number to cancel it by, which outlasts a restore."""
        _require_name(name)
        if not callable(listener):
            raise TypeError(f"a listener must be a function, got {listener!r}")
        if inspect.iscoroutinefunction(listener):
            raise TypeError("a listener runs inside the frame, so it cannot be an async def")
        number = next(self._listeners.numbers)
        self._listeners[number] = name, self.context.engine.outside.hosted(listener)
        self.context.runtime.ask("events.subscribe", number, name)
        return number

    def subscribed(self) -> set[str]:
        return {name for name, _ in self._listeners.values()}

    def cancel(self, number: int) -> None:
        if number in self._listeners:
            self.context.runtime.ask("events.unsubscribe", number)
            del self._listeners[number]

    def inherit(self, before: Self) -> None:
        self._listeners = before._listeners

    def restore(self, state: None, warn: Callable[[str], None]) -> None:
        for number, (name, _) in self._listeners.items():
            self.context.runtime.ask("events.subscribe", number, name)

    def close(self) -> None:
        self._listeners = Listeners()


def _require_name(name: object) -> None:
    if not isinstance(name, str):
        raise TypeError(f"an event's name must be a str, got {name!r}")


FEATURE = Events
