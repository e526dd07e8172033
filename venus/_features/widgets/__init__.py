"""Widgets: buttons, sliders and the rest, drawn as panels and texts."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from venus._base.errors import Problem, SceneError
from venus._features.feature import Context, Feature, Step, Steps, When
from venus._features.widgets.components import WIDGETS
from venus._features.widgets.requests import WidgetRequests
from venus._scene.columns import Component
from venus._yaml.entry import Entry

if TYPE_CHECKING:
    from venus._features.widgets.system import WidgetSystem
    from venus._features.widgets.theme import Theme


class Widgets(Feature):
    """Nothing of it is loaded until a game has a widget."""

    events = ("venus:pressed", "venus:changed", "venus:submitted", "venus:dropped")
    components = WIDGETS
    own_files = ("theme",)
    start: Callable[[], "WidgetSystem"]
    """Given by the world, which plugs the system into other features."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._started: list[WidgetSystem] = []

    @cached_property
    def system(self) -> "WidgetSystem":
        self._started.append(self.start())
        return self._started[0]

    def requests(self) -> Sequence[object]:
        return (WidgetRequests(self.context.graph, lambda: self.system),)

    def steps(self) -> Steps:
        return {
            Step.POINTERS: When(self._started, lambda now: self.system.take_keys(now)),
            Step.LAYOUT: When(self._started, lambda now: self.system.end_frame(now)),
        }

    def attached(self, component: Component) -> None:
        self.system.attached(component)

    def changed(self, component: Component, field: str) -> None:
        self.system.changed(component, field)

    def removed(self, component: Component) -> None:
        self.system.removed(component)

    def reload_files(self, saved: list[Path]) -> None:
        theme = self._theme()
        if theme.errors:
            raise SceneError(theme.errors)
        theme.report(self.context.journal)
        for system in self._started:
            system.set_theme(theme)

    def check_files(self) -> Iterable[Problem]:
        theme = self._theme()
        return [*theme.errors, *theme.mistakes_of_mods, *theme.warnings]

    def check_entry(self, entry: Entry) -> Iterable[Problem]:
        styles = [own["style"] for kind, own in entry.components if kind in WIDGETS and "style" in own]
        return [Problem(*entry.place, each) for style in styles if (each := self.system.kit.theme.objection(style))]

    @staticmethod
    def state_type() -> Any:
        from venus._features.widgets.state import WidgetState

        return WidgetState

    def capture(self) -> Any:
        state = self._started and self.system.kit.state
        return state if state and state != self.state_type()() else None

    def digest(self) -> Any:
        """The rest goes by the host's screen and devices."""
        state = self.capture()
        return state.selected if state and state.selected != type(state.selected)() else None

    def restore(self, state: Any, warn: Callable[[str], None]) -> None:
        if state:
            self.system.put_back(state)

    def succeed(self, before: Self, exact: bool) -> None:
        if self._started and not exact:
            self.system.let_go()

    def finish(self) -> None:
        for system in self._started:
            system.flush()

    def _theme(self) -> "Theme":
        from venus._features.widgets.theme import Theme

        return Theme(self.context.options.project)


FEATURE = Widgets
