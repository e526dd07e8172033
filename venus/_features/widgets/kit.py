"""What all the parts of the widgets share."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any

from venus._base.errors import Refusal
from venus._features.feature import Context
from venus._features.widgets.components import DRAGGABLE, DROP_TARGET, SCROLL
from venus._features.widgets.state import WidgetState
from venus._features.widgets.surroundings import Point, Surroundings
from venus._features.widgets.theme import DISABLED, HOVERED, NORMAL, PRESSED, SELECTED, Look, Theme
from venus._scene.columns import Component
from venus._scene.component_type import ComponentType
from venus._scene.node import Node
from venus._scene.sites import warn_of

_HOLDS = ("press", "slide", "bar")


class Kit:
    def __init__(self, context: Context, around: Surroundings, theme: Theme) -> None:
        self.context, self.around, self.theme = context, around, theme
        self.graph, self.layout, self.typesetter = context.graph, around.layout, around.typesetter
        self.state = WidgetState()
        self.nodes: dict[int, Node] = {}
        """Each object that has a widget, by its id."""
        self.before_event: Callable[[], None] = lambda: None
        self._states: dict[int, str] = {}
        """Of those that are neither normal nor disabled."""

    def find(self, id: int) -> Node | None:
        """If it is still shown."""
        node = self.nodes.get(id)
        return node if node and self.graph.is_live(node) else None

    def usable(self, id: int, kinds: Collection[ComponentType]) -> Component | None:
        """Its widget of one of those types, if that is shown and enabled."""
        found = (node := self.find(id)) and next((each for each in node.components if each.kind in kinds), None)
        return found if found and found["enabled"] else None

    def above(self, node: Node | None, kinds: Collection[ComponentType]) -> Iterator[Component]:
        """Those on an object and its ancestors, nearest first, and none outside the modal."""
        for each in node.lineage() if node and node.ui else ():
            yield from (component for component in each.components if component.kind in kinds)
            if each.id == self.state.selected.modal:
                return

    def send(self, node: Node, event: str, *arguments: object) -> None:
        self.restyle()
        self.before_event()
        self.context.runtime.publish(self.context.clock.now)
        self.around.bubble(node, event, node, *arguments)

    def change(self, widget: Component, value: Any) -> None:
        """For what the player has done."""
        before = widget["value"]
        try:
            self.graph.set_field(widget, "value", value)
        except Refusal as refusal:  # It is past the host_memory limit.
            warn_of(self.context.journal, widget, str(refusal))
        if widget["value"] != before:
            self.send(widget.node, "venus:changed", widget["value"])

    def state_of(self, widget: Component) -> str:
        return self._states.get(widget.node.id, NORMAL) if widget["enabled"] else DISABLED

    def look(self, widget: Component) -> Look:
        return self.theme.look(widget, self.state_of(widget))

    def style(self, look: Look) -> Any:
        return self.around.style(look.font, look.font_size)

    def measure(self, text: str, look: Look, width: float | None = None) -> Point:
        return self.typesetter.measure(text, self.style(look), width)

    def restyle(self, silently: bool = False) -> None:
        """Repaints each widget whose state has changed, and plays that state's sound."""
        state, before = self.state, self._states
        now = {hover.widget: HOVERED for hover in state.hovers.values()}
        now[state.selected.widget] = SELECTED
        for grab in state.grabs.values():
            if grab.mode == "carry":
                now[grab.over] = HOVERED
            elif grab.mode in _HOLDS and (grab.mode != "press" or grab.over):
                now[grab.scroll if grab.mode == "bar" else grab.control] = PRESSED
        now[state.pressed] = PRESSED
        now.pop(0, None)
        if now == before:
            return
        self._states = now
        for id in [each for each in {**before, **now} if before.get(each) != now.get(each)]:
            if node := self.find(id):
                self.layout.repaint(node)
                # Letting go returns it to a state that it was in already.
                if not silently and before.get(id) != PRESSED:
                    self._sound(node)

    def _sound(self, node: Node) -> None:
        widgets = [each for each in node.components if each.kind.group == SCROLL.group]
        widgets += [each for each in node.components if each.kind in (DRAGGABLE, DROP_TARGET)]
        if widgets and widgets[0]["enabled"] and (sound := self.look(widgets[0]).sound):
            with suppress(Refusal):  # The theme's reader has warned of a missing clip.
                self.around.play(sound, 1)
