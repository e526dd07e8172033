"""Looks after the text components: warns of bad markup, and has them measured again when a font is edited."""

from collections.abc import Callable

from pyglm import glm

from venus._features.feature import Context
from venus._features.ui.components import TEXT
from venus._features.ui.text.typesetter import Typesetter
from venus._scene.columns import Component
from venus._scene.sites import warn_of
from venus._vm.wire import to_bytes


class Texts:
    def __init__(self, context: Context, typesetter: Typesetter) -> None:
        self._graph, self._journal, self._typesetter = context.graph, context.journal, typesetter
        self.font_observers: list[Callable[[], None]] = []
        """Called when a font's file has been edited."""
        self.unchecked: dict[Component, None] = {}
        """Rich ones that have changed with no script's line to blame."""
        self._told: dict[Component, str] = {}

    def changed(self, component: Component) -> None:
        if component.kind is TEXT and component["rich"]:
            self.unchecked[component] = None

    def removed(self, component: Component) -> None:
        self.unchecked.pop(component, None)
        self._told.pop(component, None)

    def new_mistake(self, component: Component) -> str | None:
        """What is wrong with its markup, unless that was the last thing said of it."""
        mistake = self._typesetter.markup(component["text"]).mistake if component["rich"] else None
        if not mistake or self._told.get(component) == mistake:
            return None
        self._told[component] = mistake
        return mistake

    def check(self) -> None:
        for component in self.unchecked:
            if (mistake := self.new_mistake(component)) and not self._journal.has_warned(mistake):
                warn_of(self._journal, component, mistake, "about markup")
        self.unchecked.clear()

    def follow_fonts(self) -> None:
        if self._typesetter.refresh():
            for component in self._graph.columns(TEXT).components:
                if component and component["font"]:
                    self._graph.touch_field(component, "font")
            for observer in self.font_observers:
                observer()


class TextRequests:
    """What trusted Lua may ask about an object's text."""

    def __init__(self, context: Context, typesetter: Typesetter, texts: Texts) -> None:
        self._nodes, self._wire = context.graph.nodes, context.runtime.wire
        self._typesetter, self._texts = typesetter, texts

    def measure_text(self, slot: int, width: float | None) -> bytes:
        return self._wire.encode(glm.dvec2(*self._typesetter.measure_component(self._nodes[slot][TEXT], width)))

    def markup_mistake(self, slot: int) -> bytes | None:
        mistake = self._texts.new_mistake(self._nodes[slot][TEXT])
        return to_bytes(mistake) if mistake else None
