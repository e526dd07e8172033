"""What a host needs to build a console of its own."""

from collections.abc import Callable

from venus._base.closed import Closed
from venus._features.debug import Debug
from venus._features.debug.prompt import BehaviorText
from venus._world.handles import GameObject, UIObject


class Console(Closed):
    """It shares the sandbox of `World.eval`."""

    def __init__(self, debug: Callable[[], Debug]) -> None:
        self._debug = debug

    def run(self, code: str) -> str:
        """As `World.eval`, but gives any values as `Debug.Inspect` words them, and "" for none."""
        return self._debug().prompt.show(code)

    def complete(self, text: str) -> tuple[int, list[str]]:
        """Where the name that `text` ends in begins, and the names that it may be. No script's code runs."""
        return self._debug().prompt.complete(text)

    def select(self, object: GameObject | UIObject) -> None:
        """Set the global `selected` to the object, and `self` to that of its first behavior."""
        if node := object._node:
            self._debug().prompt.select(node.slot)

    def behaviors(self, object: GameObject | UIObject, *, fields: bool = True) -> list[BehaviorText]:
        """An object's behaviors as text. No script's code runs."""
        node = object._node
        return self._debug().prompt.behaviors(node.slot, bool(fields)) if node else []
