"""Input: keys, axes, text and pointers."""

from collections.abc import Callable, Collection, Sequence
from types import MappingProxyType
from typing import Any, Self

from venus._base.clock import Now
from venus._features.feature import Context, Feature, NameType, Step, Steps, When
from venus._features.input.bindings import Bindings
from venus._features.input.callbacks import CALLBACKS
from venus._features.input.clipboard import Clipboard
from venus._features.input.controls import Controls
from venus._features.input.names import BUILT_IN
from venus._features.input.pointers import Pointers
from venus._features.input.requests import InputRequests
from venus._features.input.settings import add_actions, read_actions
from venus._scene.node import Node
from venus._vm.wire import to_bytes


class Devices(Feature):
    callbacks = CALLBACKS
    settings = MappingProxyType({"actions": read_actions})
    mod_settings = MappingProxyType({"actions": add_actions})

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        declared = context.settings.others.get("actions", {})
        self.actions = {name: action.keys for name, action in declared.items()}
        self.controls, self.pointers = Controls(self.actions), Pointers()
        self.bindings = Bindings(declared, self.controls)
        self.clipboard = Clipboard()
        self._paused = False

    def changes(self) -> Sequence[str | tuple[str, float]]:
        """This frame's typed text, and its keys and axes with their values, in order."""
        given = self.controls.in_this_frame
        return given and [each.decode() if isinstance(each, bytes) else each for each in given]  # type: ignore[return-value]

    def held(self) -> Collection[str]:
        return self.controls.held

    def focus(self) -> Node | None:
        return self.context.graph.nodes.get(self.context.runtime.call(b"input.focus", phase=False))

    def set_focus(self, node: Node | None) -> None:
        self.context.runtime.call(b"input.set_focus", node.slot if node else 0, phase=False)

    def requests(self) -> Sequence[object]:
        return (InputRequests(self.controls, self.bindings, self.pointers, self.context.runtime.wire),)

    def lua_config(self) -> dict[str, Any]:
        return self.controls.lua_config()

    def name_types(self) -> dict[str, NameType]:
        doc, choices = "A key, an axis or an action.", (*self.actions, *BUILT_IN)
        return {
            "InputName": NameType(doc, lambda name, _: self.controls.require_name(name), choices, needs_settings=True),
            "ActionName": NameType(
                "An action.", lambda name, _: self.bindings.require(name), tuple(self.actions), needs_settings=True
            ),
        }

    def steps(self) -> Steps:
        return {
            Step.INPUT: self._begin_frame,
            Step.POINTERS: When(self.pointers.by_source, self._point),
            Step.FIXED_BEGIN: self._begin_step,
            Step.FIXED_END: self._end_steps,
        }

    @staticmethod
    def state_type() -> Any:
        from venus._features.input.saving import InputState

        return InputState

    def capture(self) -> Any:
        from venus._features.input import saving

        return saving.capture(self.controls, self.pointers)

    def digest(self) -> bool:
        """All the rest is what the host has fed."""
        return self.controls.cursor_locked

    def inherit(self, before: Self) -> None:
        self.clipboard = before.clipboard

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        from venus._features.input import saving

        self.bindings.read()
        if state:
            saving.restore(self.controls, self.pointers, self.context.graph, state)

    def succeed(self, before: Self, exact: bool) -> None:
        if not exact:
            self.controls.follow(before.controls)
            self.pointers.follow(before.pointers)

    def _begin_frame(self, _: Now) -> None:
        self._paused = not self.context.clock.running
        if self.bindings.unread:
            self.bindings.read()
        self.controls.begin_frame(self._paused)
        self.pointers.stepping = False  # Ctrl-C may have cut the last frame short.

    def _point(self, now: Now) -> None:
        for source, gesture, node in self.pointers.advance(self._paused):
            self.context.runtime.tick(b"input", now, node.slot, to_bytes(gesture), to_bytes(source))

    def _begin_step(self, _: Now) -> None:
        self.controls.begin_step()
        self.pointers.begin_step()

    def _end_steps(self, _: Now) -> None:
        self.controls.end_steps()
        self.pointers.end_steps()


FEATURE = Devices
