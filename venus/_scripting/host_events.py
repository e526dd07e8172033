"""Events between the host and scripts."""

from collections.abc import Callable, Sequence
from typing import Any

from venus._journal import Journal
from venus._scripting.wire import Wire


class Subscription:
    def cancel(self) -> None: ...


class HostEvents:
    def __init__(self, ask: Callable[..., Any], wire: Wire, journal: Journal) -> None:
        self.requests: dict[str, Callable[..., Any]] = {}

    def emit(self, name: str, arguments: Sequence[object]) -> None: ...

    def announce(self, name: str, *arguments: object) -> None:
        """Emit one of the engine's own events."""

    def subscribe(self, name: str, listener: Callable[..., object]) -> Subscription:
        return Subscription()

    def clear(self) -> None: ...
