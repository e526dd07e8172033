"""The host's listeners. Lua keeps the one order of all listeners, in `lua/behaviors/channels.lua`."""

import itertools
import traceback
from collections.abc import Callable

from venus._base.errors import host_line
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


class Listeners(dict[int, tuple[str, Callable[..., object]]]):
    """Each event's name and function, by a number that is never reused."""

    def __init__(self) -> None:
        self.numbers = itertools.count(1)


class EventRequests:
    def __init__(self, listeners: Callable[[], Listeners], wire: Wire, journal: Journal) -> None:
        self._listeners, self._wire, self._journal = listeners, wire, journal

    def deliver(self, number: int, arguments: bytes) -> None:
        if number not in self._listeners():  # It was cancelled during a restore that failed.
            return
        name, listener = self._listeners()[number]
        try:
            listener(*self._wire.decode(arguments))
        except Exception as error:
            place = host_line(error) or f"event {quote(name)}"
            cause = "".join(traceback.format_exception_only(error)).strip()
            self._journal.warning(place, f"{cause} (in a listener of {quote(name)})")

    def missed(self, name: bytes, why: bytes) -> None:
        self._journal.warning(f"event {quote(to_text(name))}", f"a Python listener missed it: {to_text(why)}")
