"""When a frame or a fixed step gets to see each change to the input."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from venus._features.input.names import AXES, KEYS, Binding
from venus._features.input.readings import Readings

# Typed text, a key or an axis with its value, where a pause left some of them, or the row of an action
# that was bound after the presses before it.
Change = bytes | tuple[str, float] | dict[str, float] | int

# With more changes than this waiting, a step merges taps, so that steps never fall far behind the player.
_LONGEST_BACKLOG = 64


class Timeline:
    """The input as frames see it, or as fixed steps do. Each gets every change, at its own pace."""

    def __init__(self, bindings: Sequence[Binding], spreads_taps: bool, has_focus: bool = True) -> None:
        self.waiting: deque[Change] = deque()
        self.idle = True
        self._spreads_taps = spreads_taps
        # Focus can move between any two reads, so what it would leave to the others is always kept ready.
        self.whole = Readings(bindings, (*KEYS, *AXES))
        self._views = (self.whole, Readings(bindings, AXES)) if has_focus else (self.whole,)

    def addresses(self) -> dict[str, Any]:
        return {"whole": self.whole.addresses(), "unfocused": self._views[-1].addresses()}

    @property
    def held(self) -> dict[str, float]:
        return self.whole.held

    def catch_up(self, levels: dict[str, float]) -> None:
        for view in self._views:
            view.catch_up(levels)

    def add(self, changes: list[Change]) -> None:
        self.waiting += changes
        self.idle = False

    def advance(self) -> None:
        for view in self._views:
            view.begin()
        typed = []
        while self.waiting and not self._must_wait(self.waiting[0]):
            change = self.waiting.popleft()
            if isinstance(change, bytes):
                typed.append(change)
            elif isinstance(change, dict):
                self.catch_up(change)
            elif isinstance(change, int):
                self.whole.mute(change)
            else:
                for view in self._views:
                    view.apply(*change)
        self.whole.show_text(b"".join(typed))
        self.idle = self.whole.settled and not self.waiting

    def rebind(self, row: int, binding: Binding) -> None:
        for view in self._views:
            view.rebind(row, binding)
        self.idle = False
        # The press that chose a key may not have reached a step yet, and must not set the action off there.
        if row in self.waiting:
            self.waiting.remove(row)
        if last := max((at for at, change in enumerate(self.waiting, 1) if isinstance(change, tuple)), default=0):
            self.waiting.insert(last, row)

    def add_paused(self, changes: list[Change]) -> None:
        """Only where each key and axis ends up is kept."""
        last = self.waiting.pop() if self.waiting and isinstance(self.waiting[-1], dict) else {}
        assert isinstance(last, dict)
        self.add([last | dict(change for change in changes if isinstance(change, tuple))])

    def _must_wait(self, change: Change) -> bool:
        """A step can show one press of a name, so a second is left for the next step."""
        if not self._spreads_taps or not isinstance(change, tuple) or len(self.waiting) > _LONGEST_BACKLOG:
            return False
        source, value = change
        return bool(value) and source in KEYS and self.whole.has_tapped(source)
