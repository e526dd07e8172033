"""UI: where each UI object is on the screen. It needs no window."""

from collections.abc import Callable, Sequence
from dataclasses import astuple
from types import MappingProxyType
from typing import Any, Self

from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.ui.boxes import LOST
from venus._features.ui.components import FOLLOW, IMAGE, PANEL, STACK, TEXT
from venus._features.ui.layout import LEAST_MOVE, Layout
from venus._features.ui.pictures import Pictures
from venus._features.ui.requests import UIRequests
from venus._features.ui.settings import read_screen, read_ui_scale
from venus._features.ui.text import Typesetter
from venus._features.ui.text.texts import TextRequests, Texts
from venus._features.ui.window import WindowRequest, WindowRequests
from venus._scene.columns import Component
from venus._scene.ui_keys import POINTS


class UI(Feature):
    title = "UI"
    components = (PANEL, TEXT, IMAGE, STACK, FOLLOW)
    settings = MappingProxyType({"screen": read_screen, "ui_scale": read_ui_scale})
    save_key = "screen"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.typesetter = Typesetter(context)
        self.texts = Texts(context, self.typesetter)
        self.layout = Layout(context)
        self.window = WindowRequests()
        self.layout.measurers[TEXT] = self.typesetter.measure_component
        self.layout.measurers[IMAGE] = Pictures(context.options.project).measure

    def requests(self) -> Sequence[object]:
        return (
            UIRequests(self.context.graph, self.layout, self.context.runtime.wire),
            TextRequests(self.context, self.typesetter, self.texts),
            self.window,
        )

    def lua_config(self) -> dict[str, Any]:
        return {
            "box": self.layout.boxes.for_lua(),
            "shares": list(POINTS.values()),
            "least_move": LEAST_MOVE,
            "lost": LOST,
        }

    def steps(self) -> Steps:
        return {
            Step.RESULTS: When(self.typesetter.fonts_named, lambda _: self.texts.follow_fonts()),
            Step.LAYOUT: lambda _: self.layout.update(),
            Step.END: When(self.texts.unchecked, lambda _: self.texts.check()),
        }

    def attached(self, component: Component) -> None:
        self.texts.changed(component)
        self.layout.component_changed(component)

    def changed(self, component: Component, field: str) -> None:
        self.texts.changed(component)
        if component.kind is STACK:
            self.layout.stack_changed(component.node)

    def removed(self, component: Component) -> None:
        self.texts.removed(component)
        if not component.node.doomed:
            self.layout.component_changed(component)

    @staticmethod
    def state_type() -> Any:
        from venus._features.ui.state import ScreenState

        return ScreenState

    def capture(self) -> Any:
        return self.state_type()(self.layout.window, self.layout.unreported(), self.digest())

    def digest(self) -> Any:
        """All the rest goes by the size of the host's screen."""
        return None if self.window.latest == WindowRequest() else astuple(self.window.latest)

    def inherit(self, before: Self) -> None:
        self.layout.window = before.layout.window

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        if state:
            unreported = zip(self.context.graph.saved_nodes(state.unreported), state.unreported.values(), strict=True)
            screen, self.layout.window = self.layout.window, state.size
            self.layout.put_back({node: rect for node, rect in unreported if node.ui})
            self.layout.window = screen
            self.window.latest = WindowRequest(*state.request or ())

    def succeed(self, before: Self, exact: bool) -> None:
        """Loading a save does not undo what the player has chosen since."""
        if not exact and before.window.latest != WindowRequest():
            self.window.latest = before.window.latest

    def close(self) -> None:
        self.typesetter.close()


FEATURE = UI
